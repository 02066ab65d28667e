package dev.rankscope.scheduling.tune;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.Factor;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Priority;
import dev.rankscope.scheduling.engine.Simulator;
import dev.rankscope.scheduling.engine.Workload;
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
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A genetic search. Its genes are a weight for each factor, and last the length of the starvation guard. */
public final class WeightSearch {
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

    private final ToDoubleFunction<Metrics> metric;
    private final double waitFactor;
    private final Metrics easy;

    /** Minimises a metric, while the longest wait stays within {@code waitFactor} times that of plain EASY, which has {@code easy}. */
    public WeightSearch(ToDoubleFunction<Metrics> metric, double waitFactor, Metrics easy) {
        this.metric = metric;
        this.waitFactor = waitFactor;
        this.easy = easy;
    }

    /** Returns the genes of the best policy on a workload. */
    public double[] search(Workload train, int generations, long seed, Workers workers) {
        double limit = Math.max(1, Math.max(Math.min(1, waitFactor), MARGIN * waitFactor) * easy.maxWait());
        ToDoubleFunction<Genotype<DoubleGene>> cost = genotype -> {
            Metrics metrics = Simulator.run(train, policy(genes(genotype))).metrics();
            return metric.applyAsDouble(metrics)
                    + 3 * Math.abs(metric.applyAsDouble(easy)) * Math.max(0, metrics.maxWait() / limit - 1);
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
    public static Priority priority(double[] genes) {
        Priority priority = Priority.of(FACTORS.get(0), 0);
        for (int i = 0; i < FACTORS.size(); i++) {
            priority = priority.with(FACTORS.get(i), Math.rint(1000 * Math.pow(genes[i], 3)) / 1000 + 0.0);
        }
        return priority;
    }

    public long guard(double[] genes) {
        return Math.round((genes[FACTORS.size()] + 1) / 2 * MARGIN * waitFactor * easy.maxWait());
    }

    public Policy policy(double[] genes) {
        return Policy.easy("tuned", priority(genes).guarded(Duration.ofSeconds(guard(genes))));
    }
}
