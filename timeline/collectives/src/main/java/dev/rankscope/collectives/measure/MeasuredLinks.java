package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The traffic between pairs of ranks, where the profiler measured it. */
public final class MeasuredLinks {
    private MeasuredLinks() {}

    /** The traffic from one global rank to another, within one group. */
    public record Pair(String group, int from, int to, String transport, double bytes, double nanos) {
        public double gbPerS() {
            return bytes / nanos;
        }
    }

    private record Route(String group, int from, int to, String transport) {}

    public static ImmutableList<Pair> in(AlignedJob job) {
        Map<Route, Pair> sums = new LinkedHashMap<>();
        for (int rank = 0; rank < job.size(); rank++) {
            Map<String, List<Integer>> members = new HashMap<>();
            for (Link link : job.rank(rank).links()) {
                int at = rank;
                List<Integer> ranks = members.computeIfAbsent(link.group(), name -> members(job, at, name));
                if (Math.max(link.from(), link.to()) < ranks.size()) {
                    Pair pair = new Pair(
                            link.group(),
                            ranks.get(link.from()),
                            ranks.get(link.to()),
                            link.transport(),
                            (double) link.bytes(),
                            (double) link.nanos());
                    sums.merge(
                            new Route(pair.group, pair.from, pair.to, pair.transport),
                            pair,
                            (a, b) ->
                                    new Pair(a.group, a.from, a.to, a.transport, a.bytes + b.bytes, a.nanos + b.nanos));
                }
            }
        }
        return ImmutableList.copyOf(sums.values());
    }

    /** Returns a group's global ranks: as declared, or those seen if the links name no more, or the job's if it is the only group. */
    private static List<Integer> members(AlignedJob job, int rank, String name) {
        List<Communicator> groups = IntStream.range(
                        0, job.rank(rank).calls().kinds().size())
                .mapToObj(kind -> job.groupOfKind(rank, kind))
                .distinct()
                .toList();
        Optional<Communicator> group =
                groups.stream().filter(each -> each.name().equals(name)).findFirst();
        if (group.isEmpty() || !group.get().declared().isEmpty()) {
            return group.map(found -> found.declared().asList()).orElse(ImmutableList.of());
        }
        int size = 1
                + job.rank(rank).links().stream()
                        .filter(link -> link.group().equals(name))
                        .mapToInt(link -> Math.max(link.from(), link.to()))
                        .max()
                        .orElse(0);
        if (size <= group.get().callers().size()) {
            return job.global(group.get().callers()).asList();
        }
        boolean only = groups.size() == 1 && size > job.rank(rank).rank() && size <= RankRecorder.MAX_RANKS;
        return only ? IntStream.range(0, size).boxed().toList() : List.of();
    }
}
