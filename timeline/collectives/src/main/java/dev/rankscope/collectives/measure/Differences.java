package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compares time by name between two sides: a rank and its peers, or a run and its baseline. */
public final class Differences {
    private Differences() {}

    /**
     * What one name takes in a step on each side.
     *
     * @param <K> the names
     */
    public record Change<K>(K name, double reference, double current) {
        public double growth() {
            return current - reference;
        }
    }

    /** Compares the median rank of each side, and returns the names by growth, the largest first. */
    public static <K> ImmutableList<Change<K>> between(List<Map<K, Double>> reference, List<Map<K, Double>> current) {
        return Stream.concat(current.stream(), reference.stream())
                .flatMap(rank -> rank.keySet().stream())
                .distinct()
                .map(name -> new Change<>(name, typical(reference, name), typical(current, name)))
                .sorted(Comparator.comparingDouble((Change<K> change) -> -change.growth())
                        .thenComparing(change -> String.valueOf(change.name)))
                .collect(toImmutableList());
    }

    private static <K> double typical(List<Map<K, Double>> ranks, K name) {
        return Samples.median(Samples.of(ranks.size(), rank -> ranks.get(rank).getOrDefault(name, 0.0)));
    }
}
