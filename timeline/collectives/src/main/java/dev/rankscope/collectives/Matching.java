package dev.rankscope.collectives;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Every collective and transfer of a profile, lined up across its ranks. */
final class Matching {
    private static final Needs NEEDS = Needs.of(Needs.Part.CALLS);

    final Ranks loaded;
    final ImmutableList<RankData> ranks;
    final Clocks clocks;
    final List<Matched> sets = new ArrayList<>();
    final List<String> warnings;

    /** For each rank and kind of call, its group. */
    final Communicator[][] groups;

    /** For each rank and call, the number of its row, or -1. */
    final int[][] rowOf;

    /** For each row, the shortest member's duration, which is taken as the transfer. */
    final long[] shortest;

    /** The rows that count as matched collectives. */
    final BitSet collectives = new BitSet();

    private final Set<String> incomplete = new TreeSet<>();
    private final Set<Integer> lacking = new TreeSet<>();
    private final Set<Integer> renumbered = new TreeSet<>();
    private long partial;
    private int rows;

    private record Key(Communicator group, String type, int peer) {}

    static Matching of(AnalysisContext context) {
        return context.derive(Matching.class, NEEDS, loaded -> new Matching(context, loaded));
    }

    private Matching(AnalysisContext context, Ranks loaded) {
        this.loaded = loaded;
        ranks = loaded.list();
        clocks = new Clocks(ranks.size());
        warnings = new ArrayList<>(loaded.warnings());
        Communicators communicators = new Communicators(context, ranks);
        groups = new Communicator[ranks.size()][];
        Arrays.setAll(
                groups,
                rank -> ranks.get(rank).calls().kinds().stream()
                        .map(kind -> communicators.of(rank, kind))
                        .toArray(Communicator[]::new));
        Map<Key, List<Track>> byGroupAndType = new LinkedHashMap<>();
        Map<Communicator, List<Track>> transfers = new LinkedHashMap<>();
        for (Map<Key, Track> tracks : context.workers().map(ranks.size(), this::tracks)) {
            tracks.forEach((key, track) -> (track.kind(0).pointToPoint()
                            ? transfers.computeIfAbsent(key.group, group -> new ArrayList<>())
                            : byGroupAndType.computeIfAbsent(key, same -> new ArrayList<>()))
                    .add(track));
        }
        // Long tracks go first, since they fix the clocks best; a broadcast's members need not finish together.
        byGroupAndType.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> entry.getKey().type.equals("broadcast")
                        ? 0
                        : -entry.getValue().get(0).size()))
                .forEachOrdered(entry -> match(context, entry.getKey().group, entry.getValue()));
        transfers.forEach((group, tracks) -> pipelines(group, tracks)
                .forEach(chain -> new Transfers(group, chain, clocks).pair().forEach(ends -> add(group, ends))));
        rowOf = context.workers()
                .map(ranks.size(), rank -> {
                    int[] none = new int[ranks.get(rank).calls().size()];
                    Arrays.fill(none, -1);
                    return none;
                })
                .toArray(int[][]::new);
        shortest = new long[rows];
        context.workers().map(sets.size(), set -> index(sets.get(set)));
        sets.stream()
                .filter(Matched::isCollective)
                .forEach(set -> collectives.set(set.firstId, set.firstId + set.size()));
        warn(communicators);
    }

    /** Returns the time that a call spent waiting for other members, or -1 unless it is a matched collective. */
    long waitOf(int rank, int call) {
        int row = rowOf[rank][call];
        return row >= 0 && collectives.get(row) ? ranks.get(rank).calls().duration(call) - shortest[row] : -1;
    }

    /** Returns whether a rank has no record of some collective of its groups. */
    boolean lacksCalls(int rank) {
        return lacking.contains(rank);
    }

    Communicator groupOf(int rank, int call) {
        return groups[rank][ranks.get(rank).calls().kindIndex(call)];
    }

    /** Turns positions among the loaded ranks into global ranks. */
    ImmutableSortedSet<Integer> global(Collection<Integer> positions) {
        return ImmutableSortedSet.copyOf(
                positions.stream().map(position -> ranks.get(position).rank()).iterator());
    }

    private Map<Key, Track> tracks(int rank) {
        var groupOf = new IdentityHashMap<CallKind, Communicator>();
        for (int kind = 0; kind < groups[rank].length; kind++) {
            groupOf.put(ranks.get(rank).calls().kinds().get(kind), groups[rank][kind]);
        }
        return Track.split(
                rank,
                ranks.get(rank),
                kind -> new Key(
                        requireNonNull(groupOf.get(kind)), kind.type(), kind.pointToPoint() ? kind.peer() : -1));
    }

    private void match(AnalysisContext context, Communicator group, List<Track> tracks) {
        Workers.checkInterrupted();
        Track longest = Collections.max(tracks, Comparator.comparingInt(Track::size));
        if (tracks.size() < group.callers.size()) {
            lose(
                    group,
                    longest.size(),
                    Sets.difference(group.callers, Set.copyOf(Lists.transform(tracks, track -> track.rank))));
            return;
        }
        IntFunction<Pairing> align = member -> tracks.get(member) == longest
                ? new Pairing(
                        longest, longest, IntStream.range(0, longest.size()).toArray(), false)
                : new Aligner(longest, tracks.get(member)).align(clocks.between(longest.rank, tracks.get(member).rank));
        List<Pairing> pairings = (long) tracks.size() * longest.size() > 20_000
                ? context.workers().map(tracks.size(), align)
                : IntStream.range(0, tracks.size()).mapToObj(align).toList();
        BitSet gaps = new BitSet();
        int unknownToLongest = 0;
        Set<Integer> missing = new HashSet<>();
        for (int member = 0; member < tracks.size(); member++) {
            Pairing pairing = pairings.get(member);
            Track track = tracks.get(member);
            if (pairing.pairs > 0) {
                clocks.tie(longest.rank, track.rank, pairing.offset);
            }
            if (pairing.byTime && track.sequence(0) != Calls.UNNUMBERED) {
                renumbered.add(track.rank);
            }
            for (int i = 0; pairing.pairs < longest.size() && i < longest.size(); i++) {
                if (pairing.partner[i] < 0) {
                    gaps.set(i);
                    missing.add(track.rank);
                }
            }
            unknownToLongest = Math.max(unknownToLongest, track.size() - pairing.pairs);
        }
        if (unknownToLongest > 0) {
            missing.add(longest.rank);
        }
        lose(group, gaps.cardinality() + unknownToLongest, missing);
        if (missing.isEmpty()) {
            add(group, tracks);
            return;
        }
        int[] whole =
                IntStream.range(0, longest.size()).filter(i -> !gaps.get(i)).toArray();
        add(
                group,
                IntStream.range(0, tracks.size())
                        .mapToObj(member -> tracks.get(member)
                                .pick(Arrays.stream(whole)
                                        .map(i -> pairings.get(member).partner[i])
                                        .toArray()))
                        .toList());
    }

    /**
     * Splits sends and receives that name neither a peer nor a group smaller than the job. Ranks that share collectives
     * are a stage, and the n-th ranks of all stages a pipeline.
     */
    private Collection<List<Track>> pipelines(Communicator group, List<Track> tracks) {
        if (group.callers.size() < ranks.size()
                || tracks.stream().anyMatch(track -> track.kind(0).peer() >= 0)) {
            return List.of(tracks);
        }
        Clocks stages = new Clocks(ranks.size());
        sets.stream()
                .filter(set -> set.isCollective() && set.members.size() < ranks.size())
                .forEach(set -> set.members.forEach(member -> stages.tie(set.members.get(0).rank, member.rank, 0)));
        Multiset<Integer> sizes = HashMultiset.create();
        int[] position = IntStream.range(0, ranks.size())
                .map(rank -> sizes.add(stages.root(rank), 1))
                .toArray();
        boolean regular = sizes.entrySet().stream()
                        .map(Multiset.Entry::getCount)
                        .distinct()
                        .count()
                == 1;
        return regular
                ? tracks.stream()
                        .collect(
                                Collectors.groupingBy(track -> position[track.rank], TreeMap::new, Collectors.toList()))
                        .values()
                : List.of();
    }

    private void lose(Communicator group, int count, Set<Integer> missing) {
        if (count > 0) {
            partial += count;
            incomplete.add(group.name);
            lacking.addAll(missing);
        }
    }

    private void add(Communicator group, List<Track> members) {
        if (members.get(0).size() > 0) {
            sets.add(new Matched(group, members, rows));
            rows += members.get(0).size();
        }
    }

    private Matched index(Matched set) {
        Arrays.fill(shortest, set.firstId, set.firstId + set.size(), Long.MAX_VALUE);
        for (Track member : set.members) {
            for (int row = 0; row < member.size(); row++) {
                rowOf[member.rank][member.calls[row]] = set.firstId + row;
                shortest[set.firstId + row] = Math.min(shortest[set.firstId + row], member.duration(row));
            }
        }
        return set;
    }

    private void warn(Communicators communicators) {
        if (!communicators.inferred().isEmpty()) {
            List<String> found = communicators.inferred().stream()
                    .map(group -> group.label() + " of " + Text.numbered("rank", global(group.callers)))
                    .toList();
            warnings.add("Calls name no group, so " + Text.count(found.size(), "group")
                    + " had to be inferred from end times: " + Text.some(found) + ".");
        }
        if (partial > 0) {
            warnings.add("Left out " + Text.count(partial, "collective") + " in group " + Text.some(incomplete)
                    + " with no record on " + Text.numbered("rank", global(lacking)) + ".");
        }
        if (!renumbered.isEmpty()) {
            warnings.add("Sequence numbers on " + Text.numbered("rank", global(renumbered))
                    + " disagree with other members', so those calls are matched by their end times.");
        }
        Set<Integer> read = Set.copyOf(Lists.transform(ranks, RankData::rank));
        Set<Integer> silent = new TreeSet<>();
        sets.stream()
                .filter(set -> !set.pointToPoint)
                .map(set -> set.group)
                .distinct()
                .forEach(group ->
                        silent.addAll(Sets.difference(Sets.intersection(group.declared, read), global(group.callers))));
        if (!silent.isEmpty()) {
            warnings.add("A group has no calls at all on " + Text.numbered("rank", silent)
                    + ", so it is matched among its other members.");
        }
    }
}
