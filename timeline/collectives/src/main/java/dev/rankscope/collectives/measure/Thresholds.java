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

    /** Steps. More stand-ins than this would each hold too little work. Tuned. */
    public static final int MOST_STAND_INS = 50;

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

    /** Factor by which that trimmed mean's variance exceeds a plain mean's, for normal noise. Principle. */
    public static final double TRIMMED_VARIANCE = 1.05;

    /** Steps from which a rank's distances from its own median give a second estimate of noise. Tuned. */
    public static final int STEPS_FOR_SPREAD = 8;

    /** Factor on that estimate: the square root of 2 for a difference, and a fifth for its bias. Tuned. */
    public static final double SPREAD_ALLOWANCE = 1.7;

    /** Deviations at which changes are clipped, and beyond twice which they are spikes and no noise. Principle. */
    public static final double CLIP_SIGMAS = 3;

    /** Degrees of freedom in one step-to-step change, since neighbouring changes share a step. Tuned. */
    public static final double DEGREES_PER_CHANGE = 0.75;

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

    // Work that varies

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

    /** Factor by which unexplained idle time must exceed the worst culprit's delay, or it may be waiting for that culprit. Tuned. */
    public static final double IDLE_OVER_INHERITED = 1.25;

    /** Share of a rank's mean excess from which a step counts as affected. Tuned. */
    public static final double AFFECTED_STEP = 0.25;

    /** Share of an excess from which a kernel or slice is listed as having grown. Judgement. */
    public static final double NOTABLE_GROWTH = 0.02;

    /** Share of own time. A run in which a slowdown of this size would not show is not called healthy. Judgement. */
    public static final double BLIND = 0.3;

    /** Quantile over steps at which an effect must still show, so that it is there in four steps of five. Judgement. */
    public static final double MOST_STEPS = 0.2;

    // Links and absent ranks

    /** Factor on the transfer time of sibling groups. Topology alone makes healthy ones differ by less. Judgement. */
    public static final double SLOW_LINK = 1.4;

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

    /** Share of a delay that a group must pass on for its members to be victims. Tuned. */
    public static final double VICTIM_SHARE = 0.2;

    /** Share of its delay by which a culprit is ranked if it saves less alone, as each of two equal ones does. Judgement. */
    public static final double EQUAL_CULPRITS = 0.25;

    private Thresholds() {}
}
