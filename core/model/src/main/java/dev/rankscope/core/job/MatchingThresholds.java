package dev.rankscope.core.job;

/**
 * Every threshold of the matching. Each comment gives the unit, the reason, and whether the value follows from
 * principle, is a judgement, or was tuned on the testkit's simulator and on CPU recordings.
 */
final class MatchingThresholds {
    /** Nanoseconds within which two ends are the same moment. Judgement. */
    static final long RESOLUTION = 1_000;

    /** Share of the usual gap between calls by which an end may be off and still belong to its call. Principle. */
    static final double GAP_SLACK = 0.25;

    /** Calls whose gaps make a pattern that can be searched for in another rank's. Tuned. */
    static final int PROBE_CALLS = 10;

    /** Calls below which an agreement of end times says nothing. Judgement. */
    static final int FEWEST_CALLS = 3;

    /** Factor by which such a pattern must fit better elsewhere than where the numbering puts it. Tuned. */
    static final int PROBE_ADVANTAGE = 4;

    /** Calls from which an offset wins by halving the jitter. Each halving of the calls doubles the margin, twice at most. Tuned. */
    static final int MANY_CALLS = 8;

    /** Further factor on that margin where the numbering pairs every call, since it is then seldom wrong. Tuned. */
    static final int COMPLETE_NUMBERING = 3;

    /** Quantile of the changes in offset that counts as the usual jitter. Tuned. */
    static final double JITTER_QUANTILE = 2.0 / 3;

    /** Quantile of them that counts as the worst, short of a pause. Tuned. */
    static final double WORST_QUANTILE = 0.9;

    /** Multiples of the jitter within which two ends belong together. Tuned. */
    static final int JITTER_TOLERANCE = 6;

    /** Calls over which the offset follows a drifting clock. Tuned. */
    static final int DRIFT_SMOOTHING = 4;

    /** Factor by which end times must pair calls better than their numbers do to overrule them. Tuned. */
    static final int REFUTING_ERROR = 5;

    /** Share of the commonest type's calls from which another type is about as common. Judgement. */
    static final double COMMON_TYPE = 0.75;

    /** Share of calls, or of a declared group's members, that must agree for ranks to be in one group. Tuned. */
    static final double TOGETHER = 2.0 / 3;

    /** Share of the calls that two ranks must have captured at the same time to be compared. Judgement. */
    static final double LEAST_OVERLAP = 0.25;

    /** Quantile of its members' jitter by which a declared group is rated. Tuned. */
    static final double GROUP_JITTER_QUANTILE = 0.75;

    /** Factor between two ranks' jitter that separates a group's members from strangers. Tuned. */
    static final int CLUSTER_GAP = 4;

    /** Share of a call's duration or gap within which two ends coincide. Tuned. */
    static final double COINCIDENCE = 0.005;

    /** Share of the usual gap within which a send and a receive without peers belong together. Tuned. */
    static final double NEIGHBOUR_SLACK = 1.0 / 16;

    /** Share of a stage's sends that must coincide with a neighbour's; about half are for the other neighbour. Principle. */
    static final double COINCIDING_SHARE = 0.4;

    private MatchingThresholds() {}
}
