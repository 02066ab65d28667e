package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** One group's transfers beside those of its siblings: groups of the same size and reach that do the same job. Immutable. */
public final class GroupComparison {
    private final GroupTransfers transfers;
    private final ImmutableSet<Integer> absentees;
    private final ImmutableList<GroupTransfers> siblings;
    private final boolean wholeSiblings;
    private final Map<GroupTransfers.Shape, Double> usual;

    /** What siblings have in common besides their calls. */
    private record Reach(int size, boolean crossesHosts) {}

    private GroupComparison(
            GroupTransfers transfers,
            ImmutableSet<Integer> absentees,
            ImmutableList<GroupTransfers> siblings,
            boolean wholeSiblings,
            Map<GroupTransfers.Shape, Double> usual) {
        this.wholeSiblings = wholeSiblings;
        this.transfers = transfers;
        this.absentees = absentees;
        this.siblings = siblings;
        this.usual = usual;
    }

    static ImmutableList<GroupComparison> in(StepTimes times) {
        Map<Communicator, List<MatchedCalls>> byGroup = new LinkedHashMap<>();
        times.job().sets().stream()
                .filter(set -> !set.isPointToPoint())
                .forEach(set -> byGroup.computeIfAbsent(set.group(), group -> new ArrayList<>())
                        .add(set));
        List<List<GroupTransfers>> families = new ArrayList<>();
        for (List<MatchedCalls> sets : byGroup.values()) {
            GroupTransfers group = new GroupTransfers(times, sets);
            families.stream()
                    .filter(family -> family.get(0).isSibling(group))
                    .findFirst()
                    .ifPresentOrElse(family -> family.add(group), () -> families.add(Lists.newArrayList(group)));
        }
        Absentees absentees = new Absentees(times.job());
        return families.stream()
                .flatMap(family -> compare(family, absentees).stream())
                .collect(toImmutableList());
    }

    private static List<GroupComparison> compare(List<GroupTransfers> family, Absentees finder) {
        Map<Communicator, ImmutableSet<Integer>> absentees = finder.of(Lists.transform(family, GroupTransfers::group));
        ListMultimap<Reach, GroupTransfers> whole = ArrayListMultimap.create();
        family.stream()
                .filter(member -> requireNonNull(absentees.get(member.group())).isEmpty())
                .forEach(
                        member -> whole.put(new Reach(member.group().callers().size(), member.crossesHosts()), member));
        ListMultimap<Integer, GroupTransfers> bySize = Multimaps.index(
                family,
                member -> member.group().callers().size()
                        + requireNonNull(absentees.get(member.group())).size());
        Map<Reach, ImmutableList<GroupTransfers>> siblingsOf = new HashMap<>();
        Map<List<Object>, Double> references = new HashMap<>();
        List<GroupComparison> all = new ArrayList<>();
        for (GroupTransfers member : family) {
            ImmutableSet<Integer> absent = requireNonNull(absentees.get(member.group()));
            int size = member.group().callers().size() + absent.size();
            // An absent rank's host is not known, so its group is compared with those that cross hosts, which are
            // slower.
            Reach reach = new Reach(
                    size, member.crossesHosts() || (!absent.isEmpty() && whole.containsKey(new Reach(size, true))));
            // Where every group lacks a member, the others still bound what a transfer takes.
            ImmutableList<GroupTransfers> siblings = siblingsOf.computeIfAbsent(
                    reach,
                    key -> ImmutableList.copyOf(
                            whole.containsKey(key) || bySize.get(size).size() < 2 ? whole.get(key) : bySize.get(size)));
            OptionalDouble transit = siblings.isEmpty() ? member.transitShare() : OptionalDouble.empty();
            all.add(new GroupComparison(
                    member,
                    absent,
                    siblings,
                    whole.containsKey(reach),
                    Maps.toMap(
                            member.shapes(),
                            shape -> siblings.isEmpty()
                                    ? Math.min(
                                            member.quantile(shape, Thresholds.REFERENCE_QUANTILE),
                                            transit.orElse(1) * member.usual(shape))
                                    : references.computeIfAbsent(
                                            List.of(reach, shape),
                                            key -> Samples.lowerMedian(siblings.stream()
                                                    .mapToDouble(other -> other.usual(shape))
                                                    .toArray())))));
        }
        return all;
    }

    /** Returns whether its bare transfer is known, from whole siblings or from the profiler. */
    public boolean isBounded() {
        return wholeSiblings || (siblings.isEmpty() && transfers.transitShare().isPresent());
    }

    /** Returns whether it is compared with groups that lack no member, and so wait for none. */
    public boolean hasWholeSiblings() {
        return wholeSiblings;
    }

    public GroupTransfers transfers() {
        return transfers;
    }

    public Communicator group() {
        return transfers.group();
    }

    /** Returns the global ranks of the members that were not captured. */
    public ImmutableSet<Integer> absentees() {
        return absentees;
    }

    /** Returns the groups that it is compared with, which may include itself. */
    public ImmutableList<GroupTransfers> siblings() {
        return siblings;
    }

    /** Returns whether any sort of its collectives usually takes more than so many times what it should. */
    public boolean anyExceeds(double factor) {
        return usual.entrySet().stream()
                .anyMatch(shape -> transfers.quantile(shape.getKey(), 0.5) > factor * shape.getValue());
    }

    /** Returns what a collective should take to transfer. */
    public double normal(MatchedCalls set, int row) {
        double known = usual.getOrDefault(GroupTransfers.Shape.of(set, row), Double.NaN);
        return Double.isNaN(known) ? (double) set.shortest(row) : known;
    }

    /** Returns what the transfers of a usual step should take. */
    public double expected() {
        return Samples.median(transfers.perStep(this::normal));
    }

    /** Returns what they take more than that in each step that has any, ascending. */
    public double[] extra() {
        return Samples.sorted(transfers.perStep((set, row) -> set.shortest(row) - normal(set, row)));
    }
}
