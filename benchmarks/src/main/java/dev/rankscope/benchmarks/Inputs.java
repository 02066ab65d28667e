package dev.rankscope.benchmarks;

import com.google.common.base.Strings;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Simulated profiles on disk, made once and kept under {@code target/inputs}. */
final class Inputs {
    /** The rank that is slow in every input. */
    static final int CULPRIT = 5;

    static final Path ROOT = Path.of(System.getProperty("rankscope.root", "."));

    private Inputs() {}

    /** Returns a tensor- and data-parallel job with 20,000 collectives on each rank and no compute rows. */
    static Cluster wide(int ranks) {
        return Cluster.of(8, 1, ranks / 8)
                .steps(20)
                .layers(40)
                .microBatches(12)
                .withoutCompute()
                .slowRank(CULPRIT, 1.2);
    }

    /** Returns a pipelined job with twenty kernels and host operators to each collective, as real profiles have. */
    static Cluster detailed() {
        return Cluster.of(2, 2, 2)
                .steps(10)
                .layers(32)
                .microBatches(8)
                .kernelsPerBlock(20)
                .framework(Cluster.Framework.UNMARKED)
                .slowRank(CULPRIT, 1.2);
    }

    static Path ascend(String name, Cluster cluster) {
        return made(name, folder -> cluster.simulate().writeAscend(folder));
    }

    static Path kineto(String name, Cluster cluster) {
        return made(name, folder -> cluster.simulate().writeKineto(folder));
    }

    /** Returns one rank's trace of 2.6 GB. Most of it is Python frames, as when stacks are recorded. */
    static Path longTrace() {
        String slice =
                "{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": 1, \"tid\": %s, \"ts\": %s.125, \"dur\": 20.5, \"args\": {%s}},\n";
        return made(
                "kineto-long",
                folder -> AtomicFile.write(folder.resolve("rank0.pt.trace.json"), List.of(), out -> {
                    out.write("{\"distributedInfo\": {\"rank\": 0}, \"traceEvents\": [\n");
                    for (long kernel = 0, time = 1_000_000_000_000L; kernel < 250_000; kernel++, time += 50) {
                        for (int frame = 0; frame < 50; frame++) {
                            out.write(Strings.lenientFormat(
                                    slice,
                                    "python_function",
                                    "torch/nn/modules/module.py(" + frame + "): _call_impl",
                                    1,
                                    time,
                                    "\"Python parent id\": " + kernel + ", \"Python id\": " + frame));
                        }
                        out.write(Strings.lenientFormat(
                                slice, "cuda_runtime", "cudaLaunchKernel", 1, time, "\"correlation\": " + kernel));
                        out.write(Strings.lenientFormat(
                                slice, "kernel", "gemm", 7, time + 25, "\"correlation\": " + kernel));
                    }
                    out.write("{}]}");
                }));
    }

    /** Returns an SWF log that offers {@code load} times the work that its 1,024 processors can do. */
    static Path jobLog(int jobs, double load) {
        return made(
                        "jobs-" + jobs + "-" + load,
                        folder -> AtomicFile.write(folder.resolve("jobs.swf"), List.of(), out -> {
                            SplittableRandom random = new SplittableRandom(1);
                            out.write("; MaxProcs: 1024\n");
                            double submit = 0;
                            for (int job = 1; job <= jobs; job++) {
                                long run = (long) Math.exp(random.nextDouble(2, 11));
                                int size = (int) Math.pow(2, random.nextDouble(0, 9));
                                submit += -Math.log(1 - random.nextDouble()) * 6650 * 81.4 / 1024 / load;
                                out.write(job + " " + (long) submit + " -1 " + run + " " + size + " -1 -1 " + size + " "
                                        + run * random.nextInt(1, 5) + " -1 1 " + random.nextInt(200)
                                        + " -1 -1 -1 -1 -1 -1\n");
                            }
                        }))
                .resolve("jobs.swf");
    }

    /** Returns the folder of a Slurm cluster of 1,000 nodes, with a month of 100,000 jobs that keep it {@code load} busy. */
    static Path slurm(double load) {
        return made("slurm-" + load, folder -> {
            AtomicFile.write(folder.resolve("slurm.conf"), List.of(), out -> out.write("""
                    PriorityType=priority/multifactor PriorityWeightAge=1000 PriorityWeightFairshare=5000 PriorityWeightJobSize=2000
                    SelectTypeParameters=CR_Core_Memory
                    NodeName=n[0001-1000] CPUs=64 RealMemory=512000 Gres=gpu:8
                    PartitionName=all Nodes=ALL Default=YES
                    """));
            AtomicFile.write(folder.resolve("sacct.txt"), List.of(), out -> {
                SplittableRandom random = new SplittableRandom(1);
                out.write("JobID|User|Account|Submit|ElapsedRaw|TimelimitRaw|NCPUS|AllocTRES\n");
                double submit = 1_767_225_600;
                for (int job = 1; job <= 100_000; job++) {
                    // Sizes average 22.5 GPUs, and run times 9,200 s at full load.
                    int gpus = 1 << (random.nextInt(5) == 0 ? random.nextInt(4, 9) : random.nextInt(4));
                    long run = (long) (load * Math.exp(random.nextDouble(4, 11.07)));
                    int user = random.nextInt(300);
                    submit += -Math.log(1 - random.nextDouble()) * 25.92;
                    out.write(job + "|u" + user + "|a" + user % 20 + "|" + (long) submit + "|" + run + "|"
                            + (1 + run * random.nextInt(1, 5) / 60) + "|1|cpu=" + gpus * random.nextInt(2, 9)
                            + ",gres/gpu=" + gpus + ",mem=" + gpus * random.nextInt(1, 8) * 8 + "G,node="
                            + (gpus + 7) / 8 + "\n");
                }
            });
        });
    }

    static Path made(String name, Consumer<Path> writer) {
        Path folder = ROOT.resolve("target/inputs").resolve(name);
        try {
            if (!Files.exists(folder)) {
                Path draft = Files.createTempDirectory(Files.createDirectories(folder.resolveSibling("drafts")), name);
                writer.accept(draft);
                Files.move(draft, folder);
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
