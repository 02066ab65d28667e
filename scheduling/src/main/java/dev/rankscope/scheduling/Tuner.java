package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Threading;
import dev.rankscope.core.internal.Workers;
import io.jenetics.DoubleChromosome;
import io.jenetics.DoubleGene;
import io.jenetics.EliteSelector;
import io.jenetics.GaussianMutator;
import io.jenetics.Genotype;
import io.jenetics.LineCrossover;
import io.jenetics.Phenotype;
import io.jenetics.engine.Engine;
import io.jenetics.engine.Evaluator;
import io.jenetics.engine.EvolutionResult;
import io.jenetics.util.ISeq;
import io.jenetics.util.RandomRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Searches priority weights with a genetic algorithm, on the first half of a log's jobs. Immutable: each option returns
 * a new query. One seed gives one answer, whatever the number of threads.
 */
public final class Tuner {
    private static final ImmutableList<Factor> FACTORS = ImmutableList.of(
            Factor.FEW_SUBMISSIONS,
            Factor.TIME_USED,
            Factor.EARLY_SUBMIT,
            Factor.OVERTAKEN,
            Factor.FIT,
            Factor.WAIT,
            Factor.SIZE,
            Factor.SHORT_ESTIMATE,
            Factor.SMALL_AREA);
    private static final int POPULATION = 24;

    /** Only part of the allowed wait is used in training, since the unseen half has worse luck. */
    private static final double MARGIN = 0.8;

    private final Supplier<Replay.Prepared> log;
    private final Threading threading;
    private final Goal goal;
    private final int generations;
    private final long seed;

    private record Goal(String name, ToDoubleFunction<Metrics> metric, double waitFactor) {}

    private record Row(String policy, String part, Metrics metrics) {}

    Tuner(Supplier<Replay.Prepared> log, Threading threading) {
        this(log, threading, new Goal("mean bounded slowdown", Metrics::meanBoundedSlowdown, 1.5), 20, 1);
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
        return new Tuner(log, threading, new Goal(name, metric, goal.waitFactor), generations, seed);
    }

    /** Limits the longest wait to a multiple of EASY's; 1.5 by default. */
    public Tuner longestWait(double timesEasy) {
        checkArgument(timesEasy > 0, "timesEasy must be positive: %s", timesEasy);
        return new Tuner(log, threading, new Goal(goal.name, goal.metric, timesEasy), generations, seed);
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
        Metrics easyTrain = Schedule.simulate(train, Policy.easy()).metrics();
        double[] genes;
        try (Workers workers = threading.open()) {
            genes = search(train, easyTrain, workers);
        }
        Policy policy = policy(genes, easyTrain);
        List<Schedule> unseen = List.of(Schedule.simulate(test, Policy.easy()), Schedule.simulate(test, policy));
        Metrics easy = unseen.get(0).metrics();
        Metrics tuned = unseen.get(1).metrics();

        double before = goal.metric.applyAsDouble(easy);
        double after = goal.metric.applyAsDouble(tuned);
        boolean withinLimit = tuned.maxWait() <= goal.waitFactor * easy.maxWait();
        boolean better = withinLimit && after < before - 0.01 * Math.abs(before);
        String summary = (better
                        ? "The tuned policy cuts " + goal.name + " by "
                                + Text.percent((before - after) / Math.abs(before))
                        : "The tuned policy is no better than EASY"
                                + (withinLimit ? "" : ", as it breaks the limit on the longest wait"))
                + ". On the unseen half it has " + Text.number(after) + " against EASY's " + Text.number(before)
                + ", and a longest wait of " + Metrics.time((double) tuned.maxWait()) + " against "
                + Metrics.time((double) easy.maxWait()) + ".";
        List<Row> rows = List.of(
                new Row("easy", "train", easyTrain),
                new Row("tuned", "train", Schedule.simulate(train, policy).metrics()),
                new Row("easy", "test", easy),
                new Row("tuned", "test", tuned));
        return new Tuning(
                Result.builder(summary)
                        .warnings(prepared.warnings())
                        .inputs(prepared.inputs())
                        .table(Metrics.addTo(
                                        Table.of("tuning", "Metrics on each half of the log, in seconds", rows)
                                                .column("policy", Row::policy)
                                                .column("part", Row::part),
                                        Row::metrics)
                                .build())
                        .table(Table.of(
                                        "weights",
                                        "Under EASY; jobs that have waited over " + guard(genes, easyTrain)
                                                + " s go first",
                                        priority(genes).weights().entrySet().asList())
                                .column("factor", Map.Entry::getKey)
                                .column("weight", Map.Entry::getValue)
                                .build())
                        .chart(ScheduleCharts.sideBySide(unseen, "The unseen half", goal.name, goal.metric))
                        .chart(ScheduleCharts.queueLength(unseen)),
                policy,
                tuned,
                easy,
                better);
    }

    private double[] search(Workload train, Metrics easy, Workers workers) {
        double limit = Math.max(1, Math.max(Math.min(1, goal.waitFactor), MARGIN * goal.waitFactor) * easy.maxWait());
        ToDoubleFunction<Genotype<DoubleGene>> cost = genotype -> {
            Metrics metrics =
                    Schedule.simulate(train, policy(genes(genotype), easy)).metrics();
            return goal.metric.applyAsDouble(metrics)
                    + 3 * Math.abs(goal.metric.applyAsDouble(easy)) * Math.max(0, metrics.maxWait() / limit - 1);
        };
        // The algorithm runs on this thread with its own generator; only the replays are spread out.
        Evaluator<DoubleGene, Double> evaluator = population -> ISeq.of(workers.<Phenotype<DoubleGene, Double>>map(
                population.size(),
                i -> population.get(i).isEvaluated()
                        ? population.get(i)
                        : population
                                .get(i)
                                .withFitness(
                                        cost.applyAsDouble(population.get(i).genotype()))));
        return RandomRegistry.with(
                new Random(seed),
                random -> genes(new Engine.Builder<>(
                                evaluator, Genotype.of(DoubleChromosome.of(-1, 1, FACTORS.size() + 1)))
                                .minimizing()
                                .populationSize(POPULATION)
                                .offspringFraction(0.8)
                                .executor(Runnable::run)
                                .survivorsSelector(new EliteSelector<>(2))
                                .alterers(new LineCrossover<>(0.6), new GaussianMutator<>(0.25))
                                .build()
                                .stream(firstGuesses())
                                .limit(generations)
                                .map(result -> {
                                    workers.progress().update("Tuning", (int) result.generation(), generations);
                                    return result;
                                })
                                .collect(EvolutionResult.toBestGenotype())));
    }

    /** Arrival order, and short or small jobs first under guards of several lengths; the rest start at random. */
    private static List<Genotype<DoubleGene>> firstGuesses() {
        List<Genotype<DoubleGene>> guesses = new ArrayList<>();
        for (Factor factor : List.of(Factor.WAIT, Factor.SHORT_ESTIMATE, Factor.SMALL_AREA)) {
            for (double guard : new double[] {-0.6, -0.2, 0.2, 0.6}) {
                guesses.add(Genotype.of(DoubleChromosome.of(IntStream.rangeClosed(0, FACTORS.size())
                        .mapToObj(i -> DoubleGene.of(
                                i == FACTORS.size() ? guard : FACTORS.get(i).equals(factor) ? 0.9 : 0, -1, 1))
                        .toList())));
            }
        }
        return guesses;
    }

    private static double[] genes(Genotype<DoubleGene> genotype) {
        return genotype.chromosome().stream()
                .mapToDouble(DoubleGene::doubleValue)
                .toArray();
    }

    /** Cubing gives small weights as much of the search as large ones, and rounding makes the printed ones exact. */
    private static Priority priority(double[] genes) {
        Priority priority = Priority.of(FACTORS.get(0), 0);
        for (int i = 0; i < FACTORS.size(); i++) {
            priority = priority.with(FACTORS.get(i), Math.rint(1000 * Math.pow(genes[i], 3)) / 1000 + 0.0);
        }
        return priority;
    }

    private long guard(double[] genes, Metrics easy) {
        return Math.round((genes[FACTORS.size()] + 1) / 2 * MARGIN * goal.waitFactor * easy.maxWait());
    }

    private Policy policy(double[] genes, Metrics easy) {
        return Policy.easy("tuned", priority(genes).guarded(Duration.ofSeconds(guard(genes, easy))));
    }
}
