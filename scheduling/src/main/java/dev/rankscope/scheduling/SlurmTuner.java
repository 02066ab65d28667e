package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.slurm.Replays;
import dev.rankscope.scheduling.slurm.SlurmModel;
import dev.rankscope.scheduling.slurm.SlurmWorkload;
import dev.rankscope.scheduling.tune.GeneticSearch;
import dev.rankscope.scheduling.view.GroupWaits;
import dev.rankscope.scheduling.view.MetricText;
import dev.rankscope.scheduling.view.ScheduleCharts;
import dev.rankscope.scheduling.view.ScheduleHeadings;
import dev.rankscope.scheduling.view.ScheduleTerms;
import dev.rankscope.scheduling.view.SlurmText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Searches the {@code PriorityWeight} settings on the first half of a log's jobs, and judges them on the second against
 * the present ones. Immutable: each option returns a new query.
 */
public final class SlurmTuner {
    private static final int GENERATIONS = 12;

    /** The largest weight that is tried. Only the weights' ratios matter, and Slurm cuts their sum to a whole number. */
    private static final int LARGEST_WEIGHT = 100_000;

    /** A candidate is replayed a quarter as often as the answer, which is enough not to pick a lucky one. */
    private static final int FEWER_REPLAYS = 4;

    private final SlurmReplay replay;
    private final Goal goal;
    private final long seed;

    private record Row(String policy, String part, Metrics metrics) {}

    SlurmTuner(SlurmReplay replay, Goal goal, long seed) {
        this.replay = replay;
        this.goal = goal;
        this.seed = seed;
    }

    /** Sets what to minimise; the mean wait by default. */
    public SlurmTuner minimising(String name, ToDoubleFunction<Metrics> metric) {
        return new SlurmTuner(replay, new Goal(name, metric, goal.waitFactor()), seed);
    }

    /** Limits the longest wait to a multiple of the present one; 1.5 by default. */
    public SlurmTuner longestWait(double timesPresent) {
        checkArgument(timesPresent > 0, "timesPresent must be positive: %s", timesPresent);
        return new SlurmTuner(replay, new Goal(goal.name(), goal.metric(), timesPresent), seed);
    }

    /** Sets the seed. */
    public SlurmTuner seed(long value) {
        return new SlurmTuner(replay, goal, value);
    }

    /**
     * Runs the search.
     *
     * @throws InputException if fewer than two jobs can be replayed
     */
    public SlurmTuning tune() {
        SlurmReplay.Prepared log = replay.prepare();
        int[] counted = IntStream.range(0, log.model().work.count())
                .filter(log.counts())
                .toArray();
        if (counted.length < 2) {
            throw new InputException(
                    "The log has one job, and tuning needs a half to learn from and a half to test on. Use a longer log.");
        }
        int middle = counted[counted.length / 2];
        IntPredicate unseen = log.counts().and(job -> job >= middle);
        SlurmWorkload early = log.jobs().first(middle);
        SlurmModel earlyModel = new SlurmModel(early, replay.cluster.config, Optional.empty());
        List<String> factors = factorsThatMatter(log);
        int few = Math.max(1, log.replays() / FEWER_REPLAYS);
        try (Workers workers = replay.source.threading().open()) {
            Function<SlurmCluster, Metrics> train = cluster -> {
                SlurmModel model = new SlurmModel(early, cluster.config, Optional.of(earlyModel));
                return new Replays(
                                "train",
                                model,
                                workers.map(few, shift -> model.replay(shift, Optional.empty())),
                                log.counts(),
                                Long.MAX_VALUE)
                        .metrics();
            };
            Metrics before = train.apply(replay.cluster);
            SlurmCluster tuned = withWeights(
                    factors,
                    GeneticSearch.minimise(
                            genes -> GeneticSearch.cost(
                                    train.apply(withWeights(factors, genes)), before, goal.metric(), goal.waitFactor()),
                            guesses(factors),
                            GENERATIONS,
                            seed,
                            workers));
            // The whole log is replayed, so that the second half meets a busy machine and past usage. It runs to
            // its end, or weights that starve some jobs would look good.
            List<SlurmModel.Played> played =
                    workers.map("Replaying", log.replays(), shift -> log.model().replay(shift, Optional.empty()));
            Replays present = new Replays("slurm", log.model(), played, unseen, Long.MAX_VALUE);
            Replays after = Replays.of(
                    "tuned",
                    new SlurmModel(log.jobs(), tuned.config, Optional.of(log.model())),
                    log.replays(),
                    unseen,
                    Long.MAX_VALUE,
                    workers);
            List<Row> rows = Lists.newArrayList(
                    new Row("slurm", "train", before),
                    new Row("tuned", "train", train.apply(tuned)),
                    new Row("slurm", "test", present.metrics()),
                    new Row("tuned", "test", after.metrics()));
            log.recorded(log.counts().and(unseen.negate()))
                    .ifPresent(real -> rows.add(new Row(real.name(), "train", real.metrics())));
            log.recorded(unseen).ifPresent(real -> rows.add(new Row(real.name(), "test", real.metrics())));
            return judge(
                    log,
                    SlurmText.doubt(
                            log.recorded(log.counts()),
                            new Replays("slurm", log.model(), played, log.chosen(), log.until())),
                    tuned,
                    present,
                    after,
                    rows);
        }
    }

    /** A factor that is the same for all jobs keeps its weight. */
    private List<String> factorsThatMatter(SlurmReplay.Prepared log) {
        Predicate<Function<Job, Object>> varies =
                label -> log.jobs().jobs.stream().map(label).distinct().limit(2).count() > 1;
        return List.copyOf(Maps.filterValues(
                        ImmutableMap.of(
                                "Age",
                                true,
                                "JobSize",
                                true,
                                "Fairshare",
                                varies.test(Job::user),
                                "Partition",
                                varies.test(Job::partition),
                                "QOS",
                                varies.test(Job::qos)
                                        && !replay.cluster.config.settings.qos().isEmpty()),
                        matters -> matters)
                .keySet());
    }

    /** Cubing gives small weights as much of the search as large ones. */
    private SlurmCluster withWeights(List<String> factors, double[] genes) {
        SlurmCluster cluster = replay.cluster.set("PriorityType", "priority/multifactor");
        for (int i = 0; i < factors.size(); i++) {
            cluster = cluster.set(
                    "PriorityWeight" + factors.get(i),
                    Long.toString(10 * Math.round(LARGEST_WEIGHT / 10.0 * Math.pow((genes[i] + 1) / 2, 3))));
        }
        return cluster;
    }

    /** The present weights, and those with each factor turned off or made the largest. */
    private List<double[]> guesses(List<String> factors) {
        double[] present = factors.stream()
                .mapToDouble(factor -> Math.min(
                        0.999, 2 * Math.cbrt((double) replay.cluster.config.weight(factor) / LARGEST_WEIGHT) - 1))
                .toArray();
        List<double[]> guesses = new ArrayList<>(List.of(present));
        for (int i = 0; i < 2 * present.length; i++) {
            double[] guess = present.clone();
            guess[i / 2] = i % 2 == 0 ? -1 : 0.9;
            guesses.add(guess);
        }
        return guesses;
    }

    private SlurmTuning judge(
            SlurmReplay.Prepared log,
            Optional<String> doubt,
            SlurmCluster tuned,
            Replays present,
            Replays after,
            List<Row> rows) {
        Spread was = present.spread(goal.metric());
        Spread is = after.spread(goal.metric());
        boolean withinLimit = after.metrics().maxWait()
                <= goal.waitFactor() * present.metrics().maxWait();
        boolean better = withinLimit && is.mean() < was.mean() && is.differsFrom(was);
        Map<String, Long> weights = Maps.filterEntries(
                tuned.weights(),
                weight -> !weight.getValue().equals(replay.cluster.weights().get(weight.getKey())));
        List<String> lines = Stream.concat(
                        Stream.of("PriorityType=priority/multifactor"),
                        weights.entrySet().stream().map(weight -> weight.getKey() + "=" + weight.getValue()))
                .toList();
        DoubleFunction<String> worded =
                value -> goal.name().matches(".*(?:wait|response)") ? Text.seconds(value) : Text.number(value);
        String figures = "on the unseen half, the " + goal.name() + " is " + worded.apply(is.mean()) + " against "
                + worded.apply(was.mean()) + ".";
        Result.Builder result = ScheduleTerms.result(
                        doubt.map(reason -> reason + " ").orElse("")
                                + (better
                                        ? "Other weights do " + Text.percent(1 - is.mean() / was.mean()) + " better: "
                                                + figures
                                                + SlurmText.worse(present, after) + " The lines for slurm.conf are: "
                                                + String.join(" ", lines)
                                        : "Keep the present weights. The best that were found "
                                                + (!withinLimit
                                                        ? "break the limit on the longest wait"
                                                        : is.differsFrom(was)
                                                                ? "do worse"
                                                                : "differ by no more than chance")
                                                + ": " + figures),
                        log.inputs(),
                        log.model().work,
                        log.model().unit)
                .warnings(log.warnings())
                .section(
                        "The weights that were found against the present ones",
                        "Only the unseen half says how the weights would do on new jobs.")
                .table(MetricText.addTo(
                                Table.of("tuning", "Metrics on each half of the log", rows)
                                        .column(ScheduleHeadings.POLICY, Row::policy)
                                        .column(ScheduleHeadings.PART, Row::part),
                                Row::metrics)
                        .build())
                .table(Table.of(
                                "weights",
                                "The weights of slurm.conf",
                                tuned.weights().entrySet().asList())
                        .column(ScheduleHeadings.FACTOR, Map.Entry::getKey)
                        .column(
                                ScheduleHeadings.PRESENT,
                                weight -> replay.cluster.weights().get(weight.getKey()))
                        .column(ScheduleHeadings.WEIGHT, Map.Entry::getValue)
                        .build())
                .table(GroupWaits.table(Stream.of(present, after)
                        .flatMap(each -> GroupWaits.of(each.all).stream())
                        .sorted(Comparator.comparing(GroupWaits.Row::by))
                        .toList()))
                .chart(ScheduleCharts.queueLength(List.of(present.typical(), after.typical())));
        if (better) {
            result.section("What to change", "Put these lines into slurm.conf, and run scontrol reconfigure.")
                    .table(Table.of("slurm_conf", "Lines for slurm.conf", lines)
                            .column(ScheduleHeadings.LINE, line -> line)
                            .build());
        }
        doubt.ifPresent(reason -> result.verdict(Verdict.INCONCLUSIVE));
        return new SlurmTuning(result, tuned, String.join("\n", lines) + "\n", better);
    }

    @Override
    public String toString() {
        return "A search for the weights of slurm.conf with the lowest " + goal.name() + ", with seed " + seed
                + ". Call tune().";
    }
}
