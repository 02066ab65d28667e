package dev.rankscope.scheduling.view;

import dev.rankscope.core.Table;
import dev.rankscope.scheduling.Metrics;
import java.util.function.Function;

/** Metrics as columns and as words. */
public final class MetricText {
    private MetricText() {}

    /** Adds a column for each metric. */
    public static <T> Table.Builder<T> addTo(Table.Builder<T> table, Function<T, Metrics> of) {
        return table.column(ScheduleHeadings.MEAN_WAIT, row -> of.apply(row).meanWait())
                .column(ScheduleHeadings.MAX_WAIT, row -> of.apply(row).maxWait())
                .column(ScheduleHeadings.BOUNDED_SLOWDOWN, row -> of.apply(row).meanBoundedSlowdown())
                .column(ScheduleHeadings.UTILISATION, row -> of.apply(row).utilisation())
                .column(ScheduleHeadings.MEDIAN_WAIT, row -> of.apply(row).medianWait())
                .column(ScheduleHeadings.P95_WAIT, row -> of.apply(row).p95Wait())
                .column(ScheduleHeadings.P99_WAIT, row -> of.apply(row).p99Wait())
                .column(ScheduleHeadings.STD_WAIT, row -> of.apply(row).stdWait())
                .column(ScheduleHeadings.SUM_WAIT, row -> of.apply(row).sumWait())
                .column(ScheduleHeadings.RESPONSE, row -> of.apply(row).meanResponse())
                .column(ScheduleHeadings.SLOWDOWN, row -> of.apply(row).meanSlowdown())
                .column(ScheduleHeadings.MAKESPAN, row -> of.apply(row).makespan())
                .column(ScheduleHeadings.THROUGHPUT, row -> of.apply(row).throughput());
    }
}
