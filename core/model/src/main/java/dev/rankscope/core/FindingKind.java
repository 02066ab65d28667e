package dev.rankscope.core;

import com.google.common.base.Ascii;

/**
 * The kinds of finding that Rankscope's analyses report. An analysis of your own declares its kinds with {@link
 * Result.Builder#kinds}.
 */
public enum FindingKind {
    /** A rank is slower than its peers, for good or again and again. */
    SLOW_RANK,
    /** Most ranks of one machine are slow. */
    SLOW_HOST,
    /** Ranks paused once. */
    STALL,
    /** Transfers take longer than between comparable ranks. */
    SLOW_LINK,
    /** The captured ranks wait for one that was not captured. */
    ABSENT_RANK,
    /** A pipeline stage has more work than the others. */
    STAGE_IMBALANCE,
    /** Work or input time is uneven, and the slowest rank changes. */
    DATA_IMBALANCE,
    /** An all-to-all brings some ranks more tokens than others. */
    EXPERT_IMBALANCE,
    /** Ranks lose time waiting for each other, and no other finding explains it. */
    UNEXPLAINED_WAIT,
    /** A typical rank is slower than in a baseline run. */
    REGRESSION,
    /** The devices wait for their hosts to launch work. */
    HOST_BOUND,
    /** The devices wait for data loaders. */
    INPUT_BOUND,
    /** The devices spend much time in communication that no compute hides. */
    COMMUNICATION_BOUND,
    /** The devices spend much time in copies that nothing hides. */
    COPY_BOUND,
    /** The devices run dry because their hosts wait for them. */
    SYNC_BOUND,
    /** A rank's passes take longer than its peers'. */
    SLOW_PASSES,
    /** Micro-batches differ in length. */
    UNEVEN_MICRO_BATCHES,
    /** Most ranks finish a rollout long before the last. */
    ROLLOUT_TAIL,
    /** A binding plan had to give something up. */
    TOO_FEW_CORES,
    /** No thread of a job is bound, so each may run on any CPU. It stands for all the faults that follow from that. */
    UNBOUND,
    /** Another thread may run on the main thread's core. */
    MAIN_CORE_SHARED,
    /** A thread may run away from its device's NUMA node. */
    REMOTE_NODE,
    /** Ascend's queue thread has no cores of its own. */
    SQ_TASK_UNBOUND,
    /** Ascend's queue thread shares its cores. */
    SQ_TASK_CROWDED,
    /** Data loading may run on the cores that dispatch work. */
    DATALOADER_NOT_ISOLATED,
    /** A whole process is confined to one CPU. */
    SINGLE_CPU,
    /** Two ranks may run on one core. */
    OVERLAPPING_RANKS;

    private final String id = Ascii.toLowerCase(name()).replace('_', '-');

    /** Returns the stable name that {@link Finding#kind} and the JSON have, such as {@code slow-rank}. */
    @Override
    public String toString() {
        return id;
    }
}
