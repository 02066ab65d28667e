package dev.rankscope.advisor.export;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Export;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.RankBinding;
import dev.rankscope.advisor.Role;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes a plan for the tools that apply it. Thread names appear in comments only. */
public final class Exports {
    /** A thread inherits its creator's mask, so the main thread is pinned last. */
    public static final ImmutableList<Role> PINNING_ORDER =
            ImmutableList.of(Role.SQ_TASK, Role.RUNTIME, Role.DATA_LOADER, Role.MAIN);

    private Exports() {}

    public static String of(Plan plan, Export form) {
        List<RankBinding> ranks = plan.ranks();
        return switch (form) {
            case SCRIPT ->
                "#!/bin/sh\n# Moves each thread to its CPUs. Run it once training has started; sq_task needs root on the host.\nstatus=0\n"
                        + PINNING_ORDER.stream()
                                .flatMap(role -> commands(plan, role, " || status=1").stream())
                                .collect(Collectors.joining("\n", "", "\nexit $status\n"));
            case NUMACTL, NUMACTL_CPUS ->
                lines(ranks, rank -> numactl(rank, form == Export.NUMACTL) + " \"$@\"  # rank " + rank.rank());
            // Mode 2 hands out five roles, and so needs five CPUs. A bare second range would be ignored.
            case CPU_AFFINITY_CONF ->
                "export CPU_AFFINITY_CONF="
                        + (ranks.stream().allMatch(rank -> rank.processCpus().size() >= 5) ? 2 : 1)
                        + ranks.stream()
                                .flatMap(rank -> Splitter.on(',')
                                        .splitToStream(rank.processCpus().toString())
                                        .map(range -> ",npu" + rank.rank() + ":"
                                                + (range.contains("-") ? range : range + "-" + range)))
                                .collect(Collectors.joining())
                        + "\n";
            case SLURM ->
                "--cpu-bind=mask_cpu:"
                        + ranks.stream()
                                .map(rank -> rank.processCpus().toMask())
                                .collect(Collectors.joining(",")) + "\n";
            case DOCKER ->
                "--cpuset-cpus=" + CpuSet.union(Lists.transform(ranks, RankBinding::processCpus))
                        + (ranks.stream().allMatch(rank -> rank.memoryNode().isPresent())
                                ? " --cpuset-mems="
                                        + CpuSet.of(ranks.stream()
                                                .mapToInt(rank ->
                                                        rank.memoryNode().getAsInt())
                                                .toArray())
                                : "")
                        + "\n";
            case TORCHRUN ->
                "#!/bin/sh\n# torchrun --nproc-per-node " + ranks.size()
                        + " --no-python ./this-file python train.py\ncase \"$LOCAL_RANK\" in\n"
                        + lines(ranks, rank -> "  " + rank.rank() + ") exec " + numactl(rank, true) + " \"$@\" ;;")
                        + "  *) echo \"No binding for local rank $LOCAL_RANK\" >&2; exit 1 ;;\nesac\n";
        };
    }

    /** Returns a command for each thread of a role, or with a placeholder for each rank where no threads are known. */
    public static List<String> commands(Plan plan, Role role, String tail) {
        if (plan.host().threads().isEmpty()) {
            return plan.ranks().stream()
                    .filter(rank -> role != Role.SQ_TASK || rank.cpus().containsKey(role))
                    .map(rank -> "for tid in ${RANK" + rank.rank() + "_" + role.name() + "_TIDS?}; do taskset -cp "
                            + rank.cpus(role) + " \"$tid\"" + tail + "; done")
                    .toList();
        }
        return plan.host().threads().stream()
                .filter(thread -> thread.role() == role)
                .map(thread -> plan.cpusOf(thread)
                        .map(cpus -> taskset(cpus, thread) + tail + "  # " + thread.label())
                        .orElse("# Left alone, since its rank is not known: " + thread.label()))
                .toList();
    }

    public static String taskset(CpuSet cpus, HostThread thread) {
        return "taskset -cp " + cpus + " " + thread.tid();
    }

    private static String numactl(RankBinding rank, boolean memory) {
        return "numactl --physcpubind=" + rank.processCpus()
                + (memory && rank.memoryNode().isPresent()
                        ? " --membind=" + rank.memoryNode().getAsInt()
                        : "");
    }

    private static String lines(List<RankBinding> ranks, Function<RankBinding, String> line) {
        return ranks.stream().map(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
