package dev.rankscope.breakdown;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.BaselineWarnings;
import dev.rankscope.core.job.Topology;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A rank beside its peers, or a run beside its baseline: what takes longer in a step, and whether by length or by number. */
public final class Comparison extends Result {
    /** The median of this many peers is as good as that of thousands. */
    private static final int MOST_PEERS = 33;

    private final ImmutableList<Difference> kernels;
    private final ImmutableList<Difference> hostOperators;

    /**
     * What one kernel or host slice takes in a step on each side. The reference is the median peer, or the baseline.
     *
     * @param byCount the part of the growth that comes from being called more often; the rest is from slower calls
     */
    public record Difference(
            String name,
            Duration reference,
            Duration current,
            double referenceCalls,
            double currentCalls,
            Duration byCount) {
        /** Returns how much longer it takes than in the reference. */
        public Duration growth() {
            return current.minus(reference);
        }
    }

    private Comparison(
            Builder content, List<Differences.Change<String>> kernels, List<Differences.Change<String>> host) {
        super(content);
        this.kernels = kernels.stream().map(Comparison::difference).collect(toImmutableList());
        hostOperators = host.stream().map(Comparison::difference).collect(toImmutableList());
    }

    private static Difference difference(Differences.Change<String> change) {
        return new Difference(
                change.name(),
                nanos(change.reference().time()),
                nanos(change.current().time()),
                change.reference().count(),
                change.current().count(),
                nanos(change.growthByCount()));
    }

    private static Duration nanos(double nanos) {
        return Duration.ofNanos(Math.round(nanos));
    }

    /** Returns the kernels that compute and the copies, by growth, the largest first. */
    public ImmutableList<Difference> kernels() {
        return kernels;
    }

    /** Returns the host's slices by growth, without nested slices, communication and waiting for the device. */
    public ImmutableList<Difference> hostOperators() {
        return hostOperators;
    }

    static Comparison withPeers(AlignedJob job, List<RankUse> ranks, int rank) {
        RankUse chosen = ranks.stream()
                .filter(each -> each.rank == rank)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The profile has no rank " + rank + "; it has "
                        + Text.numbered("rank", Lists.transform(ranks, each -> each.rank))));
        Map<String, Totals.Total> own = chosen.totals(DeviceUse.Section.KERNELS);
        List<RankUse> peers = sample(ranks.stream()
                .filter(other -> other != chosen
                        && job.topology().stage(other.position)
                                == job.topology().stage(chosen.position)
                        && Totals.share(
                                        own,
                                        other.totals(DeviceUse.Section.KERNELS).keySet())
                                >= Topology.SHARED_KERNELS)
                .toList());
        if (peers.isEmpty()) {
            return new Comparison(
                    builder(
                                    "Rank " + rank
                                            + " has no peer in its stage that runs the same kernels. Compare it with a baseline.")
                            .verdict(Verdict.INCONCLUSIVE)
                            .warnings(job.loadWarnings())
                            .inputs(job.inputs()),
                    List.of(),
                    List.of());
        }
        return of(job, List.of(chosen), peers, "Rank " + rank, "its peers", "peers", List.of());
    }

    static Comparison withBaseline(AlignedJob job, List<RankUse> ranks, AlignedJob good, List<RankUse> before) {
        return of(job, sample(ranks), sample(before), "A typical rank", "in the baseline", "baseline", List.of(good));
    }

    private static List<RankUse> sample(List<RankUse> ranks) {
        int stride = (ranks.size() / MOST_PEERS) | 1;
        return IntStream.range(0, ranks.size())
                .filter(i -> i % stride == 0)
                .mapToObj(ranks::get)
                .toList();
    }

    private static Comparison of(
            AlignedJob job,
            List<RankUse> current,
            List<RankUse> reference,
            String who,
            String than,
            String column,
            List<AlignedJob> baseline) {
        Function<RankUse, Map<String, Differences.Usage>> device =
                rank -> ImmutableMap.<String, Differences.Usage>builder()
                        .putAll(rank.perStep(DeviceUse.Section.KERNELS))
                        .putAll(rank.perStep(DeviceUse.Section.COPIES))
                        .buildKeepingLast();
        Function<RankUse, Map<String, Differences.Usage>> hostSlices = rank -> Maps.filterKeys(
                rank.perStep(rank.data().compute().host()), name -> !CommunicationNames.isHostSlice(name));
        List<Differences.Change<String>> kernels = Differences.between(
                reference.stream().map(device).toList(),
                current.stream().map(device).toList());
        List<Differences.Change<String>> host = Differences.between(
                reference.stream().map(hostSlices).toList(),
                current.stream().map(hostSlices).toList());
        String per = current.get(0).data().steps().isEmpty() ? "" : " per step";
        String summary = Stream.of(
                        sentence(who, "kernels", than, per, kernels), sentence(who, "host slices", than, per, host))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(" "));
        Builder result = builder(
                        summary.isEmpty() ? "There are no kernels or host slices to compare in these steps." : summary)
                .warnings(job.loadWarnings())
                .inputs(job.inputs())
                .table(table("kernel_changes", "Kernels" + per + ", against the " + column, column, kernels))
                .table(table("host_changes", "Host slices" + per + ", against the " + column, column, host));
        baseline.forEach(good -> result.inputs(good.inputs()).warnings(BaselineWarnings.between(job, good)));
        return new Comparison(result, kernels, host);
    }

    private static Optional<String> sentence(
            String who, String what, String than, String per, List<Differences.Change<String>> changes) {
        double growth = changes.stream().mapToDouble(Differences.Change::growth).sum();
        return changes.stream()
                .max(Comparator.comparingDouble(change -> Math.signum(growth) * change.growth()))
                .map(most -> who + " spends " + Text.duration(Math.round(Math.abs(growth)))
                        + (growth < 0 ? " less" : " more") + per + " in " + what + " than " + than + ", most of all in "
                        + Ascii.truncate(most.name(), 70, "...") + " (" + most.reason() + ").");
    }

    private static Table table(String name, String title, String reference, List<Differences.Change<String>> changes) {
        return Differences.columns(
                        Table.of(name, title, changes).column("name", Differences.Change::name), reference, "current")
                .build();
    }
}
