package dev.rankscope.core.job;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Group;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.UnionFind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The job's layout: which ranks form a pipeline, which share a stage, and which share a host. Immutable. */
public final class Topology {
    /** The stage of a rank in a job without a pipeline. */
    public static final int NO_STAGE = -1;

    /** Stages differ a little by design, so one counts as heavy only from this share more work than a usual one. */
    public static final double HEAVY_STAGE = 0.08;

    /** Share of its kernel time that a rank spends in kernels which a peer runs too. Sizes change the choice of some. */
    public static final double SHARED_KERNELS = 0.45;

    private static final Pattern PIPELINE_ROLE = Pattern.compile("(?i)(mesh_)?pp|pipeline.*");

    /** The first and the last stage share their embedding's weights. */
    private static final Pattern ACROSS_STAGES_ROLE = Pattern.compile("(?i).*(embd|embedding).*");

    private final List<RankData> ranks;
    private final int[] stage;
    private final int[] pipeline;
    private final int depth;
    private final int[] host;
    private final int hosts;

    Topology(List<RankData> ranks, List<MatchedCalls> sets, Communicator[][] groups) {
        this.ranks = ranks;
        Ids<Optional<String>> hostIds = new Ids<>();
        host = ranks.stream()
                .mapToInt(rank -> hostIds.of(rank.origin().hostId()))
                .toArray();
        hosts = hostIds.size();
        Set<Communicator> collective = new LinkedHashSet<>();
        Set<Communicator> chains = new LinkedHashSet<>();
        for (int position = 0; position < ranks.size(); position++) {
            BitSet launched = launchedKinds(ranks.get(position).calls());
            for (int kind = 0; kind < groups[position].length; kind++) {
                if (launched.get(kind)) {
                    (ranks.get(position).calls().kinds().get(kind).pointToPoint() ? chains : collective)
                            .add(groups[position][kind]);
                }
            }
        }
        List<Communicator> rings = chains.stream()
                .filter(group -> !PIPELINE_ROLE.matcher(group.role()).matches() && Rings.isRing(group, ranks, groups))
                .toList();
        rings.forEach(chains::remove);
        collective.addAll(rings);
        UnionFind pipelines = pipelines(sets, chains);
        pipeline = IntStream.range(0, ranks.size()).map(pipelines::root).toArray();
        stage = new int[ranks.size()];

        Arrays.fill(stage, NO_STAGE);
        depth = chains.isEmpty() ? 0 : number(stages(collective), groups, chains);
        if (chains.stream().anyMatch(group -> group.callers.size() == ranks.size())) {
            // Sends in a group of everyone may not be paired. The n-th ranks of all stages are then taken for a
            // pipeline.
            Multiset<Integer> placed = HashMultiset.create();
            Arrays.setAll(pipeline, position -> placed.add(stage[position], 1));
        }
    }

    private UnionFind pipelines(List<MatchedCalls> sets, Set<Communicator> chains) {
        UnionFind pipelines = new UnionFind(ranks.size());
        sets.stream()
                .filter(set -> set.isPointToPoint() && chains.contains(set.group()))
                .forEach(set -> pipelines.join(
                        set.members().get(0).position, set.members().get(1).position));
        // A group of everyone does not say who talks to whom, unless it is declared a pipeline.
        chains.stream()
                .filter(group -> group.callers.size() < ranks.size()
                        || PIPELINE_ROLE.matcher(group.role()).matches())
                .forEach(group -> pipelines.joinAll(group.callers));
        return pipelines;
    }

    /** Ranks of different pipelines that share a collective are in one stage. */
    private UnionFind stages(Set<Communicator> collective) {
        UnionFind stages = new UnionFind(ranks.size());
        for (Communicator group : collective) {
            boolean acrossStages = group.callers.stream()
                                    .map(position -> pipeline[position])
                                    .distinct()
                                    .count()
                            < group.callers.size()
                    || group.callers.size() == ranks.size()
                    || ACROSS_STAGES_ROLE.matcher(group.role()).matches();
            if (!acrossStages) {
                stages.joinAll(group.callers);
            }
        }
        return stages;
    }

    /** A declared pipeline group also counts the stages that were not captured. Without one, those seen are counted. Returns how many there are. */
    private int number(UnionFind stages, Communicator[][] groups, Set<Communicator> chains) {
        Ids<Integer> seen = new Ids<>();
        Map<Integer, Integer> declared = new HashMap<>();
        Multiset<Integer> pipelineSizes = HashMultiset.create(Ints.asList(pipeline));
        int deepest = 0;
        for (int position = 0; position < ranks.size(); position++) {
            stage[position] = seen.of(stages.root(position));
            List<Integer> chain =
                    declaredPipeline(position, groups[position], chains, pipelineSizes.count(pipeline[position]));
            if (chain.contains(ranks.get(position).rank())) {
                declared.putIfAbsent(
                        stage[position], chain.indexOf(ranks.get(position).rank()));
                deepest = Math.max(deepest, chain.size());
            }
        }
        boolean complete = Set.copyOf(declared.values()).size() == seen.size();
        Arrays.setAll(stage, position -> complete ? declared.getOrDefault(stage[position], 0) : stage[position]);
        return complete ? deepest : seen.size();
    }

    private List<Integer> declaredPipeline(
            int position, Communicator[] groups, Set<Communicator> chains, int captured) {
        RankData rank = ranks.get(position);
        return rank.groups().stream()
                .filter(group -> PIPELINE_ROLE.matcher(group.role().orElse("")).matches())
                .map(Group::ranks)
                .findFirst()
                .or(() -> IntStream.range(0, groups.length)
                        .filter(kind -> rank.calls().kinds().get(kind).pointToPoint())
                        .mapToObj(kind -> groups[kind])
                        .filter(group -> chains.contains(group)
                                && group.callers.size() == captured
                                && group.callers.stream().allMatch(caller -> pipeline[caller] == pipeline[position]))
                        .map(Communicator::declared)
                        .findFirst())
                .map(ImmutableSortedSet::asList)
                .orElse(ImmutableList.of());
    }

    /** Returns a rank's pipeline stage, counting from 0, or {@link #NO_STAGE}. */
    public int stage(int position) {
        return stage[position];
    }

    /** Returns the number of stages captured or not; 0 without a pipeline. */
    public int depth() {
        return depth;
    }

    /** Returns a number that the ranks of one pipeline share. */
    public int pipeline(int position) {
        return pipeline[position];
    }

    /** Returns a number that the ranks of one machine share. Ranks whose machine is not known share one too. */
    public int host(int position) {
        return host[position];
    }

    public int hosts() {
        return hosts;
    }

    /** Returns whether some of these ranks are on different machines. */
    public boolean crossesHosts(Collection<Integer> positions) {
        return positions.stream().map(this::host).distinct().limit(2).count() > 1;
    }

    /** Calls from before the capture have no description, so kinds that only they have say nothing of the layout. */
    private static BitSet launchedKinds(Calls calls) {
        BitSet kinds = new BitSet();
        int first = calls.firstLaunched();
        for (int call = first, missing = calls.kinds().size(); call < calls.size() && missing > 0; call++) {
            missing -= kinds.get(calls.kindIndex(call)) ? 0 : 1;
            kinds.set(calls.kindIndex(call));
        }
        return kinds;
    }
}
