package dev.rankscope.scheduling.view;

import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.Metrics;
import java.util.function.Function;

/** Metrics as columns and as words. */
public final class MetricText {
    private MetricText() {}

    /** Adds a column for each metric. */
    public static <T> Table.Builder<T> addTo(Table.Builder<T> table, Function<T, Metrics> of) {
        return table.column("meanWait", row -> of.apply(row).meanWait())
                .column("maxWait", row -> of.apply(row).maxWait())
                .column("meanBoundedSlowdown", row -> of.apply(row).meanBoundedSlowdown())
                .column("utilisation", row -> of.apply(row).utilisation())
                .column("medianWait", row -> of.apply(row).medianWait())
                .column("p95Wait", row -> of.apply(row).p95Wait())
                .column("p99Wait", row -> of.apply(row).p99Wait())
                .column("stdWait", row -> of.apply(row).stdWait())
                .column("sumWait", row -> of.apply(row).sumWait())
                .column("meanResponse", row -> of.apply(row).meanResponse())
                .column("meanSlowdown", row -> of.apply(row).meanSlowdown())
                .column("makespan", row -> of.apply(row).makespan())
                .column("throughput", row -> of.apply(row).throughput());
    }

    /** Returns seconds in a fitting unit. */
    public static String time(double seconds) {
        double unit = seconds < 120 ? 1 : seconds < 7200 ? 60 : seconds < 360_000 ? 3600 : 86_400;
        return Text.number(Math.rint(10 * seconds / unit) / 10)
                + (unit == 1 ? " s" : unit == 60 ? " min" : unit == 3600 ? " h" : " days");
    }
}
