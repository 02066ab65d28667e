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

    /** When each layer's gradients were ready, in the latest backward pass. */
    final long[] gradientsReady;

    long now;

    private final Settings settings;
    private final SplittableRandom random;
    private int step;
    private long stepStart;
    private long taskStart;
    private long passStart;
    private double factor;
    private int blocksUntilSpike;
    private long spike;

    Worker(Settings settings, int rank) {
        this.settings = settings;
        log = new RankLog(settings, rank);
        random = new SplittableRandom(settings.seed * 1_000_003 + rank).split();
        gradientsReady = new long[settings.layers];
    }

    void beginStep(int number, double length) {
        step = number;
        stepStart = now;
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
        now += DATA_LOADING + settings.slowInput.getOrDefault(log.rank, 0L);
        if (settings.compute) {
            log.add(LOADER, stepStart, now, -1);
        }
        taskStart = now;
    }

    /** Computes one layer of a pass. */
    void layer(boolean forward, int microBatch, int layer) {
        now += blocksUntilSpike-- == 0 ? spike : 0;
        passStart = layer == 0 ? now + LAUNCH_GAP : passStart;
        long start = now + LAUNCH_GAP;
        int depth = forward ? layer : settings.layers - 1 - layer;
        int sequence =
                ((step * settings.microBatches + microBatch) * settings.layers + depth) * settings.kernelsPerBlock;
        block(
                forward ? FORWARD_KERNEL : BACKWARD_KERNEL,
                forward ? FORWARD : 2 * FORWARD,
                forward ? LINEAR : AUTOGRAD,
                sequence);
        if (settings.framework == Cluster.Framework.MEGATRON) {
            log.add(LAYER, start, now, -1);
        }
        if (layer == settings.layers - 1 && settings.framework != null) {
            markPass(settings.framework, forward);
            log.passes.add(new Simulation.Pass(forward, log.clock + passStart, log.clock + now));
        }
    }

    void endStep() {
        if (!settings.task.isEmpty()) {
            range(settings.task, taskStart, now);
        }
        block(OPTIMIZER_KERNEL, FORWARD / 2, null, 0);
        log.add(STEP, stepStart, now, step);
    }

    /** Records the host's side of a call that is about to start. */
    void issue(Activity call) {
        if (settings.framework != null && requireNonNull(call.group()).role().equals("pp")) {
            log.add(call.name().equals("receive") ? RECEIVE : SEND, now + 1_000, now + 2_000, -1);
        }
    }

    /** Returns when a call that ends at a moment is seen to end here. */
    long observed(long end) {
        return end + random.nextInt(1_500);
    }

    private void block(Activity kernel, long usual, @Nullable Activity operator, int sequence) {
        long each = (long) (usual * factor * Math.max(0.1, 1 + settings.noise * random.nextGaussian()))
                / settings.kernelsPerBlock;
        now += LAUNCH_GAP;
        for (int part = 0; part < settings.kernelsPerBlock; part++) {
            if (settings.compute) {
                log.add(kernel, now, now + each, -1);
            }
            if (settings.framework != null && operator != null) {
                log.add(operator, now, now + each, sequence + part);
            }
            now += each;
        }
    }

    private void markPass(Cluster.Framework framework, boolean forward) {
        if (framework == Cluster.Framework.FSDP2) {
            if (forward) {
                range("FSDP::root_pre_forward", passStart, passStart + 1_000);
            }
            range(forward ? "FSDP::post_forward" : "FSDP::root_post_backward_callback", now - 1_000, now);
        } else if (forward && framework != Cluster.Framework.UNMARKED) {
            range(
                    switch (framework) {
                        case DDP -> "DistributedDataParallel.forward";
                        case FSDP -> "FullyShardedDataParallel.forward";
                        default -> "TransformerBlock";
                    },
                    passStart,
                    now);
        }
    }

    private void range(String name, long start, long end) {
        log.add(Activity.of(Activity.Sort.RANGE, name), start, end, -1);
    }
}
