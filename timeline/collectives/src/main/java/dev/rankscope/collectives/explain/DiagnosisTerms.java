package dev.rankscope.collectives.explain;

import com.google.common.collect.ImmutableMap;

/** The terms of a diagnosis that a report explains. */
final class DiagnosisTerms {
    static final ImmutableMap<String, String> ALL = ImmutableMap.of(
            "own time", "The part of a step in which a rank is not blocked in communication.",
            "peer", "A rank that has the same work to do, such as another replica of the same pipeline stage.",
            "collective",
                    "A call that all ranks of a group make together, such as an all-reduce. It cannot end before the last one arrives.",
            "stall", "A single pause of one rank, as opposed to a lasting slowdown.",
            "baseline", "The profile of a good run of the same job.");

    private DiagnosisTerms() {}
}
