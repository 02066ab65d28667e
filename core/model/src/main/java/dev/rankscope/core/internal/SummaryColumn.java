package dev.rankscope.core.internal;

import com.google.common.base.Ascii;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Unit;

/** The columns that a summary of durations fills. */
public enum SummaryColumn {
    COUNT("Count", "How many durations the row sums up."),
    MEAN("Mean", "The mean duration."),
    STD("Deviation", "The standard deviation of the durations."),
    MIN("Shortest", "The shortest duration."),
    Q1("Lower quartile", "A quarter of the durations are shorter than this."),
    MEDIAN("Median", "Half of the durations are shorter than this."),
    Q3("Upper quartile", "A quarter of the durations are longer than this."),
    MAX("Longest", "The longest duration."),
    SUM("Total", "The sum of the durations.");

    private final String label;
    private final String definition;

    SummaryColumn(String label, String definition) {
        this.label = label;
        this.definition = definition;
    }

    public Heading heading() {
        return heading(Ascii.toLowerCase(name()) + (this == COUNT ? "" : "Ns"), Unit.NANOSECONDS);
    }

    public Heading heading(String key, Unit ofDurations) {
        return new Heading(key, this == COUNT ? Unit.NONE : ofDurations, label, definition);
    }

    public Number of(Summary summary) {
        return switch (this) {
            case COUNT -> summary.count();
            case MEAN -> summary.mean();
            case STD -> summary.deviation();
            case MIN -> summary.min();
            case Q1 -> summary.q1();
            case MEDIAN -> summary.median();
            case Q3 -> summary.q3();
            case MAX -> summary.max();
            case SUM -> summary.sum();
        };
    }
}
