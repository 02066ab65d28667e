package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import dev.rankscope.scheduling.slurm.Replays;
import dev.rankscope.scheduling.slurm.Unmodelled;
import dev.rankscope.scheduling.slurm.WaitWatch;
import dev.rankscope.scheduling.view.GroupWaits;
import dev.rankscope.scheduling.view.MetricText;
import dev.rankscope.scheduling.view.NodeGantt;
import dev.rankscope.scheduling.view.ScheduleCharts;
import dev.rankscope.scheduling.view.ScheduleHeadings;
import dev.rankscope.scheduling.view.ScheduleTables;
import dev.rankscope.scheduling.view.ScheduleTerms;
import dev.rankscope.scheduling.view.SlurmText;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A log's replays on a Slurm cluster, under the names {@code recorded}, {@code slurm}, {@code what-if} and those of any
 * policies. It is inconclusive where the replay is far from the record, and otherwise has no verdict.
 */
public final class SlurmSchedules extends Result {
    private final ImmutableMap<String, Row> rows;
    private final Replays present;

    private record Row(String name, Metrics metrics, Spread meanWait, double stillWaiting) {}

    private SlurmSchedules(Builder content, List<Row> rows, Replays present) {
        super(content);
        this.rows = Maps.uniqueIndex(rows, Row::name);
        this.present = present;
    }

    private Row row(String name) {
        Row found = rows.get(name);
        if (found == null) {
            throw new IllegalArgumentException("Nothing was replayed as " + name + ", only " + rows.keySet());
        }
        return found;
    }

    /** Returns the metrics under a name, each the mean of its replays. */
    public Metrics metrics(String name) {
        return row(name).metrics;
    }

    /** Returns the mean wait under a name in seconds, with its range over the replays. */
    public Spread meanWait(String name) {
        return row(name).meanWait;
    }

    /**
     * Says why a job waited in a typical replay of the present configuration: for how long a limit, a full partition,
     * fragmentation or other jobs' priority held it. The table is {@code wait_reasons}.
     *
     * @throws IllegalArgumentException if no such job was replayed
     */
    public Result why(String jobId) {
        Workload work = present.model.work;
        int job = Iterables.indexOf(work.jobs, each -> each.id().equals(jobId));
        checkArgument(job >= 0, "No job %s was replayed", jobId);
        WaitWatch watch = new WaitWatch(job);
        present.model.replay(present.typical, Optional.of(watch));
        List<Map.Entry<String, Long>> reasons = watch.reasons();
        OptionalLong real = work.jobs.get(job).recordedStart();
        return builder("Job " + jobId + " waits "
                        + Text.seconds((double)
                                reasons.stream().mapToLong(Map.Entry::getValue).sum()) + " in a typical replay"
                        + (real.isEmpty()
                                ? ""
                                : ", and really waited "
                                        + Text.seconds((double) (real.getAsLong()
                                                - work.jobs.get(job).submit())))
                        + "."
                        + (reasons.isEmpty()
                                ? ""
                                : " The main reason is " + reasons.get(0).getKey() + "."))
                .table(Table.of("wait_reasons", "Why job " + jobId + " waits", reasons)
                        .column(ScheduleHeadings.REASON, Map.Entry::getKey)
                        .column(ScheduleHeadings.TIME, Map.Entry::getValue)
                        .build())
                .inputs(inputs())
                .build();
    }

    private static List<Row> rows(SlurmReplay.Prepared log, Optional<Starts> recorded, List<Replays> replayed) {
        return Stream.concat(
                        recorded.stream()
                                .map(real -> new Row(
                                        real.name(),
                                        real.metrics(),
                                        Spread.of(real.metrics().meanWait()),
                                        IntStream.range(0, real.start.length)
                                                .filter(job -> log.chosen().test(job)
                                                        && !log.counts().test(job)
                                                        && real.work
                                                                .jobs
                                                                .get(job)
                                                                .recordedEnd()
                                                                .isEmpty())
                                                .count())),
                        replayed.stream()
                                .map(each -> new Row(
                                        each.name,
                                        each.metrics(),
                                        each.spread(Metrics::meanWait),
                                        each.stillWaiting.mean())))
                .toList();
    }

    static SlurmSchedules of(
            SlurmReplay.Prepared log,
            Replays present,
            Optional<Replays> whatIf,
            List<Replays> policies,
            long ganttUntil) {
        Optional<Starts> recorded = log.recorded(log.counts());
        List<Replays> replayed = Streams.concat(Stream.of(present), whatIf.stream(), policies.stream())
                .toList();
        List<Row> rows = rows(log, recorded, replayed);
        List<Starts> typical = Stream.concat(
                        recorded.stream(), replayed.stream().map(Replays::typical))
                .toList();
        List<GroupWaits.Row> groups = Stream.concat(
                        recorded.stream().map(List::of), replayed.stream().map(each -> each.all))
                .flatMap(all -> GroupWaits.of(all).stream())
                .toList();
        Optional<String> doubt = SlurmText.doubt(recorded, present);
        Workload work = present.model.work;

        Builder result = ScheduleTerms.result(
                        doubt.map(reason -> reason + " ").orElse("")
                                + whatIf.map(changed -> SlurmText.change(present, changed) + " ")
                                        .orElse("")
                                + SlurmText.present(present, recorded.filter(any -> doubt.isEmpty()))
                                + policies.stream()
                                        .map(policy -> " Under " + policy.name + " they wait "
                                                + Text.seconds(policy.metrics().meanWait()) + "."
                                                + SlurmText.backlog(present, policy))
                                        .collect(Collectors.joining()),
                        log.inputs(),
                        work,
                        present.model.unit)
                .warnings(log.warnings())
                .warnings(
                        recorded.isPresent()
                                ? List.of()
                                : List.of(
                                        "The log has no start times, so the replay could not be checked against what really happened."))
                .section(
                        "Waits",
                        "The replay is run several times, with the scheduler's timers shifted, to tell a difference from chance.")
                .table(MetricText.addTo(
                                Table.of("metrics", "Metrics, each the mean of its replays", rows)
                                        .column(ScheduleHeadings.POLICY, Row::name),
                                Row::metrics)
                        .column(ScheduleHeadings.LOWEST_MEAN, row -> row.meanWait.lowest())
                        .column(ScheduleHeadings.HIGHEST_MEAN, row -> row.meanWait.highest())
                        .column(ScheduleHeadings.REPLAYED, row -> row.metrics.jobs())
                        .column(
                                ScheduleHeadings.SKIPPED,
                                row -> log.jobs().skipped.size())
                        .column(ScheduleHeadings.STILL_WAITING, Row::stillWaiting)
                        .build())
                .table(GroupWaits.table(ImmutableList.sortedCopyOf(Comparator.comparing(GroupWaits.Row::by), groups)))
                .section("Over time", "Each line is a typical replay, or the record.")
                .chart(ScheduleCharts.utilisation(typical))
                .chart(ScheduleCharts.queueLength(typical))
                .section("Jobs", "")
                .table(ScheduleTables.skipped(log.jobs().skipped))
                .table(ScheduleTables.jobs(work, typical));
        whatIf.ifPresent(changed -> result.inputs(changed.model.config.settings.files())
                .warnings(Unmodelled.inChange(present.model.config, changed.model.config).stream()
                        .map(warning -> "What-if: " + warning)
                        .toList()));
        replayed.stream()
                .limit(2)
                .forEach(each -> result.chart(NodeGantt.of(
                        each.typical(), each.model.layout, each.typicalNodes, ganttUntil, each.model.unit)));
        doubt.ifPresent(reason -> result.verdict(Verdict.INCONCLUSIVE));
        return new SlurmSchedules(result, rows, present);
    }
}
