package dev.rankscope.microbatch;

/** Whose slices mark the passes. */
public enum Backend {
    /** PyTorch's GPipe and interleaved schedules, whose ranges name each pass. */
    PIPELINE,
    /** {@code fully_shard}. */
    FSDP2,
    /** {@code FullyShardedDataParallel}. */
    FSDP,
    /** {@code TransformerBlock} and {@code TransformerLayer} marks, or those of a configuration file. */
    MEGATRON,
    /** {@code DistributedDataParallel}. */
    DDP,
    /** No marker, as in 1F1B: operators, tied to their backward by sequence number. */
    AUTOGRAD,
    /** Ranges alone, as Nsight Systems has them: {@code forward} and {@code backward}, or Megatron-LM's sends. */
    RANGES
}
