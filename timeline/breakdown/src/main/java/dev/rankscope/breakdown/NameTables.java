package dev.rankscope.breakdown;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Kernels;
import dev.rankscope.core.data.Totals;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of time by name, over all ranks together. */
final class NameTables {
    private NameTables() {}

    /** Returns the totals of all ranks by name, the longest first. */
    static ImmutableList<Map.Entry<String, Totals.Total>> sum(
            List<RankUse> ranks, Function<RankUse, Map<String, Totals.Total>> part) {
        Map<String, Totals.Total> all = new TreeMap<>();
        ranks.forEach(rank -> part.apply(rank).forEach((name, total) -> all.merge(name, total, Totals.Total::plus)));
        return ImmutableList.sortedCopyOf(
                Comparator.comparingLong(entry -> -entry.getValue().sum()),
                ImmutableMap.copyOf(all).entrySet());
    }

    static ImmutableList<Map.Entry<String, Totals.Total>> sum(List<RankUse> ranks, DeviceUse.Section section) {
        return sum(ranks, rank -> rank.totals(section));
    }

    static ImmutableList<KernelTime> kernels(List<RankUse> ranks) {
        return Stream.concat(
                        sum(ranks, DeviceUse.Section.KERNELS).stream()
                                .filter(entry -> !entry.getKey().equals(Kernels.GRAPH))
                                .map(entry -> kernel(entry, KernelFamily.ofCompute(entry.getKey()))),
                        sum(ranks, DeviceUse.Section.COMMUNICATION).stream()
                                .map(entry -> kernel(entry, KernelFamily.COMMUNICATION)))
                .sorted(Comparator.comparing(KernelTime::total).reversed())
                .collect(toImmutableList());
    }

    private static KernelTime kernel(Map.Entry<String, Totals.Total> entry, KernelFamily family) {
        Totals.Total total = entry.getValue();
        return new KernelTime(
                entry.getKey(),
                family,
                total.count(),
                Duration.ofNanos(total.sum()),
                Duration.ofNanos(total.min()),
                Duration.ofNanos(total.max()));
    }

    static void addTo(Result.Builder result, List<RankUse> ranks, List<KernelTime> kernels) {
        double all = Math.max(1, nanos(kernels));
        List<List<KernelTime>> families = ImmutableList.sortedCopyOf(
                Comparator.comparingLong(family -> -nanos(family)),
                Multimaps.asMap(Multimaps.index(kernels, KernelTime::family)).values());
        // These two continue the section on idle time.
        result.table(timed(
                                "idle_operators",
                                "What the hosts ran while their devices waited for a launch",
                                sum(ranks, DeviceUse.Section.GAP_SLICES))
                        .build())
                .table(timed(
                                "idle_ranges",
                                "The named ranges that the hosts were in at those times",
                                sum(ranks, DeviceUse.Section.GAP_RANGES))
                        .build())
                .section(
                        "Kernels and operators",
                        "Times are summed over all ranks and streams. Communication kernels include waiting for other ranks.",
                        FindingKind.COMMUNICATION_BOUND,
                        FindingKind.COPY_BOUND)
                .table(Table.of("kernel_families", "Kernel time by family", families)
                        .column(
                                DeviceHeadings.FAMILY,
                                family -> family.get(0).family().toString())
                        .column(
                                DeviceHeadings.CALLS,
                                family -> family.stream()
                                        .mapToLong(KernelTime::count)
                                        .sum())
                        .column(DeviceHeadings.TOTAL, NameTables::nanos)
                        .column(DeviceHeadings.SHARE, family -> nanos(family) / all)
                        .build())
                .table(Table.of("kernels", "Kernel time by name", kernels)
                        .column(DeviceHeadings.NAME, KernelTime::name)
                        .column(DeviceHeadings.FAMILY, kernel -> kernel.family().toString())
                        .column(DeviceHeadings.CALLS, KernelTime::count)
                        .column(DeviceHeadings.TOTAL, kernel -> kernel.total().toNanos())
                        .column(DeviceHeadings.SHARE, kernel -> kernel.total().toNanos() / all)
                        .column(DeviceHeadings.MEAN, kernel -> kernel.total().toNanos() / kernel.count())
                        .column(
                                DeviceHeadings.SHORTEST,
                                kernel -> kernel.shortest().toNanos())
                        .column(
                                DeviceHeadings.LONGEST,
                                kernel -> kernel.longest().toNanos())
                        .build())
                .table(counted(
                        "operators",
                        "Device time by the operator that launched it",
                        sum(ranks, DeviceUse.Section.OPERATORS)))
                .table(counted("copies", "Copies and memsets", sum(ranks, DeviceUse.Section.COPIES)))
                .table(counted(
                        "host_operators",
                        "Host time by slice, without nested slices and waiting for the device",
                        sum(ranks, RankUse::hostTotals)));
        if (!families.isEmpty()) {
            result.chart(new Chart.Bars(
                    new Chart.Labels("Kernel time by family", "", "family", "time"),
                    Unit.NANOSECONDS,
                    families.stream()
                            .map(family -> family.get(0).family().toString())
                            .collect(toImmutableList()),
                    ImmutableList.of(new Chart.Series(
                            "kernel time",
                            ImmutableDoubleArray.copyOf(
                                    families.stream().mapToDouble(family -> (double) nanos(family)))))));
        }
    }

    private static long nanos(List<KernelTime> kernels) {
        return kernels.stream().mapToLong(kernel -> kernel.total().toNanos()).sum();
    }

    private static Table.Builder<Map.Entry<String, Totals.Total>> timed(
            String name, String title, List<Map.Entry<String, Totals.Total>> rows) {
        double all =
                Math.max(1, rows.stream().mapToLong(row -> row.getValue().sum()).sum());
        return Table.of(name, title, rows)
                .column(DeviceHeadings.NAME, Map.Entry::getKey)
                .column(DeviceHeadings.TOTAL, row -> row.getValue().sum())
                .column(DeviceHeadings.SHARE, row -> row.getValue().sum() / all);
    }

    private static Table counted(String name, String title, List<Map.Entry<String, Totals.Total>> rows) {
        return timed(name, title, rows)
                .column(DeviceHeadings.CALLS, row -> row.getValue().count())
                .build();
    }
}
