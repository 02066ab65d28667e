package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One group's transfers beside those of its siblings: groups of the same size and reach that do the same job. Immutable. */
public final class GroupComparison {
    private final GroupTransfers transfers;
    private final ImmutableSet<Integer> absentees;
    private final ImmutableList<GroupTransfers> siblings;
    private final Map<GroupTransfers.Shape, Double> usual;

    /** What siblings have in common besides their calls. */
    private record Reach(int size, boolean crossesHosts) {}

    private GroupComparison(
            GroupTransfers transfers,
            ImmutableSet<Integer> absentees,
            ImmutableList<GroupTransfers> siblings,
            Map<GroupTransfers.Shape, Double> usual) {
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
        Map<Reach, ImmutableList<GroupTransfers>> siblingsOf = new HashMap<>();
        Map<Reach, Map<GroupTransfers.Shape, Double>> references = new HashMap<>();
        List<GroupComparison> all = new ArrayList<>();
        for (GroupTransfers member : family) {
            ImmutableSet<Integer> absent = requireNonNull(absentees.get(member.group()));
            int size = member.group().callers().size() + absent.size();
            // An absent rank's host is not known, so its group is compared with those that cross hosts, which are
            // slower.
            Reach reach = new Reach(
                    size, member.crossesHosts() || (!absent.isEmpty() && whole.containsKey(new Reach(size, true))));
            ImmutableList<GroupTransfers> siblings =
                    siblingsOf.computeIfAbsent(reach, key -> ImmutableList.copyOf(whole.get(key)));
            all.add(new GroupComparison(
                    member,
                    absent,
                    siblings,
                    siblings.isEmpty()
                            ? Maps.toMap(
                                    member.shapes(), shape -> member.quantile(shape, Thresholds.REFERENCE_QUANTILE))
                            : references.computeIfAbsent(
                                    reach,
                                    key -> Maps.toMap(
                                            member.shapes(),
                                            shape -> Samples.lowerMedian(siblings.stream()
                                                    .mapToDouble(other -> other.quantile(shape, 0.5))
                                                    .toArray())))));
        }
        return all;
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

    /** Returns the siblings whose members were all captured, this one among them if its own were. */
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
        return usual.getOrDefault(GroupTransfers.Shape.of(set, row), (double) set.shortest(row));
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
