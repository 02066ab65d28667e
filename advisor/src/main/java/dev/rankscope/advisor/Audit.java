package dev.rankscope.advisor;

import dev.rankscope.advisor.audit.AuditRules;
import dev.rankscope.advisor.audit.Remedies;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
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
                        .table(Table.of("threads", "Each thread's present and planned CPUs", all)
                                .column("pid", HostThread::pid)
                                .column("tid", HostThread::tid)
                                .column("name", HostThread::name)
                                .column("role", thread -> thread.role().toString())
                                .column(
                                        "device",
                                        thread -> thread.device().stream()
                                                .boxed()
                                                .findFirst()
                                                .orElse(null))
                                .column(
                                        "cpus",
                                        thread -> thread.allowed().isEmpty()
                                                ? null
                                                : thread.allowed().toString())
                                .column(
                                        "planned",
                                        thread -> plan.cpusOf(thread)
                                                .map(CpuSet::toString)
                                                .orElse(null))
                                .build())
                        .table(Table.of("script", "The script that moves the threads: bind.sh", script)
                                .column("line", line -> line)
                                .build()),
                plan);
    }
}
