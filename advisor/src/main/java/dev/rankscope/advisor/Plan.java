package dev.rankscope.advisor;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Text;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which CPUs and memory node each local rank's threads should get. Its findings say what had to be given up. */
public final class Plan extends Result {
    final Host host;

    private final ImmutableList<RankBinding> ranks;
    private final CpuSet system;

    private record Row(@Nullable RankBinding rank, Role role, CpuSet cpus) {}

    private Plan(Builder content, Host host, Planner planner) {
        super(content);
        this.host = host;
        ranks = ImmutableList.copyOf(planner.ranks);
        system = planner.system;
    }

    /** Returns the ranks, in order. */
    public ImmutableList<RankBinding> ranks() {
        return ranks;
    }

    /** Returns the CPUs that are left for the system. Those kept for devices that the job does not see are not among them. */
    public CpuSet system() {
        return system;
    }

    /** Returns the plan in a form that a launcher takes. */
    public String export(Export form) {
        return Exports.of(this, form);
    }

    /** Starts the suggestion document. */
    public Suggestion suggestion() {
        return new Suggestion(this, Suggestion.Language.ENGLISH, "", Clock.systemUTC());
    }

    /** Returns the rank that a thread belongs to, where that can be told. */
    Optional<RankBinding> rankOf(HostThread thread) {
        if (thread.device() >= 0 && ranks.get(0).device().isPresent()) {
            return ranks.stream()
                    .filter(rank -> rank.device().orElseThrow().index() == thread.device())
                    .findFirst();
        }
        int rank = ranks.size() == 1 ? 0 : thread.localRank();
        return thread.role() != Role.SQ_TASK && rank >= 0 && rank < ranks.size()
                ? Optional.of(ranks.get(rank))
                : Optional.empty();
    }

    /** Returns where a thread should run. A data worker of no known rank may use any rank's data cores. */
    Optional<CpuSet> cpusOf(HostThread thread) {
        return rankOf(thread)
                .filter(rank -> thread.role() != Role.SYSTEM)
                .map(rank -> rank.cpus(thread.role()))
                .or(() -> Optional.of(CpuSet.union(Lists.transform(ranks, rank -> rank.cpus(Role.DATA_LOADER))))
                        .filter(cpus -> thread.role() == Role.DATA_LOADER && thread.device() < 0));
    }

    static Plan of(Host host, Planner.Wishes wishes) {
        Planner planner = new Planner(host, wishes);
        List<Row> rows = new ArrayList<>();
        planner.ranks.forEach(rank -> rank.cpus().forEach((role, cpus) -> rows.add(new Row(rank, role, cpus))));
        if (!planner.system.isEmpty()) {
            rows.add(new Row(null, Role.SYSTEM, planner.system));
        }
        List<Finding> findings = planner.compromises.entrySet().stream()
                .map(lost -> Finding.of(
                        FindingKind.TOO_FEW_CORES,
                        lost.getValue(),
                        lost.getKey() + ", on " + Text.numbered("rank", lost.getValue()) + ".",
                        "Allow the job more whole cores near its devices, or run fewer ranks on this host."))
                .toList();
        Builder result = builder("A plan for " + Text.count(planner.ranks.size(), "rank") + " on " + host
                        + (findings.isEmpty() ? "." : ", with compromises."))
                .findings(findings)
                .warnings(planner.warnings)
                .inputs(host.files())
                .table(Table.of("plan", "CPUs and memory by rank and role", rows)
                        .column("rank", row -> row.rank == null ? null : row.rank.rank())
                        .column(
                                "device",
                                row -> row.rank == null
                                        ? null
                                        : row.rank.device().map(Device::index).orElse(null))
                        .column("role", row -> row.role.toString())
                        .column("cpus", row -> row.cpus.toString())
                        .column(
                                "memoryNode",
                                row -> row.rank == null || row.rank.memoryNode().isEmpty()
                                        ? null
                                        : row.rank.memoryNode().getAsInt())
                        .build())
                .chart(coreMap(host, rows));
        return new Plan(findings.isEmpty() ? result : result.verdict(Verdict.PROBLEMS), host, planner);
    }

    private static Chart coreMap(Host host, List<Row> rows) {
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
                    position,
                    position + 1,
                    node + 0.3,
                    0.65));
            if (row != null && row.rank != null) {
                blocks.add(new Chart.Block(
                        "r" + row.rank.rank(), row.role.toString(), position, position + 1, node + 0.05, 0.25));
            }
        }
        return new Chart.Blocks(
                new Chart.Labels(
                        "Core map",
                        "Each block is a physical core with its CPUs, coloured by role, under the rank that it serves.",
                        "core within the node",
                        "NUMA node"),
                nodes.toList(),
                ImmutableList.copyOf(blocks));
    }
}
