package dev.rankscope.advisor;

import dev.rankscope.advisor.audit.AuditRules;
import dev.rankscope.advisor.audit.Remedies;
import dev.rankscope.advisor.export.BindingHeadings;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** What is wrong with the present binding. Each finding's {@code tids} detail lists its threads, and its remedy is a command. */
public final class Audit extends Result {
    private final Plan plan;

    private Audit(Builder content, Plan plan) {
        super(content);
        this.plan = plan;
    }

    /** Returns the plan that the remedies follow. */
    public Plan plan() {
        return plan;
    }

    static Audit of(Plan plan) {
        List<HostThread> all = plan.host().threads();
        AuditRules rules = new AuditRules(plan, plan.host());
        List<Finding> findings = List.copyOf(Remedies.of(plan, rules.faults()));
        Optional<String> doubt =
                plan.host().facts.unsure.flatMap(any -> plan.whyNoScript()).or(rules::doubt);
        String summary = !findings.isEmpty()
                ? "The present binding has " + Text.count(findings.size(), "fault") + "."
                : doubt.map(reason -> "Cannot tell whether the binding is right: " + reason + ".")
                        .orElse("The binding of " + Text.count(all.size(), "thread") + " is right.");
        List<String> script =
                all.isEmpty() || findings.isEmpty() || plan.whyNoScript().isPresent()
                        ? List.of()
                        : plan.export(Export.SCRIPT).lines().toList();
        return new Audit(
                builder(summary)
                        .verdict(
                                !findings.isEmpty()
                                        ? Verdict.PROBLEMS
                                        : doubt.isPresent() ? Verdict.INCONCLUSIVE : Verdict.HEALTHY)
                        .findings(findings)
                        .warnings(plan.warnings())
                        .inputs(plan.inputs())
                        .terms(plan.terms())
                        .fact("Threads", Integer.toString(all.size()))
                        .section(
                                "Threads",
                                "",
                                EnumSet.range(FindingKind.UNBOUND, FindingKind.OVERLAPPING_RANKS)
                                        .toArray(FindingKind[]::new))
                        .table(Table.of("threads", "Each thread's present and planned CPUs", all)
                                .column(BindingHeadings.PID, HostThread::pid)
                                .column(BindingHeadings.TID, HostThread::tid)
                                .column(BindingHeadings.NAME, HostThread::name)
                                .column(
                                        BindingHeadings.ROLE,
                                        thread -> thread.role().toString())
                                .column(
                                        BindingHeadings.DEVICE,
                                        thread -> thread.device().stream()
                                                .boxed()
                                                .findFirst()
                                                .orElse(null))
                                .column(
                                        BindingHeadings.CPUS,
                                        thread -> thread.allowed().isEmpty()
                                                ? null
                                                : thread.allowed().toString())
                                .column(
                                        BindingHeadings.PLANNED,
                                        thread -> plan.cpusOf(thread)
                                                .map(CpuSet::toString)
                                                .orElse(null))
                                .build())
                        .table(Table.of("script", "The script that moves the threads: bind.sh", script)
                                .column(BindingHeadings.LINE, line -> line)
                                .build()),
                plan);
    }
}
