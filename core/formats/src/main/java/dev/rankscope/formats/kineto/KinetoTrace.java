package dev.rankscope.formats.kineto;

import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.TraceEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorts the events of one Kineto trace into a rank's data. */
final class KinetoTrace {

    private final Needs needs;
    private final RankRecorder recorder;
    private final KinetoGroups groups = new KinetoGroups();
    private final Messages messages = new Messages(groups);
    private final GlooCalls gloo = new GlooCalls();
    private final Map<String, Boolean> communicates = new HashMap<>();

    private Tree distributed = new Tree(null);
    private boolean isTrace;
    private boolean hasHeader;
    private boolean hasDevice;
    private boolean launches;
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
            case "deviceProperties" ->
                value.items().stream()
                        .findFirst()
                        .ifPresent(device ->
                                recorder.deviceModel(device.get("name").text()));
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
            case "cuda_runtime", "cuda_driver", "Runtime", "xpu_runtime", "mtia_runtime", "privateuse1_runtime" -> {
                launches |= event.correlation >= 0;
                recorder.runtimeCall(event.name, event.thread, event.correlation, event.start, event.end());
            }
            case "kernel", "Kernel", "mtia_ccp_events" -> device(event, true);
            case "gpu_memcpy", "Memcpy", "gpu_memset", "Memset" -> device(event, false);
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

        } else if (name.startsWith("gloo:")) {
            if (calls) {
                gloo.slice(event, messages.ofRange(event));
            }
            // Sends and receives stay open across the caller's later operators, so they would swallow those.
            if (!GlooCalls.isPointToPoint(name)) {
                recorder.communicationOperator(name, event.thread, event.start, event.end());
            }
        } else if (name.startsWith("nccl:") || name.equals("record_param_comms")) {
            launches |= name.startsWith("nccl:");
            CallKind kind = !calls
                    ? CallKind.UNKNOWN
                    : name.startsWith("nccl:") ? messages.ofRange(event) : messages.ofArguments(event);
            if (!kind.type().equals("wait")
                    && !kind.type().equals("init")
                    && event.argument("Group size").integer(0) != 1) {
                recorder.describeCalls(kind, Messages.sequence(event), event.thread, event.start, event.end());
            }
            recorder.communicationOperator(name, event.thread, event.start, event.end());
        } else if (name.startsWith("c10d") || name.startsWith("_c10d")) {
            if (calls) {
                gloo.arrival(event);
            }
            recorder.communicationOperator(name, event.thread, event.start, event.end());
        } else if (operator && (name.contains("::") || event.category.equals("cpu_op"))) {
            recorder.operator(name, event.thread, event.start, event.end(), event.autogradSequence);
            recorder.workload(event.start, event.elements);
        } else {
            recorder.range(name, event.thread, event.start, event.end());
        }
    }

    private void device(TraceEvent event, boolean kernel) {
        hasDevice = true;
        Track stream = new Track.DeviceStream(event.process, event.thread);
        if (event.start == 0 && event.duration == 0) {
            timeless++;
        } else if (!kernel) {
            recorder.copy(event.name, stream, event.launch(), event.start, event.end());
        } else if (communicates.computeIfAbsent(event.name, CommunicationNames::isCall)
                || (!event.argument("Collective name").text().isEmpty()
                        && !CommunicationNames.isLookAlike(event.name))) {
            recorder.communicationKernel(
                    event.name,
                    messages.ofArguments(event),
                    Messages.sequence(event),
                    stream,
                    event.launch(),
                    event.start,
                    event.end());
        } else {
            recorder.kernel(event.name, stream, event.launch(), event.start, event.end());
        }
    }

    /** Returns the rank; {@code namedRank} is the one in the file's name, or -1. */
    RankData finish(int namedRank, boolean oneOfSeveral, List<String> damage) {
        int rank = distributed.get("rank").integer(-1);
        damage.forEach(recorder::warn);
        if (rank < 0 && namedRank >= 0) {
            rank = namedRank;
            recorder.warn("states no rank; rank " + rank + " is taken from its name.");
        }
        if (oneOfSeveral) {
            recorder.merged();
        }
        return build(rank, false);
    }

    /** Returns a rank of a merged trace, whose header is that of another rank; {@code rank} may be -1. */
    RankData finishAs(int rank, List<String> damage) {
        damage.forEach(recorder.merged()::warn);
        return build(rank, true);
    }

    private RankData build(int rank, boolean sharedHeader) {
        if (timeless > 0) {
            recorder.warn("set aside " + Text.count(timeless, "kernel") + " with zero start and duration.");
        }
        recorder.rank(rank).worldSize(distributed.get("world_size").integer(0));
        groups.declare(distributed.get("pg_config"), members -> !sharedHeader || members.contains(rank), recorder);
        if (!hasDevice && !launches) {
            recorder.computesOnCpu();
        } else if (!hasDevice) {
            recorder.warn("has no kernels, so its device work and NCCL calls are unknown. Record CUDA activity too.");
        }

        gloo.record(recorder, groups);
        return recorder.build();
    }
}
