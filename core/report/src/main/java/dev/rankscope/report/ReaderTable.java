package dev.rankscope.report;

import com.google.common.collect.ComparisonChain;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import com.google.common.primitives.Ints;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prepares a table for people: the rows that matter first, no empty columns, and moments counted from the earliest. */
final class ReaderTable {
    private static final ImmutableList<RankRoles.Role> FOREMOST =
            ImmutableList.of(RankRoles.Role.INVOLVED, RankRoles.Role.CULPRIT);

    private ReaderTable() {}

    /** Returns at most so many rows. */
    static Table of(Table table, RankRoles roles, int most) {
        int[] rows = order(table, roles, most);
        List<Heading> headings = table.headings();
        long origin = IntStream.range(0, headings.size())
                .filter(column -> headings.get(column).unit() == Unit.INSTANT)
                .mapToLong(column -> earliest(table, column))
                .min()
                .orElse(0);
        Table.Builder<Integer> shown = Table.indexed(table.name(), table.title(), rows.length);
        for (int i = 0; i < headings.size(); i++) {
            int column = i;
            Heading heading = headings.get(column);
            if (Arrays.stream(rows).allMatch(row -> isBlank(table.cell(row, column), heading.unit()))) {
                continue;
            }
            if (heading.unit() == Unit.INSTANT) {
                shown.column(
                        new Heading(
                                heading.key(),
                                heading.unit(),
                                heading.label(),
                                heading.definition() + " It counts from the table's earliest moment."),
                        row -> table.cell(rows[row], column) instanceof Long moment ? moment - origin : null);
            } else {
                shown.column(heading, row -> table.cell(rows[row], column));
            }
        }
        return shown.build();
    }

    /** As {@link #of}, for forms without colour or script: roles and moments are spelled out. */
    static Table spelled(Table table, RankRoles roles, int most) {
        Table plain = of(table, roles, most);
        Table.Builder<Integer> spelled = Table.indexed(plain.name(), plain.title(), plain.size());
        List<Heading> headings = plain.headings();
        IntStream.range(0, headings.size())
                .forEach(column -> spelled.column(headings.get(column), row -> {
                    Object cell = plain.cell(row, column);
                    Unit unit = headings.get(column).unit();
                    if (unit == Unit.INSTANT && cell instanceof Long nanos) {
                        return BigDecimal.valueOf(nanos / 1_000, 3) + " ms";
                    }
                    return unit == Unit.RANK && !roles.isEmpty() && cell != null
                            ? cell
                                    + (roles.ofCell(cell) == RankRoles.Role.NONE
                                            ? ""
                                            : " (" + roles.ofCell(cell).label() + ")")
                            : cell;
                }));
        return spelled.build();
    }

    /** A trace without some kind of work has a time of zero for it everywhere. */
    private static boolean isBlank(@Nullable Object cell, Unit unit) {
        return cell == null
                || cell.equals("")
                || (unit == Unit.NANOSECONDS && cell instanceof Number nanos && nanos.longValue() == 0);
    }

    private static long earliest(Table table, int column) {
        return IntStream.range(0, table.size())
                .mapToLong(row -> table.cell(row, column) instanceof Long moment ? moment : Long.MAX_VALUE)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static int[] order(Table table, RankRoles roles, int most) {
        int rank = roles.isEmpty() ? -1 : Iterables.indexOf(table.headings(), heading -> heading.unit() == Unit.RANK);
        int measure = table.measure().map(table.columns()::indexOf).orElse(-1);
        if (rank < 0 && measure < 0) {
            return IntStream.range(0, Math.min(most, table.size())).toArray();
        }
        int[] tiers = new int[table.size()];
        double[] values = new double[table.size()];
        for (int row = 0; row < tiers.length; row++) {
            // Victims are often all the other ranks, so they get no place of their own.
            tiers[row] = rank < 0 ? 0 : FOREMOST.indexOf(roles.ofCell(table.cell(row, rank)));
            values[row] = measure >= 0 && table.cell(row, measure) instanceof Number number
                    ? number.doubleValue()
                    : Double.NEGATIVE_INFINITY;
        }
        Ordering<Integer> first = Ordering.from((a, b) -> ComparisonChain.start()
                .compare(tiers[b], tiers[a])
                .compare(values[b], values[a])
                .compare(a, b)
                .result());
        return Ints.toArray(first.leastOf(ContiguousSet.closedOpen(0, tiers.length), most));
    }
}
