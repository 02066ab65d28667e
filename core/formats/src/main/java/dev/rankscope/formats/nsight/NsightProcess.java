package dev.rankscope.formats.nsight;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.LongLongHashMap;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProcessFacts;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Text;
import dev.rankscope.formats.chrome.TraceEvent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One process of an export, which is one rank. */
final class NsightProcess {
    private static final Pattern FIRST_SHAPE = Pattern.compile(", sizes = \\[\\[([\\d, ]{1,200})]");
    private static final ImmutableList<String> ADDITIONS =
            ImmutableList.of("seq = ", "op_id = ", "sizes = ", "stashed seq = ");

    final long id;
    final boolean wanted;
    final RankRecorder recorder;
    /** The number of its machine in the job, or -1. */
    int machine = -1;

    final StepRanges steps = new StepRanges();
    private final NcclRanges nccl = new NcclRanges();

    /** The kernels and copies of each stream, by its device in the high half and its id in the low. */
    private final LongLongHashMap work = new LongLongHashMap();

    private final Map<String, Sort> sorts = new HashMap<>();
    private int graphs;

    private enum Sort {
        NCCL,
        COMMUNICATION,
        OPERATOR,
        OTHER
    }

    NsightProcess(Path file, long id, Needs needs, Reading reading) {
        String label = " (process " + NsightExport.lowBits(id) + ")";
        this.id = id;
        wanted = reading.wants(label);
        recorder = new RankRecorder(file + label, needs);
    }

    Track stream(long deviceAndStream) {
        work.addTo(deviceAndStream, 1);
        return new Track.DeviceStream(deviceAndStream >> Integer.SIZE, Integer.toUnsignedLong((int) deviceAndStream));
    }

    /** Returns the device of its busiest stream, or -1. */
    int device() {
        return Arrays.stream(work.keys().toArray())
                .sorted()
                .boxed()
                .max(Comparator.comparingLong(work::get))
                .map(stream -> (int) (stream >> Integer.SIZE))
                .orElse(-1);
    }

    void graph(Track stream, Launch launch, long start, long end) {
        graphs++;
        recorder.graph(stream, launch, start, end);
    }

    /** PyTorch writes its operators as ranges, with their numbers and shapes behind the name. */
    void range(String text, Payloads.Payload payload, long thread, long start, long end) {
        int cut = text.indexOf(", ");
        while (cut >= 0 && !isAddition(text, cut + 2)) {
            cut = text.indexOf(", ", cut + 1);
        }
        String name = cut < 0 ? text : text.substring(0, cut);
        long sequence = cut >= 0 && text.startsWith(", seq = ", cut) ? numberAt(text, cut + ", seq = ".length()) : -1;
        Sort sort = sorts.computeIfAbsent(name, NsightProcess::sortOf);
        if (sort == Sort.NCCL) {
            nccl.add(name, payload, thread, start, end);
            recorder.atLeast(payload.members()).communicationOperator(name, thread, start, end);
        } else if (sort == Sort.COMMUNICATION) {
            recorder.communicationOperator(name, thread, start, end);
        } else if (sequence >= 0 || sort == Sort.OPERATOR) {
            recorder.operator(name, thread, start, end, sequence);
            if (cut >= 0 && TraceEvent.SIZED_OPERATORS.contains(name)) {
                recorder.workload(start, elements(text));
            }
        } else if (!steps.offer(name, thread, start, end)) {
            recorder.range(name, thread, start, end);
        }
    }

    private static Sort sortOf(String name) {
        return name.startsWith("nccl")
                ? Sort.NCCL
                : CommunicationNames.isHostSlice(name)
                        ? Sort.COMMUNICATION
                        : Stream.of("aten::", "autograd::", "torch::autograd::").anyMatch(name::startsWith)
                                ? Sort.OPERATOR
                                : Sort.OTHER;
    }

    private static boolean isAddition(String text, int at) {
        for (String addition : ADDITIONS) {
            if (text.startsWith(addition, at)) {
                return true;
            }
        }
        return false;
    }

    private static long numberAt(String text, int from) {
        int comma = text.indexOf(',', from);
        return requireNonNullElse(Longs.tryParse(text.substring(from, comma < 0 ? text.length() : comma)), -1L);
    }

    private static long elements(String text) {
        Matcher shape = FIRST_SHAPE.matcher(text);
        return !shape.find()
                ? 0
                : Splitter.on(',')
                        .trimResults()
                        .splitToStream(shape.group(1))
                        .mapToLong(size -> requireNonNullElse(Longs.tryParse(size), 0L))
                        .reduce(1, LongMath::saturatedMultiply);
    }

    RankData finish() {
        recorder.process(new ProcessFacts(id, machine, steps.record(recorder)));
        nccl.describe(recorder);
        if (graphs > 0) {
            recorder.warn(
                    "has " + Text.count(graphs, "replay")
                            + " of a CUDA graph whose kernels are hidden. They count as compute, with any collectives in them. Record with --cuda-graph-trace=node.");
        }
        return recorder.device(device()).build();
    }
}
