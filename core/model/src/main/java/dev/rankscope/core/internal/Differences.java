package dev.rankscope.core.internal;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.data.Totals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compares time by name between two sides: a rank and its peers, or a run and its baseline. */
public final class Differences {
    private Differences() {}

    /** How often a name occurs in a step, and for how many nanoseconds in all. */
    public record Usage(double count, double time) {
        public static final Usage NONE = new Usage(0, 0);

        public Usage plus(Usage other) {
            return new Usage(count + other.count, time + other.time);
        }
    }

    /**
     * What one name takes on each side.
     *
     * @param <K> the names
     */
    public record Change<K>(K name, Usage reference, Usage current) {
        public double growth() {
            return current.time - reference.time;
        }

        /** Returns the part of the growth that comes from the number of calls; the rest is from the length of each. */
        public double growthByCount() {
            return reference.count == 0 || current.count == 0
                    ? growth()
                    : (current.count - reference.count) * reference.time / reference.count;
        }

        /** Returns, in a few words, what most of the growth is due to. */
        public String reason() {
            if (growth() == 0) {
                return "the same";
            }
            if (reference.count == 0 || current.count == 0) {
                return reference.count == 0 ? "runs only here" : "does not run here";
            }
            if (Math.abs(growthByCount()) > Math.abs(growth() - growthByCount())) {
                return "called " + Text.percent(Math.abs(current.count / reference.count - 1))
                        + (current.count > reference.count ? " more often" : " less often");
            }
            double each =
                    current.time / current.count / Math.max(Double.MIN_NORMAL, reference.time / reference.count) - 1;
            return "each call " + Text.percent(Math.abs(each)) + (each > 0 ? " slower" : " faster");
        }
    }

    /** Divides totals by a number of steps. */
    public static ImmutableMap<String, Usage> perStep(Map<String, Totals.Total> totals, double steps) {
        return ImmutableMap.copyOf(
                Maps.transformValues(totals, total -> new Usage(total.count() / steps, total.sum() / steps)));
    }

    /** Compares the median rank of each side, and returns the names by growth, the largest first. */
    public static <K> ImmutableList<Change<K>> between(
            List<? extends Map<K, Usage>> reference, List<? extends Map<K, Usage>> current) {
        return Stream.concat(current.stream(), reference.stream())
                .flatMap(rank -> rank.keySet().stream())
                .distinct()
                .map(name -> new Change<>(name, typical(reference, name), typical(current, name)))
                .sorted(Comparator.comparingDouble((Change<K> change) -> -change.growth())
                        .thenComparing(change -> String.valueOf(change.name)))
                .collect(toImmutableList());
    }

    private static <K> Usage typical(List<? extends Map<K, Usage>> ranks, K name) {
        List<Usage> all =
                ranks.stream().map(rank -> rank.getOrDefault(name, Usage.NONE)).toList();
        return all.isEmpty()
                ? Usage.NONE
                : new Usage(
                        Quantile.of(all.stream().mapToDouble(Usage::count).toArray(), 0.5),
                        Quantile.of(all.stream().mapToDouble(Usage::time).toArray(), 0.5));
    }

    /** Adds the columns of a comparison to a table; {@code reference} and {@code current} name its two sides. */
    public static <K> Table.Builder<Change<K>> columns(
            Table.Builder<Change<K>> table, String reference, String current) {
        String other = Text.capitalised(reference);
        return table.column(
                        new Heading(
                                reference + "Ns",
                                Unit.NANOSECONDS,
                                other,
                                "The time on the side that is compared with."),
                        change -> Math.round(change.reference.time))
                .column(
                        new Heading(
                                current + "Ns", Unit.NANOSECONDS, "Here", "The time on the rank or run in question."),
                        change -> Math.round(change.current.time))
                .column(
                        new Heading("changeNs", Unit.NANOSECONDS, "Change", "How much longer it takes here."),
                        change -> Math.round(change.growth()))
                .column(
                        new Heading(
                                reference + "Calls",
                                Unit.NONE,
                                "Calls there",
                                "The calls on the side that is compared with."),
                        change -> change.reference.count)
                .column(
                        new Heading(
                                current + "Calls",
                                Unit.NONE,
                                "Calls here",
                                "The calls on the rank or run in question."),
                        change -> change.current.count)
                .column(
                        new Heading(
                                "reason",
                                Unit.NONE,
                                "Reason",
                                "Whether it is called more often, or each call is slower."),
                        Change::reason);
    }
}
