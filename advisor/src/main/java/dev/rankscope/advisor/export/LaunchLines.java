package dev.rankscope.advisor.export;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Export;
import dev.rankscope.advisor.RankBinding;
import dev.rankscope.advisor.Role;
import dev.rankscope.advisor.Vendor;
import dev.rankscope.core.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the forms that bind whole processes as they start. */
public final class LaunchLines {
    /** torch_npu's mode 2 hands out five roles, and so needs five CPUs. */
    private static final int FINE_MODE_CPUS = 5;

    private LaunchLines() {}

    /** The form is any but the script. */
    public static String of(List<RankBinding> ranks, Export form) {
        boolean memory = ranks.stream().allMatch(rank -> rank.memoryNode().isPresent());
        return switch (form) {
            case SCRIPT -> throw new IllegalArgumentException("The script needs threads");
            case NUMACTL, NUMACTL_CPUS ->
                join(
                                ranks,
                                rank -> "numactl --physcpubind=" + cpus(rank)
                                        + (form == Export.NUMACTL
                                                        && rank.memoryNode().isPresent()
                                                ? " --membind="
                                                        + rank.memoryNode().getAsInt()
                                                : "")
                                        + " \"$@\"  # rank " + rank.rank(),
                                "\n")
                        + "\n";
            case CPU_AFFINITY_CONF ->
                "export CPU_AFFINITY_CONF="
                        + (ranks.stream().allMatch(rank -> longestRun(rank).size() >= FINE_MODE_CPUS) ? 2 : 1) + ","
                        + join(
                                ranks,
                                rank -> "npu" + rank.rank() + ":"
                                        + longestRun(rank).first() + "-"
                                        + (longestRun(rank).first()
                                                + longestRun(rank).size()
                                                - 1),
                                ",")
                        + "\n";
            case SLURM ->
                "--cpu-bind=mask_cpu:" + join(ranks, rank -> cpus(rank).toMask(), ",")
                        + (memory
                                ? " --mem-bind=map_mem:"
                                        + join(
                                                ranks,
                                                rank -> Integer.toString(
                                                        rank.memoryNode().getAsInt()),
                                                ",")
                                : "")
                        + "\n";
            case DOCKER ->
                "--cpuset-cpus=" + CpuSet.union(Lists.transform(ranks, RankBinding::processCpus))
                        + (memory
                                ? " --cpuset-mems="
                                        + CpuSet.of(ranks.stream()
                                                .mapToInt(rank ->
                                                        rank.memoryNode().getAsInt())
                                                .toArray())
                                : "")
                        + "\n";
            case TORCHRUN -> wrapper(ranks);
        };
    }

    /** Loaders on another node are left out, or the main thread could run there too. */
    private static CpuSet cpus(RankBinding rank) {
        CpuSet local = rank.device().map(Device::localCpus).orElse(CpuSet.NONE);
        return local.intersects(rank.cpus(Role.MAIN)) && !local.intersects(rank.cpus(Role.DATA_LOADER))
                ? rank.cpus(Role.MAIN).or(rank.cpus(Role.RUNTIME))
                : rank.processCpus();
    }

    /** torch_npu up to 26.0.1 keeps only the last range of a device, so each gets one. */
    private static CpuSet longestRun(RankBinding rank) {
        return Splitter.on(',')
                .splitToStream(cpus(rank).toString())
                .map(CpuSet::parse)
                .max(Comparator.comparingInt(CpuSet::size))
                .orElseThrow();
    }

    private static String wrapper(List<RankBinding> ranks) {
        return "#!/bin/sh\n# torchrun --nproc-per-node " + ranks.size()
                + " --no-python ./this-file python train.py\ncase \"$LOCAL_RANK\" in\n"
                + join(
                        ranks,
                        rank -> "  " + rank.rank() + ") cpus=" + cpus(rank) + " memory="
                                + (rank.memoryNode().isPresent()
                                        ? "--membind=" + rank.memoryNode().getAsInt()
                                        : "") + " ;;\n",
                        "")
                + """
                  *) echo "No binding for local rank $LOCAL_RANK" >&2; exit 1 ;;
                esac
                # A container may lack numactl or forbid its memory policy, and the job should start all the same.
                if numactl --physcpubind=$cpus $memory true 2>/dev/null; then exec numactl --physcpubind=$cpus $memory "$@"; fi
                if taskset -c $cpus true 2>/dev/null; then exec taskset -c $cpus "$@"; fi
                echo "Local rank $LOCAL_RANK runs unbound, since neither numactl nor taskset could give it CPUs $cpus" >&2
                exec "$@"
                """;
    }

    private static String join(List<RankBinding> ranks, Function<RankBinding, String> part, String between) {
        return ranks.stream().map(part).collect(Collectors.joining(between));
    }

    /** Returns the forms that suit the devices, line by line. */
    public static Table table(List<RankBinding> ranks) {
        List<Map.Entry<Export, String>> lines = forms(ranks).stream()
                .flatMap(form -> of(ranks, form).lines().map(line -> Map.entry(form, line)))
                .toList();
        return Table.of("launch", "Binding at launch", lines)
                .column(
                        BindingHeadings.FORM,
                        line -> Ascii.toLowerCase(line.getKey().name()).replace('_', '-'))
                .column(BindingHeadings.LINE, Map.Entry::getValue)
                .build();
    }

    private static List<Export> forms(List<RankBinding> ranks) {
        return ranks.get(0)
                        .device()
                        .filter(device -> device.vendor() == Vendor.ASCEND)
                        .isPresent()
                ? List.of(Export.NUMACTL, Export.SLURM, Export.DOCKER, Export.CPU_AFFINITY_CONF)
                : List.of(Export.NUMACTL, Export.SLURM, Export.DOCKER);
    }
}
