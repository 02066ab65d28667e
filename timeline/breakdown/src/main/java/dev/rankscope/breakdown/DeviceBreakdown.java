package dev.rankscope.breakdown;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import java.util.Comparator;
import java.util.List;

/** Where the devices' time goes, and what holds the whole job back. */
public final class DeviceBreakdown extends Result {
    private final ImmutableSortedMap<Integer, TimeSplit> byRank;
    private final ImmutableMap<Integer, ImmutableSortedMap<Integer, TimeSplit>> byStep;
    private final ImmutableList<KernelTime> kernels;

    private DeviceBreakdown(
            Builder content,
            List<RankUse> ranks,
            ImmutableMap<Integer, ImmutableSortedMap<Integer, TimeSplit>> byStep,
            ImmutableList<KernelTime> kernels) {
        super(content);
        byRank = ranks.stream()
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(), rank -> rank.rank, rank -> rank.split));
        this.byStep = byStep;
        this.kernels = kernels;
    }

    static DeviceBreakdown of(AlignedJob job, List<RankUse> all) {
        List<RankUse> ranks = all.stream().filter(RankUse::hasDevice).toList();
        ImmutableMap<Integer, ImmutableSortedMap<Integer, TimeSplit>> byStep =
                ranks.stream().collect(toImmutableMap(rank -> rank.rank, RankUse::byStep));
        ImmutableList<KernelTime> kernels = NameTables.kernels(ranks);
        Bottlenecks bottlenecks = new Bottlenecks(ranks);
        List<Integer> blank = all.stream()
                .filter(rank -> !rank.hasDevice())
                .map(rank -> rank.rank)
                .toList();
        Builder result = job.unmatchedResult(bottlenecks.summary())
                .verdict(bottlenecks.verdict())
                .findings(bottlenecks.findings())
                .warnings(
                        ranks.isEmpty() || blank.isEmpty()
                                ? List.of()
                                : List.of("No device work was recorded on " + Text.numbered("rank", blank) + "."));
        List<Integer> several = ranks.stream()
                .filter(RankUse::hasSeveralDevices)
                .map(rank -> rank.rank)
                .toList();
        if (!several.isEmpty()) {
            result.warnings(List.of("One process works on several devices on " + Text.numbered("rank", several)
                    + ". Its time is split for the busiest device; the tables of kernels cover all."));
        }
        SplitTables.addTo(result, ranks, byStep);
        NameTables.addTo(result, all, kernels);
        return new DeviceBreakdown(result, ranks, byStep, kernels);
    }

    /** Returns the split of each rank that has device work. */
    public ImmutableSortedMap<Integer, TimeSplit> byRank() {
        return byRank;
    }

    /** Returns the split of each of a rank's steps, by number; none if it has no device work or no marks. */
    public ImmutableSortedMap<Integer, TimeSplit> byStep(int rank) {
        return byStep.getOrDefault(rank, ImmutableSortedMap.of());
    }

    /** Returns the kernels, communication included, the longest in total first. */
    public ImmutableList<KernelTime> kernels() {
        return kernels;
    }
}
