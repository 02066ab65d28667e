package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Threading;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.engine.Simulator;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import dev.rankscope.scheduling.tune.WeightSearch;
import dev.rankscope.scheduling.view.Fidelity;
import dev.rankscope.scheduling.view.MetricText;
import dev.rankscope.scheduling.view.ScheduleCharts;
import dev.rankscope.scheduling.view.ScheduleHeadings;
import dev.rankscope.scheduling.view.ScheduleTerms;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Searches priority weights with a genetic algorithm, on the first half of a log's jobs. Immutable: each option returns
 * a new query. One seed gives one answer, whatever the number of threads.
 */
public final class Tuner {
    /** Share of the machine. A smaller fall does not show in a rounded percentage. */
    private static final double NOTABLE_UTILISATION = 0.01;

    private final Supplier<Replay.Prepared> log;
    private final Threading threading;
    private final Goal goal;
    private final int generations;
    private final long seed;

    private record Row(String policy, String part, Metrics metrics) {}

    Tuner(Supplier<Replay.Prepared> log, Threading threading) {
        this(log, threading, Goal.BOUNDED_SLOWDOWN, 20, 1);
    }

    private Tuner(Supplier<Replay.Prepared> log, Threading threading, Goal goal, int generations, long seed) {
        this.log = log;
        this.threading = threading;
        this.goal = goal;
        this.generations = generations;
        this.seed = seed;
    }

    /** Sets what to minimise, such as {@code Metrics::meanWait}; the mean bounded slowdown by default. */
    public Tuner minimising(String name, ToDoubleFunction<Metrics> metric) {
        return new Tuner(log, threading, new Goal(name, metric, goal.waitFactor()), generations, seed);
    }

    /** Limits the longest wait to a multiple of EASY's; 1.5 by default. */
    public Tuner longestWait(double timesEasy) {
        checkArgument(timesEasy > 0, "timesEasy must be positive: %s", timesEasy);
        return new Tuner(log, threading, new Goal(goal.name(), goal.metric(), timesEasy), generations, seed);
    }

    /** Sets the length of the search; 20 generations by default, each of up to 24 replays. */
    public Tuner generations(int count) {
        checkArgument(count > 0, "count must be positive: %s", count);
        return new Tuner(log, threading, goal, count, seed);
    }

    /** Sets the seed. */
    public Tuner seed(long value) {
        return new Tuner(log, threading, goal, generations, value);
    }

    /**
     * Runs the search, and judges its answer on the second half against EASY.
     *
     * @throws InputException if the capacity is unknown or there are fewer than two jobs
     */
    public Tuning tune() {
        Replay.Prepared prepared = log.get();
        Workload all = prepared.work();
        if (all.count() < 2) {
            throw new InputException(
                    "The log has one job, and tuning needs a half to learn from and a half to test on. Use a longer log.");
        }
        Workload train = new Workload(all.jobs.subList(0, all.count() / 2), all.capacity);
        Workload test = new Workload(all.jobs.subList(all.count() / 2, all.count()), all.capacity);
        Metrics easyTrain = Simulator.run(train, Policy.easy()).metrics();
        WeightSearch search = new WeightSearch(goal.metric(), goal.waitFactor(), easyTrain);
        double[] genes;
        try (Workers workers = threading.open()) {
            genes = search.search(train, generations, seed, workers);
        }
        Policy policy = search.policy(genes);
        List<Starts> unseen = List.of(Simulator.run(test, Policy.easy()), Simulator.run(test, policy));
        Metrics easy = unseen.get(0).metrics();
        Metrics tuned = unseen.get(1).metrics();

        double before = goal.metric().applyAsDouble(easy);
        double after = goal.metric().applyAsDouble(tuned);
        boolean withinLimit = tuned.maxWait() <= goal.waitFactor() * easy.maxWait();
        boolean better = withinLimit && after < before - 0.01 * Math.abs(before);
        Optional<Starts> recorded = Fidelity.recorded(all, all.recordedStarts(), all.count());
        Optional<String> doubt = Fidelity.doubt(all, prepared.unfinished(), List.of(), recorded);
        String summary = doubt.map(reason -> reason + " What follows holds only for the flat pool. ")
                        .orElse("")
                + summary(easy, tuned, better, withinLimit);
        List<Row> rows = Lists.newArrayList(
                new Row("easy", "train", easyTrain),
                new Row("tuned", "train", Simulator.run(train, policy).metrics()),
                new Row("easy", "test", easy),
                new Row("tuned", "test", tuned));
        ImmutableMap.of("train", train, "test", test)
                .forEach((part, half) -> Fidelity.recorded(half, half.recordedStarts(), half.count())
                        .ifPresent(real -> rows.add(new Row(real.name(), part, real.metrics()))));
        Result.Builder result = ScheduleTerms.result(summary, prepared.inputs(), all, prepared.unit())
                .warnings(recorded.map(real -> Fidelity.overCapacity(real, prepared.unit()))
                        .orElse(List.of()));
        doubt.ifPresent(reason -> result.verdict(Verdict.INCONCLUSIVE));
        return new Tuning(
                result.warnings(prepared.warnings())
                        .section(
                                "The tuned policy against EASY",
                                "Only the unseen half says how the weights would do on new jobs.")
                        .table(MetricText.addTo(
                                        Table.of("tuning", "Metrics on each half of the log", rows)
                                                .column(ScheduleHeadings.POLICY, Row::policy)
                                                .column(ScheduleHeadings.PART, Row::part),
                                        Row::metrics)
                                .build())
                        .chart(ScheduleCharts.sideBySide(
                                unseen,
                                Text.capitalised(goal.name()) + " on the unseen half",
                                Unit.NONE,
                                goal.metric()))
                        .chart(ScheduleCharts.utilisation(unseen))
                        .chart(ScheduleCharts.queueLength(unseen))
                        .chart(ScheduleCharts.gantt(unseen.get(better ? 1 : 0), Long.MAX_VALUE, prepared.unit()))
                        .section(
                                "The weights",
                                "A job's priority is the sum of its factors, each times its weight. The factor fit favours jobs whose size is near the free processors, wait those that have waited long, and size large ones. Jobs that have waited over "
                                        + Text.seconds((double) search.guard(genes)) + " go before all others.")
                        .table(Table.of(
                                        "weights",
                                        "The weights of the tuned policy",
                                        WeightSearch.priority(genes)
                                                .weights()
                                                .entrySet()
                                                .asList())
                                .column(ScheduleHeadings.FACTOR, Map.Entry::getKey)
                                .column(ScheduleHeadings.WEIGHT, Map.Entry::getValue)
                                .build()),
                policy,
                new Tuning.Weights(WeightSearch.priority(genes).weights(), Duration.ofSeconds(search.guard(genes))),
                tuned,
                easy,
                better);
    }

    private String summary(Metrics easy, Metrics tuned, boolean better, boolean withinLimit) {
        double before = goal.metric().applyAsDouble(easy);
        double after = goal.metric().applyAsDouble(tuned);
        return (better
                        ? "The tuned policy cuts " + goal.name() + " by "
                                + Text.percent((before - after) / Math.abs(before))
                        : "The tuned policy is no better than EASY"
                                + (withinLimit ? "" : ", as it breaks the limit on the longest wait"))
                + ". On the unseen half it has a " + goal.name() + " of " + Text.number(after) + " against EASY's "
                + Text.number(before) + ", and a longest wait of " + Text.seconds((double) tuned.maxWait())
                + " against " + Text.seconds((double) easy.maxWait()) + "."
                + (tuned.utilisation() < easy.utilisation() - NOTABLE_UTILISATION
                        ? " Utilisation falls from " + Text.percent(easy.utilisation()) + " to "
                                + Text.percent(tuned.utilisation()) + "."
                        : "");
    }

    @Override
    public String toString() {
        return "A search for the lowest " + goal.name() + ", over " + Text.count(generations, "generation")
                + " with seed " + seed + ". Call tune().";
    }
}
