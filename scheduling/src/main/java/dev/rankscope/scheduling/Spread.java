package dev.rankscope.scheduling;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** A figure over several replays that differ only in when Slurm's timers go off. */
public record Spread(double mean, double lowest, double highest) {
    /** Returns the spread of some values. */
    public static Spread of(double... values) {
        DoubleSummaryStatistics all = Arrays.stream(values).summaryStatistics();
        return new Spread(all.getAverage(), all.getMin(), all.getMax());
    }

    /** Returns whether each mean lies outside the other's range. A smaller difference is one that chance gives too. */
    public boolean differsFrom(Spread other) {
        return (mean < other.lowest || mean > other.highest) && (other.mean < lowest || other.mean > highest);
    }
}
