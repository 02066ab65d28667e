package dev.rankscope.core.internal;

import dev.rankscope.core.data.CallKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells from a name whether an event communicates, for all formats. Time in such an event is mostly waiting. */
public final class CommunicationNames {
    private static final Pattern NCCL = Pattern.compile("(?:void )?(?:\\w+::)?(?:nccl|rccl|msccl)\\w*?[kK]ernel");

    /** The kernels of other libraries that wait for peers. They are sought anywhere in a name, which may be mangled. */
    private static final Pattern OTHER_LIBRARIES = Pattern.compile(String.join(
            "|",
            // DeepEP
            "(?:deep_ep|dpsk.{1,2}ep)[\\w:]{0,60}?(?:dispatch|combine|notify|barrier|_impl)",
            // vLLM and SGLang
            "cross_device_reduce_|quickreduce.{0,4}allreduce|all_reduce_(?:one|two)_shot|allreduce_LL_",
            // FlashInfer and TensorRT-LLM
            "allreduce_fusion_kernel|(?i:(?:one|two)shotAllReduce)|one_shot_\\w*all_reduce_norm|rmsNormLamport",
            "moeAllToAllKernel|moeA2A(?:Dispatch|Combine)Kernel",
            // PyTorch's symmetric memory
            "(?:one|two)_shot_all_reduce|multimem_\\w*?all_(?:reduce|gather)|symmetric_memory.{0,4}barrier_kernel|allToAllV|exchangeSplitAndOffset",
            // NVSHMEM
            "(?:alltoall|barrier|broadcast|fcollect|rdxn|reducescatter|sync)_on_stream_kernel|nvshmemi_(?:proxy_|\\w*wait_until|signal_op_kernel)",
            // Transformer Engine
            "userbuffers_\\w*sum_inplace_gpu|kuserbuffers_(?:push|pull)",
            // oneCCL
            "(?:Allreduce|Allgatherv|Reduce_scatter)_small_kernel|(?:Allreduce|Allgather|ReduceScatter)(?:Medium|Large)|_monolithic_kernel|oneccl_(?:all|reduce|broadcast|barrier)",
            // MSCCL++
            "mscclpp.{0,4}(?:executionKernel|collective.{0,4}all(?:reduce|gather))",
            // Ascend
            "MoeDistribute(?:Dispatch|Combine)"));

    /** Compute that is named after, or launched by, a collective. Compilers name a kernel after all that they fused into it. */
    private static final Pattern LOOK_ALIKE = Pattern.compile("^triton_|at::native::|at6native|get_dispatch_layout");

    private static final Pattern TYPE =
            Pattern.compile("(?i)all_?reduce|all_?gather|reduce_?scatter|broadcast|sendrecv|all_?to_?all|barrier");
    private static final Pattern SEND_OR_RECEIVE = Pattern.compile("(?i)(?<![a-z])(?:send|recv|p2p)(?![a-z])");
    private static final Pattern FUNCTION = Pattern.compile("(\\w+)\\s*(?:[<(]|$)");
    private static final Pattern HOST_SLICE = Pattern.compile("gloo:|nccl:|_?c10d|record_param_comms|Hccl");

    /** Libraries' names show within this many characters, and template arguments can run to thousands. */
    private static final int SEARCHED_CHARS = 400;

    private CommunicationNames() {}

    /** Returns whether each run of a kernel is a communication call. */
    public static boolean isCall(String kernel) {
        return isNccl(kernel) || (OTHER_LIBRARIES.matcher(head(kernel)).find() && !isLookAlike(kernel));
    }

    /** Returns whether a kernel is NCCL's or a port's, and so runs in one of the framework's process groups. */
    public static boolean isNccl(String kernel) {
        return NCCL.matcher(head(kernel)).lookingAt();
    }

    /** Returns whether a kernel computes even where a collective launched it. */
    public static boolean isLookAlike(String kernel) {
        return LOOK_ALIKE.matcher(head(kernel)).find();
    }

    /** Returns whether a kernel does the work of a call that the profile lists apart, as HCCL's vector and AI CPU kernels do. */
    public static boolean isPartOfCall(String kernel) {
        return kernel.startsWith("hcom_")
                || kernel.startsWith("aiv_")
                || kernel.endsWith("AicpuKernel")
                || kernel.endsWith("AivKernel");
    }

    /** Returns the operation that a communication kernel's name suggests, or else its function's name. It is the last resort. */
    public static CallKind kindOf(String kernel) {
        Matcher type = TYPE.matcher(head(kernel));
        if (type.find()) {
            return CallKind.of(type.group());
        } else if (isNccl(kernel)) {
            return kernel.contains("_Reduce") ? CallKind.of("reduce") : CallKind.UNKNOWN;
        }
        if (SEND_OR_RECEIVE.matcher(head(kernel)).find()) {
            return CallKind.of("batchSendRecv");
        }
        Matcher function = FUNCTION.matcher(head(kernel));
        return kernel.contains("cross_device_reduce")
                ? CallKind.of("allReduce")
                : function.find() ? CallKind.of(function.group(1)) : CallKind.UNKNOWN;
    }

    /** Returns whether a host slice issues or awaits communication. */
    public static boolean isHostSlice(String name) {
        return HOST_SLICE.matcher(name).lookingAt();
    }

    private static String head(String kernel) {
        return kernel.substring(0, Math.min(kernel.length(), SEARCHED_CHARS));
    }
}
