package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import dev.rankscope.scheduling.view.Fidelity;
import dev.rankscope.scheduling.view.MetricText;
import dev.rankscope.scheduling.view.ScheduleCharts;
import dev.rankscope.scheduling.view.ScheduleTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** One log's schedules under several policies, side by side. It is inconclusive where a flat pool cannot stand for the machine, and otherwise has no verdict. */
public final class Schedules extends Result {
    private static final int MOST_GANTT_CHARTS = 4;
    private static final Policy RECORDED = new Policy("recorded", QueueOrder.ARRIVAL, StartRule.STRICT);

    private final ImmutableMap<String, Schedule> byName;
    private final Optional<Workload> withRecord;

    private Schedules(Builder content, List<Schedule> schedules, Optional<Workload> withRecord) {
        super(content);
        this.withRecord = withRecord;
        byName = Maps.uniqueIndex(schedules, Schedule::name);
    }

    /** Returns the schedules, in the order of the policies. */
    public ImmutableList<Schedule> all() {
        return byName.values().asList();
    }

    /**
     * Returns the schedule of the policy with this name.
     *
     * @throws IllegalArgumentException if it was not replayed
     */
    public Schedule get(String policy) {
        Schedule found = byName.get(policy);
        if (found == null) {
            throw new IllegalArgumentException("No policy " + policy + " was replayed, only " + byName.keySet());
        }
        return found;
    }

    /** Returns what really happened to the jobs whose start the log states; empty unless those are most. */
    public Optional<Schedule> recorded() {
        return withRecord.map(all -> {
            Workload known = new Workload(
                    all.jobs.stream()
                            .filter(job -> job.recordedStart().orElse(-1) >= job.submit())
                            .toList(),
                    all.capacity,
                    all.origin);
            return new Schedule(RECORDED, Starts.recorded(known, known.recordedStarts()));
        });
    }

    static Schedules of(Replay.Prepared log, List<Schedule> replayed, long ganttUntil) {
        Workload work = log.work();
        List<Starts> shown = new ArrayList<>(Lists.transform(replayed, schedule -> schedule.starts));
        Optional<Starts> recorded = Fidelity.recorded(work, work.recordedStarts(), work.count());
        Optional<String> doubt = Fidelity.doubt(
                work,
                log.unfinished(),
                shown.stream()
                        .filter(schedule -> schedule.work.capacity == work.capacity)
                        .toList(),
                recorded);
        recorded.ifPresent(shown::add);
        Starts best = Collections.min(
                shown.subList(0, replayed.size()),
                Comparator.comparingDouble(schedule -> schedule.metrics().meanWait()));
        String others = shown.stream()
                .filter(schedule -> schedule != best)
                .limit(4)
                .map(schedule -> schedule.name() + " "
                        + MetricText.time(schedule.metrics().meanWait()))
                .collect(Collectors.joining(", "));
        Builder result = builder(doubt.map(reason -> reason + " On the flat pool, ")
                                .orElse("") + best.name() + " has a mean wait of "
                        + MetricText.time(best.metrics().meanWait()) + (others.isEmpty() ? "" : ", against " + others)
                        + ". Replayed " + Text.count(work.count(), "job") + " on a capacity of " + work.capacity + " "
                        + log.unit() + ".")
                .warnings(log.warnings())
                .warnings(recorded.map(real -> Fidelity.overCapacity(real, log.unit()))
                        .orElse(List.of()))
                .inputs(log.inputs())
                .table(MetricText.addTo(
                                Table.of("metrics", "Metrics by policy, in seconds", shown)
                                        .column("policy", Starts::name),
                                Starts::metrics)
                        .column("jobsReplayed", schedule -> schedule.metrics().jobs())
                        .column(
                                "jobsSkipped",
                                schedule -> log.skipped().size()
                                        + work.count()
                                        - schedule.metrics().jobs())
                        .build())
                .table(ScheduleTables.skipped(log.skipped()))
                .table(ScheduleTables.byUser(work, shown))
                .table(ScheduleTables.jobs(work, shown))
                .chart(ScheduleCharts.sideBySide(shown, "Mean wait", "hours", metrics -> metrics.meanWait() / 3600))
                .chart(ScheduleCharts.sideBySide(shown, "Longest wait", "hours", metrics -> metrics.maxWait() / 3600.0))
                .chart(ScheduleCharts.utilisation(shown))
                .chart(ScheduleCharts.queueLength(shown));
        doubt.ifPresent(reason -> result.verdict(Verdict.INCONCLUSIVE));
        replayed.stream()
                .sorted(Comparator.comparing(schedule -> schedule.starts != best))
                .limit(MOST_GANTT_CHARTS)
                .forEach(schedule -> result.chart(ScheduleCharts.gantt(schedule.starts, ganttUntil, log.unit())));
        return new Schedules(result, replayed, recorded.map(any -> work));
    }
}
