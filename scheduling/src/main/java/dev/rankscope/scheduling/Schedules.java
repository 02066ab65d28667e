package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import dev.rankscope.scheduling.view.Fidelity;
import dev.rankscope.scheduling.view.MetricText;
import dev.rankscope.scheduling.view.ScheduleCharts;
import dev.rankscope.scheduling.view.ScheduleHeadings;
import dev.rankscope.scheduling.view.ScheduleTables;
import dev.rankscope.scheduling.view.ScheduleTerms;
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
                .map(schedule -> Text.seconds(schedule.metrics().meanWait())
                        + (schedule.name().equals(RECORDED.name()) ? " as recorded" : " under " + schedule.name()))
                .collect(Collectors.joining(", "))
                .replaceFirst(", (?=[^,]*$)", " and ");
        Builder result = ScheduleTerms.result(
                        doubt.map(reason -> reason + " On the flat pool, the").orElse("The") + " mean wait under "
                                + best.name() + " is "
                                + Text.seconds(best.metrics().meanWait())
                                + (others.isEmpty() ? "" : ", against " + others)
                                + ". Replayed " + Text.count(work.count(), "job") + " on a capacity of " + work.capacity
                                + " "
                                + log.unit() + ".",
                        log.inputs(),
                        work,
                        log.unit())
                .warnings(log.warnings())
                .warnings(recorded.map(real -> Fidelity.overCapacity(real, log.unit()))
                        .orElse(List.of()))
                .section("The policies side by side", "Each policy got the same jobs, with their real run times.")
                .table(MetricText.addTo(
                                Table.of("metrics", "Metrics by policy", shown)
                                        .column(ScheduleHeadings.POLICY, Starts::name),
                                Starts::metrics)
                        .column(
                                ScheduleHeadings.REPLAYED,
                                schedule -> schedule.metrics().jobs())
                        .column(
                                ScheduleHeadings.SKIPPED,
                                schedule -> log.skipped().size()
                                        + work.count()
                                        - schedule.metrics().jobs())
                        .build())
                .chart(ScheduleCharts.sideBySide(shown, "Mean wait", Unit.SECONDS, Metrics::meanWait))
                .chart(ScheduleCharts.sideBySide(
                        shown, "Longest wait", Unit.SECONDS, metrics -> (double) metrics.maxWait()))
                .table(ScheduleTables.byUser(work, shown))
                .section("Over time", "")
                .chart(ScheduleCharts.utilisation(shown))
                .chart(ScheduleCharts.queueLength(shown))
                .section("Jobs", "")
                .table(ScheduleTables.skipped(log.skipped()))
                .table(ScheduleTables.jobs(work, shown));
        doubt.ifPresent(reason -> result.verdict(Verdict.INCONCLUSIVE));
        replayed.stream()
                .sorted(Comparator.comparing(schedule -> schedule.starts != best))
                .limit(MOST_GANTT_CHARTS)
                .forEach(schedule -> result.chart(ScheduleCharts.gantt(schedule.starts, ganttUntil, log.unit())));
        return new Schedules(result, replayed, recorded.map(any -> work));
    }
}
