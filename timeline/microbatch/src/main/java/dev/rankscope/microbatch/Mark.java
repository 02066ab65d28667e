package dev.rankscope.microbatch;

import com.google.common.collect.ImmutableList;
import java.util.regex.Pattern;

/** What a slice's name means for segmenting. */
enum Mark {
    FSDP_FORWARD,
    DDP_FORWARD,
    FSDP2_BEGIN,
    FSDP2_INNER_END,
    FSDP2_END,
    AUTOGRAD,
    HAND_OVER,
    BLOCK,
    LAYER,
    PIPELINE_FORWARD,
    PIPELINE_BACKWARD,
    EXCHANGE,
    OTHER;

    /** The starts of the names below. */
    static final ImmutableList<String> PREFIXES = ImmutableList.of(
            "FullyShardedDataParallel.forward",
            "DistributedDataParallel.forward",
            "FSDP::root_p",
            "FSDP::post_forward",
            "autograd::engine",
            "Enqueue@record_event",
            "Transformer",
            "Forward ",
            "Backward ",
            "PP:",
            "c10d::send",
            "c10d::recv_");

    private static final Pattern FORWARD_RANGE = Pattern.compile("Forward \\d+|PP:\\d+F\\d+");
    private static final Pattern BACKWARD_RANGE = Pattern.compile("Backward \\d+|PP:\\d+[BI]\\d+");

    static Mark of(String name) {
        return switch (name) {
            case "FullyShardedDataParallel.forward" -> FSDP_FORWARD;
            case "DistributedDataParallel.forward" -> DDP_FORWARD;
            case "FSDP::root_pre_forward" -> FSDP2_BEGIN;
            case "FSDP::post_forward" -> FSDP2_END;
            case "Enqueue@record_event", "FSDP::root_post_backward_callback" -> HAND_OVER;
            case "TransformerBlock" -> BLOCK;
            case "TransformerLayer" -> LAYER;
            case "c10d::send", "c10d::recv_" -> EXCHANGE;
            default ->
                name.startsWith("autograd::engine")
                        ? AUTOGRAD
                        : name.startsWith("FSDP::post_forward")
                                ? FSDP2_INNER_END
                                : FORWARD_RANGE.matcher(name).matches()
                                        ? PIPELINE_FORWARD
                                        : BACKWARD_RANGE.matcher(name).matches() ? PIPELINE_BACKWARD : OTHER;
        };
    }
}
