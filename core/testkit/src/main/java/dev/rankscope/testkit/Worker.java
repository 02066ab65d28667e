package dev.rankscope.testkit;

import static java.util.Objects.requireNonNull;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One simulated rank: its progress in time, its noise, and the events of its compute. */
final class Worker {
    static final long LAUNCH_GAP = 8_000;

    private static final long FORWARD = 2_000_000;
    private static final long DATA_LOADING = 300_000;
    private static final Activity STEP = Activity.of(Activity.Sort.STEP, "ProfilerStep");
    private static final Activity LOADER =
            Activity.of(Activity.Sort.RANGE, "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__");
    private static final Activity LAYER = Activity.of(Activity.Sort.RANGE, "TransformerLayer");
    private static final Activity LINEAR = Activity.of(Activity.Sort.OPERATOR, "aten::linear");
    private static final Activity AUTOGRAD =
            Activity.of(Activity.Sort.OPERATOR, "autograd::engine::evaluate_function: AddmmBackward0");
    private static final Activity SEND = Activity.of(Activity.Sort.OPERATOR, "c10d::send");
    private static final Activity RECEIVE = Activity.of(Activity.Sort.OPERATOR, "c10d::recv_");
    private static final Activity FORWARD_KERNEL = Activity.of(Activity.Sort.KERNEL, "gemm_forward");
    private static final Activity BACKWARD_KERNEL = Activity.of(Activity.Sort.KERNEL, "gemm_backward");
    private static final Activity OPTIMIZER_KERNEL = Activity.of(Activity.Sort.KERNEL, "adam_update");

    final RankLog log;

    /** When each layer's gradients were ready in the latest backward pass, and when the host asked for their reduction. */
    final long[] gradientsReady;

    final long[] gradientsLaunched;

    /** When the device's compute stream is free. */
    long now;

    /** When the device began the first captured step. */
    long begin;

    private final Settings settings;
    private final Feeder host;
    private final SplittableRandom random;
    private int step;
    private long stepStart;
    private long taskStart;
    private long passStart;
    private long layerStart;
    private long firstKernel;
    private long lastKernel;
    private int sequence;
    private double factor;
    private int blocksUntilSpike;
    private long spike;

    Worker(Settings settings, int rank) {
        this.settings = settings;
        log = new RankLog(settings, rank);
        host = new Feeder(settings, log);
        random = new SplittableRandom(settings.seed * 1_000_003 + rank).split();
        gradientsReady = new long[settings.layers];
        gradientsLaunched = new long[settings.layers];
    }

    private long hostTime() {
        return host.time(now);
    }

    /** The host does something else for a while. The device notices once it runs out of work. */
    private void pause(long nanos) {
        host.work(nanos);
        now += host.runsAhead() ? 0 : nanos;
    }

    /** Launches device work, which cannot start before that, and returns when. */
    long launch() {
        long launch = host.launch();
        now = Math.max(now, launch);
        return launch;
    }

    void beginStep(int number, double length) {
        step = number;
        stepStart = hostTime();
        if (number == 1) {
            log.captureStart = stepStart;
            begin = now;
            log.passes.clear();
            log.devicePasses.clear();
        }
        factor = length * settings.heavyStages.getOrDefault(settings.stage(log.rank), 1.0);
        for (Settings.Slowdown slowdown : settings.slowdowns) {
            if (slowdown.rank() == log.rank
                    && (slowdown.steps().isEmpty() || slowdown.steps().contains(number))) {
                factor *= slowdown.factor();
            }
        }
        blocksUntilSpike = random.nextInt(2 * settings.layers * settings.microBatches);
        spike = (long)
                ((random.nextDouble() < settings.spikeChance ? settings.spikeNanos : 0) * random.nextDouble(0.1, 1));
        pause(DATA_LOADING + settings.slowInput.getOrDefault(log.rank, 0L));
        if (settings.compute) {
            log.add(LOADER, stepStart, hostTime(), -1);
        }
        taskStart = hostTime();
    }

    void beginLayer(boolean forward, int microBatch, int layer) {
        pause(blocksUntilSpike-- == 0 ? spike : 0);
        layerStart = hostTime() + (host.runsAhead() ? 0 : LAUNCH_GAP);
        passStart = layer == 0 ? layerStart : passStart;
        firstKernel = layer == 0 ? Long.MAX_VALUE : firstKernel;
        int depth = forward ? layer : settings.layers - 1 - layer;
        sequence = (((step + settings.hiddenSteps()) * settings.microBatches + microBatch) * settings.layers + depth)
                * settings.kernelsPerBlock;
    }

    /** Computes so much of a layer's usual work. */
    void compute(boolean forward, double share) {
        block(
                forward ? FORWARD_KERNEL : BACKWARD_KERNEL,
                share * (forward ? FORWARD : 2 * FORWARD),
                forward ? LINEAR : AUTOGRAD);
    }

    void endLayer(boolean forward, int layer) {
        if (settings.framework == Cluster.Framework.MEGATRON) {
            log.add(LAYER, layerStart, hostTime(), -1);
        }
        if (layer == settings.layers - 1 && settings.framework != null) {
            markPass(settings.framework, forward);
            log.passes.add(new Simulation.Pass(forward, log.clock + passStart, log.clock + hostTime()));
            log.devicePasses.add(new Simulation.Pass(forward, log.clock + firstKernel, log.clock + lastKernel));
        }
    }

    void noteGradients(int layer) {
        gradientsLaunched[layer] = settings.overlap ? launch() : RankLog.JUST_IN_TIME;
        gradientsReady[layer] = now;
    }

    void endStep() {
        if (!settings.task.isEmpty()) {
            range(settings.task, taskStart, hostTime());
        }
        block(OPTIMIZER_KERNEL, FORWARD / 2.0, null);
        host.endStep(now);
        if (settings.marks) {
            log.add(STEP, stepStart, hostTime(), step);
        }
    }

    /** Records the host's side of a call that is about to start. */
    void issue(Activity call) {
        if (settings.framework != null && requireNonNull(call.group()).role().equals("pp")) {
            long start = host.runsAhead() ? hostTime() - 2 * Feeder.IN_RUNTIME : now + 1_000;
            log.add(
                    call.name().equals("receive") ? RECEIVE : SEND,
                    start,
                    start + (host.runsAhead() ? Feeder.IN_RUNTIME : 1_000),
                    -1);
        }
    }

    /** Returns when a call that ends at a moment is seen to end here. */
    long observed(long end) {
        return end + random.nextInt(1_500);
    }

    private void block(Activity kernel, double usual, @Nullable Activity operator) {
        long each = (long) (usual * factor * Math.max(0.1, 1 + settings.noise * random.nextGaussian()))
                / settings.kernelsPerBlock;
        for (int part = 0; part < settings.kernelsPerBlock; part++) {
            long asked = hostTime();
            long launch = launch();
            now += part == 0 || now == launch ? LAUNCH_GAP : 0;
            if (settings.compute) {
                log.add(kernel, now, now + each, -1, launch);
            }
            if (settings.framework != null && operator != null) {
                log.add(operator, host.runsAhead() ? asked : now, host.time(now + each), sequence + part);
            }
            firstKernel = Math.min(firstKernel, now);
            now += each;
            lastKernel = now;
        }
    }

    private void markPass(Cluster.Framework framework, boolean forward) {
        if (framework == Cluster.Framework.FSDP2) {
            if (forward) {
                range("FSDP::root_pre_forward", passStart, passStart + 1_000);
            }
            range(forward ? "FSDP::post_forward" : "FSDP::root_post_backward_callback", hostTime() - 1_000, hostTime());
        } else if (forward && framework != Cluster.Framework.UNMARKED) {
            range(
                    switch (framework) {
                        case DDP -> "DistributedDataParallel.forward";
                        case FSDP -> "FullyShardedDataParallel.forward";
                        default -> "TransformerBlock";
                    },
                    passStart,
                    hostTime());
        }
    }

    private void range(String name, long start, long end) {
        log.add(Activity.of(Activity.Sort.RANGE, name), start, end, -1);
    }
}
