package dev.rankscope.advisor;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.rankscope.advisor.audit.AuditRules;
import dev.rankscope.advisor.export.BindingHeadings;
import dev.rankscope.advisor.export.CoreMap;
import dev.rankscope.advisor.export.LaunchLines;
import dev.rankscope.advisor.export.ThreadScript;
import dev.rankscope.advisor.plan.Planner;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Which CPUs and memory node each local rank's threads should get. Its findings say what had to be given up. */
public final class Plan extends Result {
    private final Host host;

    private final ImmutableList<RankBinding> ranks;
    private final CpuSet system;
    private final Supplier<Optional<String>> whyNoScript = Suppliers.memoize(this::checkScript);

    private Plan(Builder content, Host host, Planner planner) {
        super(content);
        this.host = host;
        ranks = ImmutableList.copyOf(planner.ranks);
        system = planner.system;
    }

    /** Returns the host that it is for. */
    public Host host() {
        return host;
    }

    /** Returns the ranks, in order. */
    public ImmutableList<RankBinding> ranks() {
        return ranks;
    }

    /** Returns the CPUs that are left for the system. Those kept for devices that the job does not see are not among them. */
    public CpuSet system() {
        return system;
    }

    /**
     * Returns the plan in a form that a launcher takes.
     *
     * @throws InputException for a script that is not {@linkplain #whyNoScript safe}
     */
    public String export(Export form) {
        if (form != Export.SCRIPT) {
            return LaunchLines.of(ranks, form);
        }
        whyNoScript().ifPresent(reason -> {
            throw new InputException("No script is offered, since " + reason + ".");
        });
        return ThreadScript.of(this, host.facts.starts);
    }

    /** Returns why the running threads should not be moved: the trainers are not known, or the job would have more faults than now. */
    public Optional<String> whyNoScript() {
        return whyNoScript.get();
    }

    private Optional<String> checkScript() {
        if (host.facts.unsure.isPresent()) {
            return host.facts.unsure.map(reason -> reason + "; name each trainer with Host.withTrainer");
        }
        List<HostThread> known = host.threads().stream()
                .filter(thread -> !thread.allowed().isEmpty())
                .toList();
        Host moved = host.withThreads(known.stream()
                .map(thread -> new HostThread(
                        thread.pid(),
                        thread.tid(),
                        thread.name(),
                        thread.device(),
                        thread.localRank(),
                        cpusOf(thread).orElse(thread.allowed())))
                .toList());
        Multiset<FindingKind> before =
                HashMultiset.create(Lists.transform(new AuditRules(this, host).faults(), AuditRules.Fault::kind));
        return Multisets.containsOccurrences(
                        before,
                        HashMultiset.create(
                                Lists.transform(new AuditRules(this, moved).faults(), AuditRules.Fault::kind)))
                ? Optional.empty()
                : Optional.of(
                        "with so few cores the plan would give the job faults that it does not have now; allow it more cores");
    }

    /** Starts the suggestion document. */
    public Suggestion suggestion() {
        return new Suggestion(this, Suggestion.Language.ENGLISH, "", Clock.systemUTC());
    }

    /** Returns the rank that a thread belongs to, where that can be told. */
    public Optional<RankBinding> rankOf(HostThread thread) {
        if (thread.device().isPresent() && ranks.get(0).device().isPresent()) {
            return ranks.stream()
                    .filter(rank -> rank.device().orElseThrow().index()
                            == thread.device().getAsInt())
                    .findFirst();
        }
        int rank = ranks.size() == 1 ? 0 : thread.localRank().orElse(-1);
        return thread.role() != Role.SQ_TASK && rank >= 0 && rank < ranks.size()
                ? Optional.of(ranks.get(rank))
                : Optional.empty();
    }

    /** Returns where a thread should run. A data worker of no known rank may use any rank's data cores. */
    public Optional<CpuSet> cpusOf(HostThread thread) {
        return rankOf(thread)
                .filter(rank -> thread.role() != Role.SYSTEM)
                .map(rank -> rank.cpus(thread.role()))
                .or(() -> Optional.of(CpuSet.union(Lists.transform(ranks, rank -> rank.cpus(Role.DATA_LOADER))))
                        .filter(cpus -> thread.role() == Role.DATA_LOADER
                                && thread.device().isEmpty()));
    }

    static Plan of(Host host, Planner.Wishes wishes) {
        Planner planner = new Planner(host, host.facts, wishes);
        List<CoreMap.Row> rows = new ArrayList<>();
        planner.ranks.forEach(rank -> rank.cpus().forEach((role, cpus) -> rows.add(new CoreMap.Row(rank, role, cpus))));
        if (!planner.system.isEmpty()) {
            rows.add(new CoreMap.Row(null, Role.SYSTEM, planner.system));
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
                .inputs(host.facts.files)
                .fact("Host", host.toString())
                .terms(Map.of("NUMA node", "A group of cores with the memory and devices that are nearest to them."))
                .section(
                        "The plan",
                        "Each rank gets cores on its device's NUMA node, and its main thread gets one that nothing else uses.",
                        FindingKind.TOO_FEW_CORES)
                .chart(CoreMap.of(host, rows))
                .table(Table.of("plan", "CPUs and memory by rank and role", rows)
                        .column(
                                BindingHeadings.RANK,
                                row -> row.rank() == null ? null : row.rank().rank())
                        .column(
                                BindingHeadings.DEVICE,
                                row -> row.rank() == null
                                        ? null
                                        : row.rank().device().map(Device::index).orElse(null))
                        .column(BindingHeadings.ROLE, row -> row.role().toString())
                        .column(BindingHeadings.CPUS, row -> row.cpus().toString())
                        .column(
                                BindingHeadings.MEMORY,
                                row -> row.rank() == null
                                                || row.rank().memoryNode().isEmpty()
                                        ? null
                                        : row.rank().memoryNode().getAsInt())
                        .build())
                .section("Applying it", "Use the line for your launcher.")
                .table(LaunchLines.table(planner.ranks));
        return new Plan(findings.isEmpty() ? result : result.verdict(Verdict.PROBLEMS), host, planner);
    }
}
