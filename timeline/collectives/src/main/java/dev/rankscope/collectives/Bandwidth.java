package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.RankRecorder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The bandwidth between pairs of ranks, where the profiler measured it. */
final class Bandwidth {
    private static final int MOST_RANKS_DRAWN = 256;

    /** The traffic from one global rank to another, within one group. */
    record Pair(String group, int from, int to, String transport, double bytes, double nanos) {
        double gbPerS() {
            return bytes / nanos;
        }
    }

    /** A pair that is slower than its like, which have {@code usual} GB/s. */
    record Slow(Pair pair, double usual) {
        double lostNanos() {
            return pair.nanos - pair.bytes / usual;
        }
    }

    final List<Pair> pairs;

    Bandwidth(Matching matching) {
        Map<List<Object>, Pair> sums = new LinkedHashMap<>();
        for (int rank = 0; rank < matching.ranks.size(); rank++) {
            Map<String, List<Integer>> members = new HashMap<>();
            for (Link link : matching.ranks.get(rank).links()) {
                int at = rank;
                List<Integer> ranks = members.computeIfAbsent(link.group(), name -> members(matching, at, name));
                if (Math.max(link.from(), link.to()) < ranks.size()) {
                    Pair pair = new Pair(
                            link.group(),
                            ranks.get(link.from()),
                            ranks.get(link.to()),
                            link.transport(),
                            (double) link.bytes(),
                            (double) link.nanos());
                    sums.merge(
                            List.of(pair.group, pair.from, pair.to, pair.transport),
                            pair,
                            (a, b) ->
                                    new Pair(a.group, a.from, a.to, a.transport, a.bytes + b.bytes, a.nanos + b.nanos));
                }
            }
        }
        pairs = List.copyOf(sums.values());
    }

    /** Returns a group's global ranks: as declared, or those seen if the links name no more, or the job's if it is the only group. */
    private static List<Integer> members(Matching matching, int rank, String name) {
        Optional<Communicator> group = Arrays.stream(matching.groups[rank])
                .filter(each -> each.name.equals(name))
                .findFirst();
        if (group.isEmpty() || !group.get().declared.isEmpty()) {
            return group.map(found -> found.declared.asList()).orElse(ImmutableList.of());
        }
        int size = 1
                + matching.ranks.get(rank).links().stream()
                        .filter(link -> link.group().equals(name))
                        .mapToInt(link -> Math.max(link.from(), link.to()))
                        .max()
                        .orElse(0);
        if (size <= group.get().callers.size()) {
            return matching.global(group.get().callers).asList();
        }
        boolean only = Arrays.stream(matching.groups[rank]).distinct().count() == 1
                && size > matching.ranks.get(rank).rank()
                && size <= RankRecorder.MAX_RANKS;
        return only ? IntStream.range(0, size).boxed().toList() : List.of();
    }

    /** Returns the pairs with under half the bandwidth of most that carry about as much over the same transport. */
    List<Slow> slow() {
        Map<List<Object>, List<Pair>> alike = pairs.stream()
                .collect(Collectors.groupingBy(
                        pair -> List.of(pair.transport, Math.round(Math.log(pair.bytes))),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return alike.values().stream()
                .filter(same -> same.size() >= 4)
                .flatMap(same -> {
                    double usual = Stats.quantile(
                            same.stream().mapToDouble(Pair::gbPerS).toArray(), 0.7);
                    return same.stream()
                            .filter(pair -> pair.gbPerS() < usual / 2)
                            .map(pair -> new Slow(pair, usual));
                })
                .sorted(Comparator.comparingDouble(one -> -one.lostNanos()))
                .toList();
    }

    @CanIgnoreReturnValue
    Result.Builder addTo(Result.Builder result) {
        if (pairs.isEmpty()) {
            return result;
        }
        result.table(Table.of("link_bandwidth", "Bandwidth by link", pairs)
                .column("from", Pair::from)
                .column("to", Pair::to)
                .column("group", Pair::group)
                .column("transport", Pair::transport)
                .column("bytes", pair -> (long) pair.bytes)
                .duration("transitNs", pair -> (long) pair.nanos)
                .column("gbPerS", Pair::gbPerS)
                .build());
        // In a large job the ends of the slowest links are drawn.
        List<Integer> ranks = pairs.stream()
                .sorted(Comparator.comparingDouble(Pair::gbPerS))
                .flatMap(pair -> Stream.of(pair.from, pair.to))
                .distinct()
                .limit(MOST_RANKS_DRAWN)
                .sorted()
                .toList();
        Map<List<Integer>, Pair> busiest = new HashMap<>();
        pairs.forEach(pair -> busiest.merge(List.of(pair.from, pair.to), pair, (a, b) -> a.bytes >= b.bytes ? a : b));
        return result.chart(new Chart.HeatMap(
                new Chart.Labels(
                        "Bandwidth by link",
                        "A pale cell among dark ones is a slow link, unless it carried little or uses another transport.",
                        "to rank",
                        "from rank"),
                "GB/s",
                ImmutableList.copyOf(Lists.transform(ranks, String::valueOf)),
                ranks.stream()
                        .map(from -> new Chart.Series(
                                from.toString(),
                                ImmutableDoubleArray.copyOf(ranks.stream()
                                        .mapToDouble(to -> Optional.ofNullable(busiest.get(List.of(from, to)))
                                                .map(Pair::gbPerS)
                                                .orElse(Double.NaN)))))
                        .collect(toImmutableList())));
    }
}
