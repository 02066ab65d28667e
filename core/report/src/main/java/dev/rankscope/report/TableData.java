package dev.rankscope.report;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Section;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that fit on the page, for its script.
 *
 * @param shown the table as readers see it, of which the JSON has the first {@code rows}
 */
record TableData(Table shown, int rows, String json) {
    /** Enough to search for any rank of a large job. */
    private static final int MOST_ROWS = 21_000;

    /** Templated kernel names run to thousands of characters. */
    private static final int LONGEST_CELL = 300;

    /** A main table gets this many times the room and the rows of one in the background. */
    private static final int MAIN_WEIGHT = 8;

    /** Rows that are turned into JSON at once. */
    private static final int BATCH = 50;

    /** Shares room, in characters, among the tables that have rows, by name. What a small one leaves goes to the larger ones. */
    static Map<String, TableData> of(List<Section> sections, RankRoles roles, long room) {
        Map<String, Integer> weights = new HashMap<>();
        List<Table> tables = new ArrayList<>();
        sections.forEach(section -> section.tables().stream()
                .filter(table -> table.size() > 0)
                .forEach(table -> {
                    tables.add(table);
                    weights.put(table.name(), section.background() ? 1 : MAIN_WEIGHT);
                }));
        ToIntFunction<Table> weight = table -> weights.getOrDefault(table.name(), 1);
        tables.sort(Comparator.comparingLong(
                table -> (long) table.size() * table.columns().size() / weight.applyAsInt(table)));
        Map<String, TableData> fitted = new HashMap<>();
        long left = room;
        int claims = tables.stream().mapToInt(weight).sum();
        for (Table table : tables) {
            TableData data = fit(
                    ReaderTable.of(table, roles, MOST_ROWS * weight.applyAsInt(table) / MAIN_WEIGHT),
                    left * weight.applyAsInt(table) / claims);
            fitted.put(table.name(), data);
            left -= data.json.length();
            claims -= weight.applyAsInt(table);
        }
        return Maps.filterValues(fitted, data -> !data.shown.columns().isEmpty());
    }

    private static TableData fit(Table table, long room) {
        List<Heading> headings = table.headings();
        StringJoiner batches = new StringJoiner(
                ",", "{\"units\":" + PageJson.of(Lists.transform(headings, Heading::unit)) + ",\"batches\":[", "]}");
        int rows = 0;
        while (rows < table.size() && (rows == 0 || batches.length() < room)) {
            List<List<@Nullable Object>> batch = new ArrayList<>();
            for (; rows < table.size() && batch.size() < BATCH; rows++) {
                batch.add(cells(table, rows, headings));
            }
            batches.add(PageJson.of(batch));
        }
        return new TableData(table, rows, batches.toString());
    }

    private static List<@Nullable Object> cells(Table table, int row, List<Heading> headings) {
        List<@Nullable Object> cells = new ArrayList<>(headings.size());
        for (int column = 0; column < headings.size(); column++) {
            Object cell = table.cell(row, column);
            cells.add(
                    cell instanceof Double real
                            ? PageJson.shortened(real)
                            : cell instanceof String text
                                            && headings.get(column).unit() != Unit.COMMAND
                                    ? Ascii.truncate(text, LONGEST_CELL, "...")
                                    : cell);
        }
        return cells;
    }
}
