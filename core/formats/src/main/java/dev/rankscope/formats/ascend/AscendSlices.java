package dev.rankscope.formats.ascend;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.formats.chrome.TraceEvent;

/** Ascend files annotations among the operators, which only their names and sequence numbers tell apart. */
final class AscendSlices {
    private static final ImmutableList<String> OPERATOR_PREFIXES =
            ImmutableList.of("aten::", "autograd::", "npu::", "c10d::");

    private AscendSlices() {}

    static void record(RankRecorder recorder, String name, long thread, long start, long end, long sequence) {
        if (sequence >= 0 || isOperator(name)) {
            recorder.operator(name, thread, start, end, sequence);
        } else if (!name.startsWith(TraceEvent.STEP)) {
            recorder.range(name, thread, start, end);
        }
    }

    private static boolean isOperator(String name) {
        for (String prefix : OPERATOR_PREFIXES) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
