package dev.rankscope.collectives.measure;

/**
 * Every threshold of the diagnosis. Each comment gives the unit, the reason, and the source of the value:
 *
 * <ul>
 *   <li><em>Principle</em>: it follows from statistics or from how jobs work.
 *   <li><em>Judgement</em>: it says what is worth reporting, and was not fitted.
 *   <li><em>Tuned</em>: it was fitted on the testkit's simulator and on CPU recordings, and may need refitting on real clusters.
 * </ul>
 */
public final class Thresholds {

    // Step times and peers

    /** Share of a step. A rank that mostly waits is measured against at least this, so that trifles do not count. Judgement. */
    public static final double LEAST_OWN_SHARE = 0.1;

    /** Share of calls in a step. Ranks that differ by more have other duties, and are no peers. Judgement. */
    public static final double CALL_COUNT_TOLERANCE = 1.0 / 3;

    /** Calls. A collective needs this many to bound two stand-ins for steps. Principle. */
    public static final int FEWEST_RECURRENCES = 3;

    /** Share by which the gaps between collectives may differ from one repeat of the work to the next. Tuned. */
    public static final double PERIOD_MISFIT = 0.3;

    /** Share of the names whose counts must be a multiple of the repeats; the rest may be set-up. Judgement. */
    public static final double REPEATING_NAMES = 0.9;

    /** Calls that may fall on either side of the two ends of a stand-in: a prefetch and a receive at each. Judgement. */
    public static final int CALLS_AT_BOUNDARY = 4;

    /** Steps. What lies before the first step or after the last is the edge of a capture up to this length. Judgement. */
    public static final double CAPTURE_EDGE = 1.5;

    /** Nanoseconds. An idle device starts a kernel within tens of microseconds, so one that takes this long has a backlog. Judgement. */
    public static final long BACKLOG_LEAD = 500_000;

    /** Share of a step by which the first must exceed the others to be a warm-up. Judgement. */
    public static final double WARM_UP = 0.25;

    /** Share by which kernel counts may differ and still show that no kernels were lost. Judgement. */
    public static final double SAME_KERNEL_COUNT = 0.01;

    /** Ranks. The median of this many normal peers outvotes two odd ones. Judgement. */
    public static final int NORMAL_PEERS = 5;

    // Comparing peers

    /** Chance of blaming an innocent rank in a whole job, shared among its ranks (Bonferroni). A fifth of the 1% that is promised. Principle. */
    public static final double FALSE_ALARM = 0.002;

    /** Share of own time. Two or three steps say too little for a t-test, but steady noise is never this large. Tuned. */
    public static final double OBVIOUS_SLOWDOWN = 0.25;

    /** Standard errors that an obvious slowdown must still exceed. Tuned. */
    public static final double OBVIOUS_SIGMAS = 6;

    /** Share of peers cut at each end for a step's centre, which is their interquartile mean. Principle. */
    public static final double PEER_TRIM = 0.25;

    /** Share of steps cut at each end for a rank's usual level, so that one odd step in seven has no say. Tuned. */
    public static final double STEP_TRIM = 0.15;

    /** Steps from which a rank's distances from its own median give a second estimate of noise. Tuned. */
    public static final int STEPS_FOR_SPREAD = 8;

    /** Deviations at which changes are clipped, and beyond twice which they are spikes and no noise. Principle. */
    public static final double CLIP_SIGMAS = 3;

    /** Quantile of the peers that stands for a normal one. It tolerates three quarters of them being slow. Principle. */
    public static final double REFERENCE_QUANTILE = 0.25;

    /** Standard errors above the reference within which a peer is still normal. Tuned. */
    public static final double NORMAL_SIGMAS = 2.5;

    /** Share of own time above the reference within which a peer is normal whatever the noise: half the default slowdown. Judgement. */
    public static final double NORMAL_SHARE = 0.015;

    /** Peers from which the spread among healthy devices can be measured. Judgement. */
    public static final int CROWD = 16;

    /** Share of the threshold that the median step must reach, so that a few bad steps make no lasting slowdown. Tuned. */
    public static final double LASTING_MEDIAN = 0.75;

    /** Factor by which the steady peers' own changes must be smaller than all changes for them to give the noise. Tuned. */
    public static final double STEADY_PEERS = 3;

    /** Standard errors above the threshold at which a slowdown shows in all but about one run in a thousand. Principle. */
    public static final double POWER_SIGMAS = 3;

    /** Factor on the slowdown that is promised to show, for rounding and since a slow rank moves the reference. Judgement. */
    public static final double GUARANTEE_MARGIN = 1.1;

    /** Share by which a kernel may slow down beside a call, which takes some of the device's processors. Judgement. */
    public static final double CONTENTION = 0.25;

    /** Share of compute that must run beside calls for that to matter. Judgement. */
    public static final double CONTENDING_SHARE = 0.02;

    /** Factor on the promised slowdown where it does, since up to two fifths of a slowdown are then hidden. Judgement. */
    public static final double CONTENTION_MARGIN = 1.7;

    // One step

    /** Standard errors that suffice in one step, where few peers make Student's value useless. Tuned. */
    public static final double ONE_STEP_SIGMAS = 4;

    /** Peers from which their spread in one step is a usable measure of noise. Judgement. */
    public static final int ONE_STEP_PEERS = 6;

    /** Share of a device's time that counts in one step with fewer peers than that, and in too few steps for a t-test. Judgement. */
    public static final double ONE_STEP_FEW_PEERS = 0.1;

    /** Share of own time that a device must idle more to count in one step. Judgement. */
    public static final double ONE_STEP_IDLE = 0.05;

    /** Share of own time that counts in one step without kernels, since hosts are noisy. Tuned. */
    public static final double ONE_STEP_ON_HOST = 0.2;

    // Waiting outside known calls

    /** Share of a step from which an idle stretch may be a wait. Judgement. */
    public static final double HIDDEN_GAP = 0.01;

    /** Share of such a stretch within which ranks resume together. Judgement. */
    public static final double TOGETHER = 0.03;

    /** Factor by which their falling idle must be further apart than their resuming. Judgement. */
    public static final double APART_OVER_TOGETHER = 10;

    /** Ranks. Two resume together by chance too often. Judgement. */
    public static final int FEWEST_AT_BARRIER = 3;

    /** Nanoseconds within which the members of a collective end it. Judgement. */
    public static final double ENDS_TOGETHER = 100_000;

    /** Factor by which a waiting kernel's starts must scatter more than its ends. Compute gives 1 or less. Judgement. */
    public static final double STARTS_OVER_ENDS = 5;

    /** Quantile of the distances that measures that scatter. Judgement. */
    public static final double SCATTER_QUANTILE = 0.75;

    /** Share of its runs in which a send or receive meets one neighbour, of the two that a stage has. Principle. */
    public static final double PAIRED_RUNS = 0.4;

    /** Share of the probed ranks that must find a partner in such a kernel. Judgement. */
    public static final double AGREEING_PROBES = 0.75;

    // Work that varies

    /** Share by which an amount of work must differ from the usual to say how time grows with it. Judgement. */
    public static final double TELLING_AMOUNT = 0.04;

    /** Share of a change in size that time must follow for the size to be a measure of work. Judgement. */
    public static final double LEAST_ELASTICITY = 0.1;

    /** Elasticity from which time grows notably faster than sizes do. Judgement. */
    public static final double STEEP_WORK = 1.3;

    /** Share of its usual time that a stretch takes even without any tokens. Judgement. */
    public static final double LEAST_EFFORT = 0.05;

    /** Share of the busiest rank's extra work from which a rank is named with it. Judgement. */
    public static final double HOT_EXPERT = 0.5;

    /** Share of a rank's slowdown below which a kernel is not affected by it. Judgement. */
    public static final double UNAFFECTED = 0.1;

    /** Share of kernel time that must be unaffected for a slowdown to be more work. Throttling spares only small kernels. Judgement. */
    public static final double UNAFFECTED_KERNELS = 0.3;

    /** Share of the noise within which two peers' work must move together for them to share a batch. Judgement. */
    public static final double SHARED_BATCH = 0.4;

    /** Factor on the reported variation of work where own time is only an estimate. Tuned. */
    public static final double ESTIMATE_CAUTION = 2;

    /** Share of a sort of calls that must run beside compute for it to be background. Judgement. */
    public static final double OVERLAPPED_SHARE = 0.1;

    /** Deviation of a step's work, as a share, below which it is taken for noise untested. Tuned. */
    public static final double WORK_NOISE = 0.035;

    /** Correlation of a step's odd and even blocks above which work varies as a whole. Noise gives about 0. Tuned. */
    public static final double WORK_CORRELATION = 0.75;

    /** Deviation, as a share, that counts as varying work where the blocks cannot be correlated. Tuned. */
    public static final double UNTESTABLE_WORK_NOISE = 0.08;

    /** Deviation, as a share, that is no noise whatever the correlation. Tuned. */
    public static final double CERTAIN_WORK_NOISE = 0.11;

    /** Share of the work that each half of the blocks needs for their correlation to mean anything. Tuned. */
    public static final double SMALLER_HALF = 0.15;

    /** Step-to-step changes that a correlation needs. Judgement. */
    public static final int FEWEST_CHANGES = 8;

    /** Factor on thresholds where work varies, since ranks that share a batch are no independent samples. Tuned. */
    public static final double VARYING_WORK_CAUTION = 1.6;

    /** Deviation of a step's work, as a share, from which it is reported. Judgement. */
    public static final double DATA_IMBALANCE = 0.05;

    // Slow ranks and stalls

    /** Share of own time that one step's excess must pass to be a stall. Judgement. */
    public static final double STALL_SHARE = 0.1;

    /** Deviations that it must pass too, which chance reaches once in three million steps. Principle. */
    public static final double STALL_SIGMAS = 5;

    /** Share of a step. Stalls that cost less leave a run healthy. Judgement. */
    public static final double COSTLY_STALLS = 0.05;

    /** Pauses on one rank from which they can be its own fault. Judgement. */
    public static final int RECURRING_PAUSES = 3;

    /** Steps, each slow all through, from which a rank is slow again and again. Judgement. */
    public static final int RECURRING_SLOW_STEPS = 2;

    /** Share of a step's excess that must lie outside its two worst blocks for it to be slow all through. Tuned. */
    public static final double SPREAD_EXCESS = 0.25;

    /** Share of own time that this spread part must reach. Tuned. */
    public static final double SPREAD_LEAST_SHARE = 0.04;

    /** Share by which one block's growth may differ from the step's for the step to be one pause. Tuned. */
    public static final double PAUSE_TOLERANCE = 0.3;

    /** Share by which that block must have grown. Tuned. */
    public static final double PAUSE_LEAST_GROWTH = 0.4;

    /** Share of the smallest slowdown that counts, which a recurring one must cost on average over all steps. Judgement. */
    public static final double RECURRING_COST = 0.75;

    /** Share of a stage's own time by which it must be idler than the others. First and last stages load data. Judgement. */
    public static final double IDLE_STAGE = 0.1;

    /** Share by which a stage must have slowed since the baseline, beyond the others. Two runs differ by less. Judgement. */
    public static final double STAGE_CHANGE = 0.05;

    /** Share of a rank's mean excess from which a step counts as affected. Tuned. */
    public static final double AFFECTED_STEP = 0.25;

    /** Share of an excess from which a kernel or slice is listed as having grown. Judgement. */
    public static final double NOTABLE_GROWTH = 0.02;

    /** Share of own time. A run in which a slowdown of this size would not show is not called healthy. Judgement. */
    public static final double BLIND = 0.3;

    /** Quantile over steps at which an effect must still show, so that it is there in four steps of five. Judgement. */
    public static final double MOST_STEPS = 0.2;

    // Earning the word "healthy"

    /** Share of a capture that the judged steps must cover. Judgement. */
    public static final double COVERAGE = 0.9;

    /** Share of a step that evening out all peers may save in a healthy run. Ordinary jitter costs less. Judgement. */
    public static final double UNEVEN = 0.08;

    /** Share of a step from which that saving is a finding. Below it, the verdict is "cannot tell". Judgement. */
    public static final double UNEXPLAINED = 0.15;

    /** The same without kernels, where the jitter of a busy host alone costs this much. Tuned. */
    public static final double UNEXPLAINED_ON_HOST = 0.3;

    /** Share of own time by which a few ranks may be faster than all others in a healthy run. Judgement. */
    public static final double FAST_RANK = 0.1;

    /** Share of a step from which idle devices deserve a pointer to the breakdown: about half. Judgement. */
    public static final double IDLE_DEVICES = 0.45;

    // Links and absent ranks

    /** Factor by which sibling groups' messages may differ in size. Judgement. */
    public static final double SIBLING_SIZES = 2;

    /** Factor on the transfer time of sibling groups. Topology alone makes healthy ones differ by less. Judgement. */
    public static final double SLOW_LINK = 1.4;

    /** The same for sends between two ranks, which take different paths even within a machine. Judgement. */
    public static final double SLOW_PAIR = 2;

    /** Quantile of a pair's sends that are taken for bare transfers. Judgement. */
    public static final double QUICKEST_SENDS = 0.1;

    /** Share of a step below which a slow group is not worth a finding. Judgement. */
    public static final double SLOW_LINK_LEAST_COST = 0.002;

    /** Share by which sibling groups' calls per step may differ. Judgement. */
    public static final double SIBLING_TOLERANCE = 0.25;

    /** Share of comparable links' measured bandwidth below which one is slow. Judgement. */
    public static final double MEASURED_LINK = 0.5;

    /** Quantile of those links that stands for a healthy one, since a bad port slows several. Judgement. */
    public static final double MEASURED_LINK_REFERENCE = 0.7;

    /** Links that such a comparison needs. Judgement. */
    public static final int FEWEST_MEASURED_LINKS = 4;

    /** Share of a step below which a slow measured link is not worth a finding. Judgement. */
    public static final double MEASURED_LINK_LEAST_COST = 0.01;

    /** Share of the worst link's loss from which others are named with it. Judgement. */
    public static final double MEASURED_LINK_PEERS = 0.25;

    /** Factor by which waiting for an absent member must exceed a member's ordinary waiting. Tuned. */
    public static final double ABSENT_OVER_ORDINARY = 2;

    /** Deviations by which the last of a few members usually comes late, which caps ordinary waiting. Principle. */
    public static final double ORDINARY_WAIT_SIGMAS = 1.5;

    /** Factor by which it must exceed what other findings explain, since absent ranks inherit delay too. Tuned. */
    public static final double ABSENT_OVER_EXPLAINED = 1.3;

    /** Absent members for each captured one, up to which it means something that one of them comes last. Judgement. */
    public static final double FEW_ABSENT = 0.34;

    /** Collectives that it takes to tell whether an absent member comes last. Judgement. */
    public static final int FEWEST_ARRIVALS = 12;

    /** Jitter of the shortest duration over that of arrivals, below which it is a bare transfer. Tuned. */
    public static final double STEADY_TRANSFER = 0.5;

    /** The same ratio, above which it holds a wait. Tuned. */
    public static final double UNSTEADY_TRANSFER = 0.9;

    /** Standard errors by which that wait must shrink when captured members come later. Principle. */
    public static final double ARRIVAL_SIGMAS = 2.5;

    /** Share of such a delay by which it must shrink; in theory all of it. Tuned. */
    public static final double ARRIVAL_SLOPE = 0.7;

    /** Nanoseconds. Calls that are closer than this have no work between them. Judgement. */
    public static final long BACK_TO_BACK_CALLS = 50_000;

    // Communication beside compute, where no kernels are recorded

    /** Nanoseconds within which two recorded moments are the same. Judgement. */
    public static final long CLOCK_RESOLUTION = 3_000;

    /** Share of a group's calls that must enclose another call for the group to run in the background. Tuned. */
    public static final double ENCLOSING_SHARE = 0.05;

    /** Deviations of a sign test by which the next call must follow such a call's start, not its end. Principle. */
    public static final double PACING_SIGMAS = 2.5;

    /** Share of the calls that is added to that, since they are not independent. Tuned. */
    public static final double PACING_MARGIN = 0.1;

    /** Share of a step that must precede its background calls, or all calls are taken as blocking. Tuned. */
    public static final double LEAST_VISIBLE_STEP = 0.1;

    /** Share of a step by which a healthy rank may lag at each call, where calls hide the work. Judgement. */
    public static final double LAG_PER_CALL = 0.01;

    // Baselines and replays

    /** Standard errors by which steps must be slower than the baseline's. Principle. */
    public static final double REGRESSION_SIGMAS = 3;

    /** Share of a regression from which a kernel or slice is listed as having grown. Judgement. */
    public static final double REGRESSION_GROWTH = 0.05;

    /** Share of the measured time by which a replay with nothing changed may miss. Judgement. */
    public static final double REPLAY_TOLERANCE = 0.05;

    /** Nanoseconds. A call that starts this soon after the one before it was waiting in its stream. Judgement. */
    public static final long QUEUED_CALL = 5_000;

    /** Share of a blocked stretch by which a call may outlast it and still be what the rank waited for. Tuned. */
    public static final double LATE_END = 0.1;

    /** Share of a step. Steps that are further apart are replayed apart. Judgement. */
    public static final double ADJOINING_GAP = 0.02;

    /** Share of a delay that a replay on inferred groups must save to be believed. Judgement. */
    public static final double PLAUSIBLE_SAVING = 0.25;

    /** Share of a delay that a group must pass on for its members to be victims. Tuned. */
    public static final double VICTIM_SHARE = 0.2;

    /** Share of its delay by which a culprit is ranked if it saves less alone, as each of two equal ones does. Judgement. */
    public static final double EQUAL_CULPRITS = 0.25;

    private Thresholds() {}
}
