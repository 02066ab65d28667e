package dev.rankscope.advisor.audit;

import com.google.common.collect.Lists;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Export;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.RankBinding;
import dev.rankscope.advisor.Role;
import dev.rankscope.advisor.export.ThreadScript;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Text;
import java.util.List;

/** Turns faults into findings, each with the commands that mend it where moving threads is safe. */
public final class Remedies {
    private static final int LISTED_COMMANDS = 6;
    private static final String SCRIPT = "Save the plan's script (Export.SCRIPT) as bind.sh and run: sh bind.sh";

    private Remedies() {}

    /** A job that was never bound has one fault, however many rules that breaks. */
    public static List<Finding> of(Plan plan, List<AuditRules.Fault> faults) {
        Host host = plan.host();
        List<HostThread> threads = host.threads().stream()
                .filter(thread -> thread.role() != Role.SYSTEM)
                .toList();
        CpuSet allowed = host.allowed();
        if (faults.size() > 1
                && threads.stream().allMatch(thread -> thread.allowed().containsAll(allowed))) {
            return List.of(finding(
                            plan,
                            new AuditRules.Fault(
                                    FindingKind.UNBOUND,
                                    threads,
                                    "The job is not bound: each of its " + Text.count(threads.size(), "thread")
                                            + " may run on any of the CPUs " + allowed + "."))
                    .withEvidence("That is "
                            + String.join(
                                    ", ",
                                    faults.stream()
                                            .map(fault -> fault.kind().toString())
                                            .distinct()
                                            .toList())
                            + ".")
                    .withEvidence("To bind it at launch, give srun: "
                            + plan.export(Export.SLURM).strip()));
        }
        return Lists.transform(faults, fault -> finding(plan, fault));
    }

    private static Finding finding(Plan plan, AuditRules.Fault fault) {
        List<String> commands = plan.whyNoScript().isPresent()
                ? List.of()
                : ThreadScript.inOrder(fault.threads()).stream()
                        .flatMap(thread -> plan
                                .cpusOf(thread)
                                .filter(cpus -> !cpus.equals(thread.allowed()))
                                .map(cpus -> ThreadScript.taskset(cpus, thread))
                                .stream())
                        .toList();
        String remedy = plan.whyNoScript()
                .map(reason -> "Leave the threads where they are, since " + reason + ".")
                .orElseGet(() -> commands.isEmpty()
                        ? "The plan cannot mend it: allow the job more cores, or say which device the process drives."
                        : commands.size() > LISTED_COMMANDS ? SCRIPT : String.join("; ", commands));
        return Finding.of(
                        fault.kind(),
                        fault.threads().stream()
                                .flatMap(thread -> plan.rankOf(thread).stream())
                                .map(RankBinding::rank)
                                .toList(),
                        fault.summary(),
                        remedy)
                .withDetail(
                        "tids", fault.threads().stream().map(HostThread::tid).toList())
                .withDetail("commands", commands);
    }
}
