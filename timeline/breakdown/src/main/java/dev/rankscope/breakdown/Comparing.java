package dev.rankscope.breakdown;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.BaselineWarnings;
import dev.rankscope.core.job.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the two sides of a {@link Comparison}, and words it. */
final class Comparing {
    /** The median of this many peers is as good as that of thousands. */
    private static final int MOST_PEERS = 33;

    private static final int LONGEST_NAME = 70;

    private final List<RankUse> current;
    private final List<RankUse> reference;

    /** Whether both sides mark their steps, so that totals are those of one step. */
    private final boolean perStep;

    /** The factor on the reference's totals. */
    private double scale = 1;

    private Comparing(List<RankUse> current, List<RankUse> reference) {
        this.current = sample(current);
        this.reference = sample(reference);
        perStep = !current.get(0).data().steps().isEmpty()
                && !reference.get(0).data().steps().isEmpty();
    }

    private static List<RankUse> sample(List<RankUse> ranks) {
        int stride = (ranks.size() / MOST_PEERS) | 1;
        return IntStream.range(0, ranks.size())
                .filter(i -> i % stride == 0)
                .mapToObj(ranks::get)
                .toList();
    }

    private static RankUse find(List<RankUse> ranks, int rank, String where) {
        return ranks.stream()
                .filter(each -> each.rank == rank)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The " + where + " has no rank " + rank + "; it has "
                        + Text.numbered("rank", Lists.transform(ranks, each -> each.rank))));
    }

    /** Communication is left out: a slow rank spends less time in it than its peers, who wait for it. */
    static Comparison withPeers(AlignedJob job, List<RankUse> ranks, int rank) {
        RankUse chosen = find(ranks, rank, "profile");
        Map<String, Totals.Total> own = chosen.totals(DeviceUse.Section.KERNELS);
        List<RankUse> peers = ranks.stream()
                .filter(other -> other != chosen
                        && other.stage() == chosen.stage()
                        && Totals.share(
                                        own,
                                        other.totals(DeviceUse.Section.KERNELS).keySet())
                                >= Topology.SHARED_KERNELS)
                .toList();
        if (peers.isEmpty()) {
            return new Comparison(
                    job.unmatchedResult(
                                    "Rank " + rank
                                            + " has no peer in its stage that runs the same kernels. Compare it with a baseline.")
                            .verdict(Verdict.INCONCLUSIVE),
                    List.of(),
                    List.of());
        }
        return new Comparing(List.of(chosen), peers).result(job, "Rank " + rank, Optional.empty());
    }

    static Comparison withBaseline(
            AlignedJob job, List<RankUse> ranks, AlignedJob good, List<RankUse> before, OptionalInt rank) {
        Map<String, Comparing> choices = new LinkedHashMap<>();
        if (rank.isPresent()) {
            choices.put(
                    "Rank " + rank.getAsInt(),
                    new Comparing(
                            List.of(find(ranks, rank.getAsInt(), "profile")),
                            List.of(find(before, rank.getAsInt(), "baseline"))));
        } else if (job.topology().depth() > 1
                && job.topology().depth() == good.topology().depth()) {
            ImmutableListMultimap<Integer, RankUse> earlier = Multimaps.index(before, RankUse::stage);
            Multimaps.asMap(Multimaps.index(ranks, RankUse::stage)).forEach((stage, members) -> {
                if (earlier.containsKey(stage)) {
                    choices.put(
                            "A typical rank of stage " + stage + ", which grew most,",
                            new Comparing(members, earlier.get(stage)));
                }
            });
        }
        if (choices.isEmpty()) {
            choices.put("A typical rank", new Comparing(ranks, before));
        }
        choices.values().forEach(Comparing::scaleToSameWork);
        Map.Entry<String, Comparing> most = Collections.max(
                choices.entrySet(),
                Comparator.comparingDouble(choice -> growth(choice.getValue().work())
                        + growth(choice.getValue().host())));
        return most.getValue().result(job, most.getKey(), Optional.of(good));
    }

    /** Without marks two captures may hold different numbers of steps, which the usual ratio of their kernels' calls gives. */
    private void scaleToSameWork() {
        double[] ratios = perStep
                ? new double[0]
                : (work().isEmpty() ? host() : work())
                        .stream()
                                .filter(change -> change.reference().count() > 0
                                        && change.current().count() > 0)
                                .mapToDouble(change -> change.current().count()
                                        / change.reference().count())
                                .toArray();
        scale = ratios.length == 0 ? 1 : Quantile.of(ratios, 0.5);
    }

    private List<Differences.Change<String>> changes(Function<RankUse, Map<String, Differences.Usage>> usage) {
        return Differences.between(
                reference.stream()
                        .map(usage)
                        .map(names -> Maps.transformValues(
                                names, each -> new Differences.Usage(each.count() * scale, each.time() * scale)))
                        .toList(),
                current.stream().map(usage).toList());
    }

    private List<Differences.Change<String>> onDevice(DeviceUse.Section... sections) {
        return changes(rank -> {
            Map<String, Differences.Usage> all = new HashMap<>();
            Stream.of(sections).forEach(section -> all.putAll(rank.perStep(section)));
            return all;
        });
    }

    private List<Differences.Change<String>> work() {
        return onDevice(DeviceUse.Section.KERNELS, DeviceUse.Section.COPIES);
    }

    private List<Differences.Change<String>> host() {
        return changes(rank -> Maps.filterKeys(
                rank.perStep(rank.data().compute().host()), name -> !CommunicationNames.isHostSlice(name)));
    }

    private static double growth(List<Differences.Change<String>> changes) {
        return changes.stream().mapToDouble(Differences.Change::growth).sum();
    }

    private Comparison result(AlignedJob job, String who, Optional<AlignedJob> baseline) {
        String column = baseline.isPresent() ? "baseline" : "peers";
        String per = current.get(0).data().steps().isEmpty() ? "" : " per step";
        List<Differences.Change<String>> host = host();
        List<Differences.Change<String>> kernels = baseline.isEmpty()
                ? work()
                : onDevice(DeviceUse.Section.KERNELS, DeviceUse.Section.COPIES, DeviceUse.Section.COMMUNICATION);
        Map<String, List<Differences.Change<String>>> parts = ImmutableMap.of(
                "kernels",
                work(),
                "communication, waiting included,",
                baseline.isEmpty() ? List.of() : onDevice(DeviceUse.Section.COMMUNICATION),
                "host slices",
                host);
        List<String> sentences = new ArrayList<>();
        parts.forEach((what, changes) -> {
            if (!changes.isEmpty()) {
                sentences.add((sentences.isEmpty() ? who : "It") + " spends "
                        + amount(changes, per + " in " + what, baseline.isPresent() ? "in the baseline" : "its peers"));
            }
        });
        Result.Builder result = job.unmatchedResult(
                        sentences.isEmpty()
                                ? "There are no kernels or host slices to compare in these steps."
                                : String.join(" ", sentences))
                .section("Comparison with the " + column, "What grew most comes first.")
                .table(table("kernel_changes", "Kernels" + per + ", against the " + column, column, kernels))
                .table(table("host_changes", "Host slices" + per + ", against the " + column, column, host));
        baseline.ifPresent(
                good -> result.fact("Baseline", good.source())
                        .inputs(good.inputs())
                        .warnings(BaselineWarnings.between(job, good))
                        .warnings(
                                perStep
                                        ? List.of()
                                        : List.of(
                                                "Steps are not marked in both runs, so the baseline is scaled until a usual kernel is called equally often.")));
        return new Comparison(result, kernels, host);
    }

    private static String amount(List<Differences.Change<String>> changes, String where, String than) {
        long growth = Math.round(growth(changes));
        Differences.Change<String> most =
                Collections.max(changes, Comparator.comparingDouble(change -> Long.signum(growth) * change.growth()));
        return growth == 0
                ? "as long" + where + " as " + than + "."
                : Text.duration(Math.abs(growth)) + (growth < 0 ? " less" : " more") + where + " than " + than
                        + ", most of all in " + Ascii.truncate(most.name(), LONGEST_NAME, "...") + " (" + most.reason()
                        + ").";
    }

    private static Table table(String name, String title, String reference, List<Differences.Change<String>> changes) {
        return Differences.columns(
                        Table.of(name, title, changes).column(DeviceHeadings.NAME, Differences.Change::name),
                        reference,
                        "current")
                .build();
    }
}
