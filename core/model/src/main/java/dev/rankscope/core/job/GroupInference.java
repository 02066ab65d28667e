package dev.rankscope.core.job;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Group;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.internal.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Says which group each call belongs to: by name, or for unnamed ones by whose calls end together. */
final class GroupInference {
    private static final int SAMPLE = 256;

    /** Ranks that a lane is compared with at first. A job of up to so many has all of its ranks compared. */
    private static final int FIRST_RANKS = 64;

    /** Calls without a group name that share a stream or thread of their own, or else a type. */
    private record Lane(Optional<Track> track, String type) {
        static Lane of(CallKind kind) {
            return kind.pointToPoint()
                    ? new Lane(Optional.empty(), "")
                    : new Lane(kind.track(), kind.track().isPresent() ? "" : kind.type());
        }
    }

    /** A lane of collectives, with a sample of its commonest type. */
    private record Candidate(Lane lane, String type, int calls, CallSequence sample) {}

    private record Likeness(Candidate candidate, long jitter, long worst) {}

    /** A group that no profile declares, with the disagreement up to which a lane would have been a member. */
    private record Finished(Communicator group, Candidate seed, long limit) {}

    private final Workers workers;
    private final List<RankData> ranks;
    private final Set<Integer> loaded;
    private final LaneIndex<Candidate> lanes;
    private final Map<Group, Integer> loadedMembers = new HashMap<>();
    private final Map<String, Map<Set<Integer>, Communicator>> byName = new HashMap<>();
    private final List<Map<String, Communicator>> named = new ArrayList<>();
    private final List<Map<Lane, Communicator>> unnamed = new ArrayList<>();
    private final List<List<Candidate>> open = new ArrayList<>();
    private final Map<Set<Integer>, Communicator> byMembers = new HashMap<>();
    private final Set<Communicator> inferred = new LinkedHashSet<>();
    private final Communicator strayPointToPoint = new Communicator("point-to-point", "", ImmutableSortedSet.of());

    private final List<Finished> finished = new ArrayList<>();

    /** The limit of the latest of those. */
    private long latestLimit;

    GroupInference(Workers workers, List<RankData> ranks) {
        this.workers = workers;
        this.ranks = ranks;
        loaded = Set.copyOf(Lists.transform(ranks, RankData::rank));
        // Sub-groups of a device mesh can share a name, so the members are part of the key.
        Set<Group> seen = new HashSet<>();
        for (RankData rank : ranks) {
            for (Group group : rank.groups()) {
                if (!seen.add(group)) {
                    continue;
                }
                byName.computeIfAbsent(group.name(), name -> new LinkedHashMap<>())
                        .computeIfAbsent(
                                group.ranks(),
                                members -> new Communicator(
                                        group.name(), group.role().orElse(""), group.ranks()));
            }
        }
        for (int rank = 0; rank < ranks.size(); rank++) {
            named.add(new HashMap<>());
            unnamed.add(new HashMap<>());
            open.add(candidates(rank));
        }
        lanes = new LaneIndex<>(open.stream().flatMap(List::stream).toList(), Candidate::type, Candidate::sample);
        // A lane whose partners are all absent would latch on to strangers, so ranks that may have one go last.
        for (int rank :
                Order.by(ranks.size(), position -> orphanedGroup(position).isPresent() ? 1 : 0)) {
            while (!open.get(rank).isEmpty()) {
                infer(rank, open.get(rank).get(0));
            }
        }
    }

    Communicator of(int rank, CallKind kind) {
        Communicator group = kind.group().isEmpty()
                ? unnamed.get(rank).getOrDefault(Lane.of(kind), strayPointToPoint)
                : named.get(rank)
                        .computeIfAbsent(
                                kind.group().get(),
                                name -> lookUp(name, ranks.get(rank).rank()));
        group.callers.add(rank);
        return group;
    }

    /** Returns the groups whose calls named none. */
    Set<Communicator> inferred() {
        return inferred;
    }

    private Communicator lookUp(String name, int globalRank) {
        Map<Set<Integer>, Communicator> namesakes = byName.computeIfAbsent(name, key -> new LinkedHashMap<>());
        return namesakes.values().stream()
                .filter(group -> group.declared().contains(globalRank))
                .findFirst()
                .orElseGet(() -> namesakes.computeIfAbsent(
                        Set.of(), none -> new Communicator(name, "", ImmutableSortedSet.of())));
    }

    private List<Candidate> candidates(int rank) {
        Map<Lane, Candidate> found = new LinkedHashMap<>();
        if (ranks.get(rank).calls().kinds().stream()
                .anyMatch(kind -> kind.group().isEmpty())) {
            for (CallSequence sequence : CallSequence.split(
                            rank, ranks.get(rank), kind -> List.of(kind.group(), Lane.of(kind), kind.type()))
                    .values()) {
                CallKind kind = sequence.kind(0);
                if (kind.group().isEmpty() && !kind.pointToPoint()) {
                    found.merge(
                            Lane.of(kind),
                            new Candidate(Lane.of(kind), kind.type(), sequence.size(), sequence.head(SAMPLE)),
                            GroupInference::commoner);
                }
            }
        }
        List<Candidate> sorted = new ArrayList<>(found.values());
        sorted.sort(Comparator.comparingInt(Candidate::calls).reversed());
        return sorted;
    }

    /** Prefers the earlier name among types that are about as common, so that one lost call changes nothing. */
    private static Candidate commoner(Candidate a, Candidate b) {
        boolean close = Math.min(a.calls, b.calls) >= MatchingThresholds.COMMON_TYPE * Math.max(a.calls, b.calls);
        return (close ? a.type.compareTo(b.type) < 0 : a.calls > b.calls) ? a : b;
    }

    private void infer(int rank, Candidate seed) {
        Map<Integer, Likeness> alike = new TreeMap<>();
        Set<Integer> compared = Sets.newHashSet(rank);
        Optional<Group> home;
        // The search widens until the lanes that agree are a small part of those that were compared.
        for (int count = FIRST_RANKS; ; count *= 4) {
            boolean all = count >= ranks.size();

            compare(rank, seed, all ? IntStream.range(0, ranks.size()) : lanes.nearest(seed, count), compared, alike);
            int most = count;
            compare(
                    rank,
                    seed,
                    ranks.get(rank).groups().stream()
                            .filter(group -> group.ranks().size() <= most)
                            .flatMapToInt(this::positions),
                    compared,
                    alike);
            if (count == FIRST_RANKS && !all && rejoins(seed, alike.values())) {
                return;
            }
            home = bestDeclared(rank, seed.lane.track.isPresent(), alike);
            long limit = closestCluster(seed, alike.values());
            boolean bounded = !alike.isEmpty()
                    && alike.values().stream()
                                    .filter(likeness -> likeness.worst <= limit)
                                    .count()
                            <= count / 2;
            if (all || (bounded && (home.isPresent() || ranks.get(rank).groups().isEmpty()))) {
                break;
            }
        }
        home = home.or(() -> orphanedGroup(rank));
        home.ifPresent(found -> compare(rank, seed, positions(found), compared, alike));
        join(rank, seed, home, alike);
    }

    /** An odd end time or a lost call hides a lane from the index. It then agrees with nobody who is left, but with a finished group. */
    private boolean rejoins(Candidate lane, Collection<Likeness> left) {
        if (left.stream().anyMatch(likeness -> likeness.worst <= latestLimit)) {
            return false;
        }
        for (Finished group : finished) {
            if (!unnamed.get(lane.sample.position).containsValue(group.group)
                    && compare(group.seed, lane)
                            .filter(likeness -> likeness.worst <= group.limit)
                            .isPresent()) {
                assign(lane, group.group);
                return true;
            }
        }
        return false;
    }

    private IntStream positions(Group group) {
        return group.ranks().stream()
                .filter(loaded::contains)
                .mapToInt(global -> Order.floor(
                        ranks.size(), position -> ranks.get(position).rank(), global));
    }

    /** Adds to {@code alike}, by global rank, the closest open lane of each rank that has not been compared yet. */
    private void compare(
            int rank, Candidate seed, IntStream positions, Set<Integer> compared, Map<Integer, Likeness> alike) {
        List<Group> declared = ranks.get(rank).groups();
        int[] others = positions
                .filter(other -> !open.get(other).isEmpty() && compared.add(other))
                .filter(other -> declared.isEmpty()
                        || declared.stream()
                                .anyMatch(group ->
                                        group.ranks().contains(ranks.get(other).rank())))
                .toArray();
        workers.map(
                        others.length,
                        i -> open.get(others[i]).stream()
                                .flatMap(candidate -> compare(seed, candidate).stream())
                                .min(Comparator.comparingLong(likeness -> likeness.jitter + likeness.worst)))
                .forEach(closest -> closest.ifPresent(best -> alike.put(best.candidate.sample.data.rank(), best)));
    }

    private void join(int rank, Candidate seed, Optional<Group> home, Map<Integer, Likeness> alike) {
        Communicator known =
                home.map(found -> lookUp(found.name(), ranks.get(rank).rank())).orElse(null);
        long limit = home.isPresent() ? Long.MAX_VALUE : closestCluster(seed, alike.values());
        List<Candidate> members = Lists.newArrayList(seed);
        alike.forEach((global, likeness) -> {
            if (likeness.worst <= limit
                    && home.map(found -> found.ranks().contains(global)).orElse(true)) {
                members.add(likeness.candidate);
            }
        });
        // Calls of other types among the same ranks are taken for the same group.
        Supplier<Communicator> fresh =
                () -> new Communicator("inferred-" + (inferred.size() + 1), "", ImmutableSortedSet.of());
        Communicator group = known != null
                ? known
                : seed.lane.track.isPresent()
                        ? fresh.get()
                        : byMembers.computeIfAbsent(
                                members.stream()
                                        .map(member -> member.sample.position)
                                        .collect(toImmutableSet()),
                                unseen -> fresh.get());
        inferred.add(group);
        members.forEach(member -> assign(member, group));
        if (home.isEmpty() && members.size() > 1) {
            long worst = alike.values().stream()
                    .mapToLong(Likeness::worst)
                    .filter(each -> each <= limit)
                    .max()
                    .orElse(0);
            latestLimit = MatchingThresholds.CLUSTER_GAP * Math.max(floor(seed), worst);
            finished.add(new Finished(group, seed, latestLimit));
        }
    }

    /** Returns a declared group, still without a lane, of which this rank is the only member that was read. */
    private Optional<Group> orphanedGroup(int rank) {
        return ranks.get(rank).groups().stream()
                .filter(group -> group.ranks().size() > 1
                        && group.ranks().stream()
                                        .filter(loaded::contains)
                                        .limit(2)
                                        .count()
                                == 1)
                .filter(group -> !unnamed.get(rank)
                        .containsValue(lookUp(group.name(), ranks.get(rank).rank())))
                .findFirst();
    }

    private void assign(Candidate candidate, Communicator group) {
        open.get(candidate.sample.position).remove(candidate);
        lanes.remove(candidate);
        unnamed.get(candidate.sample.position).put(candidate.lane, group);
    }

    private static Optional<Likeness> compare(Candidate seed, Candidate other) {
        if (!seed.type.equals(other.type)) {
            return Optional.empty();
        }
        SequenceAligner aligner = new SequenceAligner(seed.sample, other.sample);
        SequenceAligner.Fit fit = aligner.bestFit();
        // True members are inside each call at the same time.
        boolean together = aligner.byEndTimes(fit).pairs > MatchingThresholds.TOGETHER * fit.calls()
                && fit.calls() >= MatchingThresholds.LEAST_OVERLAP * Math.max(seed.sample.size(), other.sample.size());
        return together ? Optional.of(new Likeness(other, fit.jitter(), fit.worst())) : Optional.empty();
    }

    /** Returns the declared group whose members agree best. Any part of the right group agrees too, so size counts. */
    private Optional<Group> bestDeclared(int rank, boolean ownLane, Map<Integer, Likeness> alike) {
        Map<Group, Long> jitters = new LinkedHashMap<>();
        for (Group group : ranks.get(rank).groups()) {
            long[] members = alike.entrySet().stream()
                    .filter(member -> group.ranks().contains(member.getKey()))
                    .mapToLong(member -> member.getValue().jitter)
                    .toArray();
            boolean taken = ownLane
                    && unnamed.get(rank)
                            .containsValue(lookUp(group.name(), ranks.get(rank).rank()));
            if (members.length > 0
                    && members.length
                            > MatchingThresholds.TOGETHER
                                    * (loadedMembers.computeIfAbsent(
                                                    group,
                                                    unseen -> Sets.intersection(group.ranks(), loaded)
                                                            .size())
                                            - 1)) {
                jitters.put(
                        group,
                        ((long) Quantile.of(members, MatchingThresholds.GROUP_JITTER_QUANTILE)
                                        + MatchingThresholds.RESOLUTION)
                                * (taken ? MatchingThresholds.CLUSTER_GAP : 1));
            }
        }
        long best = jitters.values().stream().min(Long::compare).orElse(0L);
        return jitters.entrySet().stream()
                .filter(entry -> entry.getValue() <= 2 * best)
                .map(Map.Entry::getKey)
                .max(Comparator.comparingInt(group -> group.ranks().size()));
    }

    /**
     * Returns the worst disagreement up to which lanes are members: the last before a wide gap. Sibling groups keep
     * pace through a burst of calls, and part only between bursts.
     */
    private static long closestCluster(Candidate seed, Collection<Likeness> alike) {
        long floor = floor(seed);
        long[] jitters = alike.stream().mapToLong(Likeness::worst).sorted().toArray();
        for (int i = 0; i + 1 < jitters.length; i++) {
            if (jitters[i + 1] > MatchingThresholds.CLUSTER_GAP * Math.max(floor, jitters[i])) {
                return jitters[i];
            }
        }
        return Long.MAX_VALUE;
    }

    /** Returns the disagreement below which all lanes count as equally close. */
    private static long floor(Candidate seed) {
        long[] durations = IntStream.range(0, seed.sample.size())
                .mapToLong(seed.sample::duration)
                .toArray();
        return Math.max(3 * MatchingThresholds.RESOLUTION, (long)
                (MatchingThresholds.COINCIDENCE * Quantile.of(durations, 0.25)));
    }
}
