package dev.rankscope.core.internal;

import com.google.common.base.Ascii;
import dev.rankscope.core.data.CallKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells from a name whether an event communicates, for all formats. Time in such an event is mostly waiting. */
public final class CommunicationNames {
    private static final Pattern KERNEL = Pattern.compile("(?:void )?(?:\\w+::)?(?:nccl|rccl|msccl)\\w*?[kK]ernel");
    private static final Pattern TYPE =
            Pattern.compile("AllReduce|AllGather|ReduceScatter|Broadcast|SendRecv|AllToAll|Reduce");
    private static final Pattern HOST_SLICE = Pattern.compile("gloo:|nccl:|_?c10d|record_param_comms|Hccl");

    private CommunicationNames() {}

    /** Returns whether each run of a kernel is a communication call. */
    public static boolean isCall(String kernel) {
        return KERNEL.matcher(kernel).lookingAt();
    }

    /** Returns whether a kernel does the work of a call that the profile lists apart, as HCCL's vector and AI CPU kernels do. */
    public static boolean isPartOfCall(String kernel) {
        return kernel.startsWith("hcom_") || kernel.startsWith("aiv_") || kernel.endsWith("AicpuKernel");
    }

    /** Returns the operation that a communication kernel's name suggests. It is a poor guide, and the last resort. */
    public static CallKind kindOf(String kernel) {
        Matcher found = TYPE.matcher(kernel);
        return found.find() ? CallKind.of(Ascii.toLowerCase(found.group())) : CallKind.UNKNOWN;
    }

    /** Returns whether a host slice issues or awaits communication. */
    public static boolean isHostSlice(String name) {
        return HOST_SLICE.matcher(name).lookingAt();
    }
}
