package dev.rankscope.microbatch;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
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
    PIPELINE_WEIGHT,
    PIPELINE_BOTH,
    EXCHANGE,
    NAMED_FORWARD,
    NAMED_BACKWARD,
    SEND_FORWARD,
    SEND_BACKWARD,
    OTHER_TRANSFER,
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
            "Forward",
            "Backward",
            "forward",
            "backward",
            "megatron.core.pipeline_parallel.",
            "PP:",
            "c10d::send",
            "c10d::recv_");

    private static final ImmutableMap<Mark, Pattern> RANGES = ImmutableMap.of(
            PIPELINE_FORWARD,
            Pattern.compile("Forward \\d+|PP:\\d+F\\d+"),
            PIPELINE_BACKWARD,
            Pattern.compile("Backward \\d+|PP:\\d+[BI]\\d+"),
            PIPELINE_WEIGHT,
            Pattern.compile("PP:\\d+W\\d+"),
            PIPELINE_BOTH,
            Pattern.compile("PP:\\(.*\\)OVERLAP_F_B"),
            NAMED_FORWARD,
            Pattern.compile("(?i)(?:megatron[\\w.]*\\.)?forward(?:[ _](?:pass|step))?"),
            NAMED_BACKWARD,
            Pattern.compile("(?i)(?:megatron[\\w.]*\\.)?backward(?:[ _](?:pass|step))?"),
            SEND_FORWARD,
            Pattern.compile(".*p2p_communication\\.(?:\\w+\\.)?send_forward(?:_recv_backward)?"),
            SEND_BACKWARD,
            Pattern.compile(".*p2p_communication\\.(?:\\w+\\.)?send_backward(?:_recv_forward)?"),
            OTHER_TRANSFER,
            Pattern.compile(".*p2p_communication\\.(?:\\w+\\.)?(?:send|recv)_\\w+"));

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
                                : RANGES.entrySet().stream()
                                        .filter(range ->
                                                range.getValue().matcher(name).matches())
                                        .map(Map.Entry::getKey)
                                        .findFirst()
                                        .orElse(OTHER);
        };
    }
}
