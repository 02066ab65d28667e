package dev.rankscope.formats;

import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Tree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Sorts the events of one Kineto trace into a rank's data. */
final class KinetoTrace {
    private static final Pattern COMMUNICATION_KERNEL =
            Pattern.compile("(?:void )?(?:\\w+::)?(?:nccl|rccl|msccl)\\w*?[kK]ernel");

    private final Needs needs;
    private final RankRecorder recorder;
    private final KinetoGroups groups = new KinetoGroups();
    private final NcclCalls nccl = new NcclCalls();
    private final GlooCalls gloo = new GlooCalls();
    private final DeviceWork work = new DeviceWork();
    private final Map<String, Boolean> communicates = new HashMap<>();
    private final Set<Long> stepProcesses = new HashSet<>();
    private Tree distributed = new Tree(null);
    private boolean isTrace;
    private boolean hasHeader;
    private boolean hasDevice;
    private long timeless;

    KinetoTrace(String source, Needs needs) {
        this.needs = needs;
        recorder = new RankRecorder(source, needs);
    }

    boolean isTrace() {
        return isTrace;
    }

    /** Returns whether nothing has been heard, so that this can serve for the next document. */
    boolean isBlank() {
        return !isTrace && !hasHeader;
    }

    void header(String key, Tree value) {
        hasHeader = true;
        switch (key) {
            case "distributedInfo" -> distributed = value;
            case "baseTimeNanoseconds" -> recorder.timeOrigin(value.number(0));
            case "host_name" -> recorder.host(value.text(), value.text());
            default -> {}
        }
    }

    void event(TraceEvent event) {
        if (event.phase != 'X') {
            return;
        }
        switch (event.category) {
            case "cpu_op", "Operator" -> host(event, true);
            case "user_annotation" -> host(event, false);
            case "cuda_runtime", "cuda_driver", "Runtime" -> {
                if (needs.has(Needs.Part.CALLS) || needs.has(Needs.Part.COMPUTE)) {
                    work.launch(event.correlation, event.thread, event.start);
                }
            }
            case "kernel", "Kernel", "gpu_memcpy", "Memcpy", "gpu_memset", "Memset" -> device(event);
            case "python_function" -> {
                if (Compute.isGarbageCollection(event.name)) {
                    recorder.range(event.name, event.thread, event.start, event.end());
                }
            }
            default -> {
                return;
            }
        }
        isTrace = true;
    }

    private void host(TraceEvent event, boolean operator) {
        String name = event.name;
        boolean calls = needs.has(Needs.Part.CALLS);
        int step = TraceEvent.stepNumber(name);
        if (step >= 0) {
            recorder.step(step, event.start, event.end());
            stepProcesses.add(event.process);
        } else if (name.startsWith("gloo:")) {
            if (calls) {
                gloo.slice(event);
            }
            // Sends and receives stay open across the caller's later operators, so they would swallow those.
            if (!GlooCalls.isPointToPoint(name)) {
                recorder.communicationOperator(name, event.thread, event.start, event.end());
            }
        } else if (name.startsWith("nccl:") || name.equals("record_param_comms")) {
            if (calls) {
                nccl.hostSlice(event, groups);
            }
            recorder.communicationOperator(name, event.thread, event.start, event.end());
        } else if (name.startsWith("c10d") || name.startsWith("_c10d")) {
            if (calls) {
                gloo.arrival(event);
            }
            recorder.communicationOperator(name, event.thread, event.start, event.end());
        } else if (operator && (name.contains("::") || event.category.equals("cpu_op"))) {
            recorder.operator(name, event.thread, event.start, event.end(), event.autogradSequence);
        } else {
            recorder.range(name, event.thread, event.start, event.end());
        }
    }

    private void device(TraceEvent event) {
        hasDevice = true;
        if (event.start == 0 && event.duration == 0) {
            timeless++;
        } else if (communicates.computeIfAbsent(
                event.name, name -> COMMUNICATION_KERNEL.matcher(name).lookingAt())) {
            if (needs.has(Needs.Part.CALLS)) {
                nccl.kernel(event, groups);
            }
        } else if (needs.has(Needs.Part.COMPUTE)) {
            work.kernel(event.name, event.correlation, event.start, event.end());
        }
    }

    /** Returns the rank; {@code namedRank} is the one in the file's name, or -1. */
    RankData finish(int namedRank, List<String> damage) {
        if (stepProcesses.size() > 1) {
            throw new InputException(recorder.build().origin().source() + " mixes the events of " + stepProcesses.size()
                    + " processes. Give each rank a file of its own.");
        }
        damage.forEach(recorder::warn);
        int rank = distributed.get("rank").integer(-1);
        if (rank < 0 && namedRank >= 0) {
            rank = namedRank;
            recorder.warn("states no rank; rank " + rank + " is taken from its name.");
        }
        if (timeless > 0) {
            recorder.warn("set aside " + Text.count(timeless, "kernel") + " with zero start and duration.");
        }
        recorder.rank(rank).worldSize(distributed.get("world_size").integer(0));
        groups.declare(distributed.get("pg_config"), recorder);
        if (!hasDevice && !work.hasLaunches() && !nccl.hasHostCalls()) {
            recorder.computesOnCpu();
        } else if (!hasDevice) {
            recorder.warn("has no kernels, so its device work and NCCL calls are unknown. Record CUDA activity too.");
        }
        work.record(recorder);
        nccl.record(recorder, groups, work);
        gloo.record(recorder, groups);
        return recorder.build();
    }
}
