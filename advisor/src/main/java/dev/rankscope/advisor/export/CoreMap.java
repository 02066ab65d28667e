package dev.rankscope.advisor.export;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.RankBinding;
import dev.rankscope.advisor.Role;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Unit;
import dev.rankscope.core.internal.Ids;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Draws which role and rank each physical core serves. */
public final class CoreMap {
    /** The CPUs of one role; the system's have no rank. */
    public record Row(@Nullable RankBinding rank, Role role, CpuSet cpus) {}

    private CoreMap() {}

    public static Chart of(Host host, List<Row> rows) {
        Map<Integer, Row> byCpu = new HashMap<>();
        rows.forEach(row -> row.cpus.stream().forEach(cpu -> byCpu.putIfAbsent(cpu, row)));
        Ids<String> nodes = new Ids<>();
        Multiset<Integer> placed = HashMultiset.create();
        List<Chart.Block> blocks = new ArrayList<>();
        for (CpuSet core : host.cores()) {
            int node = nodes.of(
                    host.nodeOf(core).map(found -> Integer.toString(found.id())).orElse("none"));
            Row row = core.stream()
                    .mapToObj(byCpu::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            int position = placed.add(node, 1);
            blocks.add(new Chart.Block(
                    core.toString(),
                    row == null ? "not this job's" : row.role.toString(),
                    "CPUs " + core + (row == null || row.rank == null ? "" : ", local rank " + row.rank.rank()),
                    position,
                    position + 1,
                    node + 0.3,
                    0.65));
            if (row != null && row.rank != null) {
                blocks.add(new Chart.Block(
                        "r" + row.rank.rank(),
                        row.role.toString(),
                        "local rank " + row.rank.rank(),
                        position,
                        position + 1,
                        node + 0.05,
                        0.25));
            }
        }
        return new Chart.Blocks(
                new Chart.Labels(
                        "Core map",
                        "Each block is a physical core with its CPUs, coloured by role, under the rank that it serves.",
                        "core within the node",
                        "NUMA node"),
                Unit.NONE,
                nodes.toList(),
                ImmutableList.copyOf(blocks));
    }
}
