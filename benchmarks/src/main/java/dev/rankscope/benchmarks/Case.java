package dev.rankscope.benchmarks;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.testkit.Cluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One row of the whole-process table.
 *
 * @param command the launcher's command and its options
 * @param expected a part of the right answer
 */
record Case(String command, String name, Supplier<Path> input, String expected, String javaOptions) {
    private static final String BLAME = "slow: rank " + Inputs.CULPRIT + ".";
    private static final Path SAMPLE = Inputs.ROOT.resolve("examples/sample");

    private Case(String command, String name, Supplier<Path> input, String expected) {
        this(command, name, input, expected, "");
    }

    static ImmutableList<Case> all() {
        return Stream.of(ascend(), kineto(), nsight(), deviceTime(), microBatches(), jobs(), others())
                .flatMap(List::stream)
                .collect(ImmutableList.toImmutableList());
    }

    private static List<Case> ascend() {
        Cluster busy = Cluster.of(8, 1, 4).steps(5).layers(40).microBatches(12).kernelsPerBlock(10);
        Cluster huge =
                Cluster.of(2, 1, 3).steps(100).layers(80).microBatches(16).kernelsPerBlock(2);
        return List.of(
                ascend("64 ranks x 20,000 calls", "64", Inputs.wide(64)),
                ascend("256 ranks x 20,000 calls", "256", Inputs.wide(256)),
                new Case(
                        "diagnose",
                        "Ascend, 2,560 ranks x 20,000 calls, 4 GB heap",
                        () -> Inputs.ascend("ascend-2560", Inputs.wide(2560)),
                        BLAME,
                        "-Xmx4g"),
                new Case(
                        "diagnose",
                        "Ascend, 10,000 ranks x 2,000 calls, 4 GB heap",
                        () -> Inputs.ascend(
                                "ascend-10000",
                                slowed(Cluster.of(8, 1, 1250)
                                        .layers(8)
                                        .microBatches(12)
                                        .withoutCompute())),
                        BLAME,
                        "-Xmx4g"),
                ascend(
                        "32 ranks with kernels and host operators",
                        "busy",
                        slowed(busy.framework(Cluster.Framework.UNMARKED))),
                ascend("6 large files", "huge", slowed(huge)),
                ascend(
                        "32 ranks x 3,000 steps",
                        "steps",
                        slowed(Cluster.of(2, 2, 8).steps(3000).layers(2).microBatches(2))),
                ascend(
                        "2,048 small files, groups of two",
                        "pairs",
                        slowed(Cluster.of(2, 1, 1024).layers(8).withoutCompute())));
    }

    private static List<Case> kineto() {
        return List.of(
                new Case("diagnose", "Kineto, the bundled profile", () -> SAMPLE, "slow: rank 2."),
                kineto("8 ranks, 380 MB of JSON", "detailed", Inputs.detailed()),
                kineto(
                        "one group of 1,024, 1.1 GB",
                        "ring",
                        slowed(Cluster.of(1, 1, 1024).steps(50).layers(20).microBatches(1))),
                kineto(
                        "128 ranks in 8 stages, no group names, 510 MB",
                        "unnamed",
                        slowed(Cluster.of(4, 8, 4)
                                .layers(4)
                                .microBatches(64)
                                .batchedSends()
                                .withoutMetadata())),
                unnamed(1024),
                unnamed(10_240));
    }

    private static Case unnamed(int ranks) {
        return kineto(
                String.format(Locale.ROOT, "%,d ranks in groups without names", ranks),
                "inferred-" + ranks,
                slowed(Cluster.of(4, 4, ranks / 16)
                        .steps(4)
                        .layers(4)
                        .microBatches(4)
                        .withoutMetadata()));
    }

    private static List<Case> nsight() {
        Cluster million = Cluster.of(2, 1, 1)
                .steps(25)
                .layers(40)
                .microBatches(10)
                .kernelsPerBlock(50)
                .missing(1);
        return List.of(
                new Case(
                        "diagnose",
                        "Nsight, the 8 ranks of the 380 MB",
                        () -> Inputs.made(
                                "nsight-detailed",
                                folder -> Inputs.detailed().simulate().writeNsight(folder)),
                        BLAME),
                new Case(
                        "breakdown",
                        "Nsight, a million kernels",
                        () -> Inputs.made(
                                "nsight-million", folder -> million.simulate().writeNsight(folder)),
                        "The device computes"));
    }

    private static List<Case> deviceTime() {
        Supplier<Path> detailed = () -> Inputs.kineto("kineto-detailed", Inputs.detailed());
        return List.of(
                new Case("breakdown", "Kineto, 380 MB of JSON", detailed, "Of 8 devices, a typical one"),
                new Case(
                        "breakdown",
                        "One trace of 2.6 GB, 256 MB heap",
                        Inputs::longTrace,
                        "The device computes",
                        "-Xmx256m"),
                new Case("trace --steps 3-4", "Kineto, 380 MB of JSON", detailed, "A trace of ranks"));
    }

    private static List<Case> microBatches() {
        Cluster timeline = Cluster.of(8, 8, 8).steps(5).microBatches(16).framework(Cluster.Framework.MEGATRON);
        return List.of(
                new Case(
                        "microbatches",
                        "Kineto, 380 MB of JSON",
                        () -> Inputs.kineto("kineto-detailed", Inputs.detailed()),
                        "640 forward and 640 backward"),
                new Case(
                        "microbatches",
                        "Ascend, 512 ranks",
                        () -> Inputs.ascend("ascend-timeline", timeline),
                        "40960 forward and 40960 backward"));
    }

    private static List<Case> jobs() {
        Supplier<Path> atOnce = () -> Inputs.jobLog(30_000, Double.POSITIVE_INFINITY);
        Supplier<Path> overloaded = () -> Inputs.jobLog(30_000, 2);
        return List.of(
                new Case("schedule", "A million jobs", () -> Inputs.jobLog(1_000_000, 0.7), "Replayed 1000000 jobs"),
                new Case(
                        "schedule",
                        "A million jobs, overloaded twice",
                        () -> Inputs.jobLog(1_000_000, 2),
                        "Replayed 1000000 jobs"),
                new Case(
                        "schedule --policy conservative",
                        "30,000 jobs, overloaded twice",
                        overloaded,
                        "Replayed 30000 jobs"),
                new Case("schedule --policy easy-sjf", "30,000 jobs queued at once", atOnce, "Replayed 30000 jobs"),
                new Case(
                        "schedule --policy easy-multifactor",
                        "30,000 jobs queued at once",
                        atOnce,
                        "Replayed 30000 jobs"),
                slurm("85%", 0.85),
                slurm("95%", 0.95),
                slurm("100%", 1),
                new Case("tune", "30,000 jobs", () -> Inputs.jobLog(30_000, 0.7), "unseen half"),
                new Case("tune", "30,000 jobs, overloaded twice", overloaded, "unseen half"));
    }

    private static Case slurm(String offered, double load) {
        return new Case(
                "schedule --replays 1 --slurm target/inputs/slurm-" + load,
                "A month of 100,000 jobs on 1,000 nodes, " + offered + " offered",
                () -> Inputs.slurm(load).resolve("sacct.txt"),
                "100000 jobs on 1000 nodes");
    }

    private static List<Case> others() {
        Path host = Inputs.ROOT.resolve("examples/data/node0/lscpu-p.txt");
        String diagnose = "SlowRanks.in(Profile.open(input)).diagnose()";
        return List.of(
                new Case("bind", "64 CPUs", () -> host, "A plan for 1 rank"),
                shell("Diagnose the bundled profile", () -> SAMPLE, diagnose, "slow: rank 2."),
                shell("Diagnose Ascend, 64 ranks", () -> Inputs.ascend("ascend-64", Inputs.wide(64)), diagnose, BLAME),
                shell(
                        "Break 380 MB of JSON down",
                        () -> Inputs.kineto("kineto-detailed", Inputs.detailed()),
                        "DeviceTime.of(Profile.open(input)).breakdown()",
                        "Of 8 devices, a typical one"),
                shell(
                        "Segment 380 MB of JSON",
                        () -> Inputs.kineto("kineto-detailed", Inputs.detailed()),
                        "MicroBatches.in(Profile.open(input)).segment()",
                        "640 forward and 640 backward"),
                shell(
                        "Replay a million jobs",
                        () -> Inputs.jobLog(1_000_000, 0.7),
                        "Replay.of(JobLog.open(input)).compare(Policy.fcfs(), Policy.easy())",
                        "Replayed 1000000 jobs"),
                shell("Plan 64 CPUs", () -> host, "Bindings.on(Host.of(List.of(input))).plan()", "A plan for 1 rank"));
    }

    private static Cluster slowed(Cluster cluster) {
        return cluster.slowRank(Inputs.CULPRIT, 1.2);
    }

    private static Case ascend(String name, String folder, Cluster cluster) {
        return new Case("diagnose", "Ascend, " + name, () -> Inputs.ascend("ascend-" + folder, cluster), BLAME);
    }

    private static Case kineto(String name, String folder, Cluster cluster) {
        return new Case("diagnose", "Kineto, " + name, () -> Inputs.kineto("kineto-" + folder, cluster), BLAME);
    }

    /** The input of the command is a script that prints an expression about {@code input}. */
    private static Case shell(String name, Supplier<Path> data, String expression, String expected) {
        return new Case(
                "shell",
                name,
                () -> AtomicFile.write(
                        Inputs.ROOT.resolve("target/inputs/script.jsh"),
                        List.of(),
                        out -> out.write("var input = Path.of(URI.create(\""
                                + data.get().toUri() + "\"))\n" + "System.out.println(" + expression + ")\n/exit\n")),
                expected);
    }
}
