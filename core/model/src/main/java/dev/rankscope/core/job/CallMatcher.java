package dev.rankscope.core.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.UnionFind;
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

/** Lines up every collective and transfer of a profile across its ranks, and ties their clocks on the way. */
final class CallMatcher {
    private static final int LISTED_GROUPS = 3;

    /** Below this many calls in a group, handing its members to other threads costs more than it saves. */
    private static final int PARALLEL_FROM_CALLS = 20_000;

    final ImmutableList<MatchedCalls> sets;
    final ClockModel.Builder clocks;
    final List<String> warnings = new ArrayList<>();

    /** For each rank and kind of call, its group. */
    final Communicator[][] groups;

    private final List<RankData> ranks;
    private final List<Lined> lined = new ArrayList<>();
    private final Set<String> incomplete = new TreeSet<>();
    final Set<Integer> lacking = new TreeSet<>();
    private final Set<Integer> renumbered = new TreeSet<>();
    private long partial;
    private int rows;

    private record Key(Communicator group, String type, int peer) {}

    private record Lined(Communicator group, List<CallSequence> members, int firstId) {}

    CallMatcher(Workers workers, List<RankData> ranks) {
        this.ranks = ranks;
        clocks = new ClockModel.Builder(ranks.size());
        GroupInference communicators = new GroupInference(workers, ranks);
        groups = new Communicator[ranks.size()][];
        Arrays.setAll(
                groups,
                rank -> ranks.get(rank).calls().kinds().stream()
                        .map(kind -> communicators.of(rank, kind))
                        .toArray(Communicator[]::new));
        Map<Key, List<CallSequence>> byGroupAndType = new LinkedHashMap<>();
        Map<Communicator, List<CallSequence>> transfers = new LinkedHashMap<>();
        for (Map<Key, CallSequence> sequences : workers.map(ranks.size(), this::sequences)) {
            sequences.forEach((key, sequence) -> (sequence.kind(0).pointToPoint()
                            ? transfers.computeIfAbsent(key.group, group -> new ArrayList<>())
                            : byGroupAndType.computeIfAbsent(key, same -> new ArrayList<>()))
                    .add(sequence));
        }
        // Long sequences go first, since they fix the clocks best; a broadcast's members need not finish together.
        byGroupAndType.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> entry.getKey().type.equals("broadcast")
                        ? 0
                        : -entry.getValue().get(0).size()))
                .forEachOrdered(entry -> match(workers, entry.getKey().group, entry.getValue()));
        transfers.forEach((group, sequences) -> pipelines(group, sequences)
                .forEach(chain ->
                        new SendReceivePairing(group, chain, clocks).pair().forEach(ends -> add(group, ends))));
        sets = workers.map(
                lined.size(), i -> new MatchedCalls(lined.get(i).group, lined.get(i).members, lined.get(i).firstId));
        warn(communicators);
    }

    static ImmutableSortedSet<Integer> global(List<RankData> ranks, Collection<Integer> positions) {
        return ImmutableSortedSet.copyOf(
                positions.stream().map(position -> ranks.get(position).rank()).iterator());
    }

    private Map<Key, CallSequence> sequences(int rank) {
        var groupOf = new IdentityHashMap<CallKind, Communicator>();
        for (int kind = 0; kind < groups[rank].length; kind++) {
            groupOf.put(ranks.get(rank).calls().kinds().get(kind), groups[rank][kind]);
        }
        return CallSequence.split(
                rank,
                ranks.get(rank),
                kind -> new Key(
                        requireNonNull(groupOf.get(kind)),
                        kind.type(),
                        kind.pointToPoint() ? kind.peer().orElse(-1) : -1));
    }

    private void match(Workers workers, Communicator group, List<CallSequence> sequences) {
        Workers.checkInterrupted();
        CallSequence longest = Collections.max(sequences, Comparator.comparingInt(CallSequence::size));
        if (sequences.size() < group.callers.size()) {
            lose(
                    group,
                    longest.size(),
                    Sets.difference(
                            group.callers, Set.copyOf(Lists.transform(sequences, sequence -> sequence.position))));
            return;
        }
        IntFunction<Pairing> align = member -> sequences.get(member) == longest
                ? new Pairing(
                        longest, longest, IntStream.range(0, longest.size()).toArray(), false)
                : new SequenceAligner(longest, sequences.get(member))
                        .align(clocks.between(longest.position, sequences.get(member).position));
        List<Pairing> pairings = (long) sequences.size() * longest.size() > PARALLEL_FROM_CALLS
                ? workers.map(sequences.size(), align)
                : IntStream.range(0, sequences.size()).mapToObj(align).toList();
        BitSet gaps = new BitSet();
        int unknownToLongest = 0;
        Set<Integer> missing = new HashSet<>();
        for (int member = 0; member < sequences.size(); member++) {
            Pairing pairing = pairings.get(member);
            CallSequence sequence = sequences.get(member);
            if (pairing.pairs > 0) {
                clocks.tie(longest, sequence, pairing.partner, pairing.offset);
            }
            if (pairing.byTime && sequence.number(0) != CallSequence.UNNUMBERED) {
                renumbered.add(sequence.position);
            }
            for (int i = 0; pairing.pairs < longest.size() && i < longest.size(); i++) {
                if (pairing.partner[i] < 0) {
                    gaps.set(i);
                    missing.add(sequence.position);
                }
            }
            unknownToLongest = Math.max(unknownToLongest, sequence.size() - pairing.pairs);
        }
        if (unknownToLongest > 0) {
            missing.add(longest.position);
        }
        lose(group, gaps.cardinality() + unknownToLongest, missing);
        if (missing.isEmpty()) {
            add(group, sequences);
            return;
        }
        int[] whole =
                IntStream.range(0, longest.size()).filter(i -> !gaps.get(i)).toArray();
        add(
                group,
                IntStream.range(0, sequences.size())
                        .mapToObj(member -> sequences
                                .get(member)
                                .pick(Arrays.stream(whole)
                                        .map(i -> pairings.get(member).partner[i])
                                        .toArray()))
                        .toList());
    }

    /**
     * Splits sends and receives that name neither a peer nor a group smaller than the job. Ranks that share collectives
     * are a stage, and the n-th ranks of all stages a pipeline.
     */
    private Collection<List<CallSequence>> pipelines(Communicator group, List<CallSequence> sequences) {
        if (group.callers.size() < ranks.size()
                || sequences.stream()
                        .anyMatch(sequence -> sequence.kind(0).peer().isPresent())) {
            return List.of(sequences);
        }
        UnionFind stages = new UnionFind(ranks.size());
        lined.stream()
                .filter(set -> !set.members.get(0).kind(0).pointToPoint() && set.members.size() < ranks.size())
                .forEach(set -> stages.joinAll(Lists.transform(set.members, CallSequence::position)));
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
                ? sequences.stream()
                        .collect(Collectors.groupingBy(
                                sequence -> position[sequence.position], TreeMap::new, Collectors.toList()))
                        .values()
                : List.of();
    }

    private void lose(Communicator group, int count, Set<Integer> missing) {
        if (count > 0) {
            partial += count;
            incomplete.add(group.name());
            lacking.addAll(missing);
        }
    }

    private void add(Communicator group, List<CallSequence> members) {
        if (members.get(0).size() > 0) {
            lined.add(new Lined(group, members, rows));
            rows += members.get(0).size();
        }
    }

    private void warn(GroupInference communicators) {
        if (!communicators.inferred().isEmpty()) {
            List<String> found = communicators.inferred().stream()
                    .map(group -> "Group " + group.label() + " has "
                            + Text.numbered("rank", global(ranks, group.callers)) + ".")
                    .toList();
            warnings.add("Calls name no group, so " + Text.count(found.size(), "group")
                    + " had to be inferred from end times. " + String.join(" ", Iterables.limit(found, LISTED_GROUPS))
                    + (found.size() > LISTED_GROUPS ? " The rest are not listed." : ""));
        }
        if (partial > 0) {
            warnings.add("Left out " + Text.count(partial, "collective")
                    + (incomplete.size() == 1 ? " in group " : " in groups ") + Text.some(incomplete)
                    + " with no record on " + Text.numbered("rank", global(ranks, lacking)) + ".");
        }
        if (!renumbered.isEmpty()) {
            warnings.add("Sequence numbers on " + Text.numbered("rank", global(ranks, renumbered))
                    + " disagree with other members', so those calls are matched by their end times.");
        }
        Set<Integer> read = Set.copyOf(Lists.transform(ranks, RankData::rank));
        Set<Integer> silent = new TreeSet<>();
        sets.stream()
                .filter(set -> !set.isPointToPoint())
                .map(MatchedCalls::group)
                .distinct()
                .forEach(group -> silent.addAll(
                        Sets.difference(Sets.intersection(group.declared(), read), global(ranks, group.callers))));
        if (!silent.isEmpty()) {
            warnings.add("A group has no calls at all on " + Text.numbered("rank", silent)
                    + ", so it is matched among its other members.");
        }
    }
}
