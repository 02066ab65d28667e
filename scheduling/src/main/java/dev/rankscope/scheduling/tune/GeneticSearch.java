package dev.rankscope.scheduling.tune;

import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.Metrics;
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
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** Minimises a cost over genes from -1 to 1. One seed gives one answer, whatever the number of threads. */
public final class GeneticSearch {
    private static final int POPULATION = 24;

    /** Only part of the allowed wait is used in training, since the unseen half has worse luck. */
    static final double MARGIN = 0.8;

    private GeneticSearch() {}

    /** Returns a metric, with a penalty where the longest wait comes near {@code waitFactor} times that of the present policy. */
    public static double cost(Metrics tried, Metrics present, ToDoubleFunction<Metrics> metric, double waitFactor) {
        double limit = Math.max(1, Math.max(Math.min(1, waitFactor), MARGIN * waitFactor) * present.maxWait());
        return metric.applyAsDouble(tried)
                + 3 * Math.abs(metric.applyAsDouble(present)) * Math.max(0, tried.maxWait() / limit - 1);
    }

    /** The rest of the first generation is random. */
    public static double[] minimise(
            ToDoubleFunction<double[]> cost, List<double[]> guesses, int generations, long seed, Workers workers) {
        // The algorithm runs on this thread with its own generator; only the replays are spread out.
        Evaluator<DoubleGene, Double> evaluator = population -> ISeq.of(workers.<Phenotype<DoubleGene, Double>>map(
                population.size(),
                i -> population.get(i).isEvaluated()
                        ? population.get(i)
                        : population
                                .get(i)
                                .withFitness(cost.applyAsDouble(
                                        genes(population.get(i).genotype())))));
        return RandomRegistry.with(
                new Random(seed),
                random -> genes(new Engine.Builder<>(
                                evaluator, Genotype.of(DoubleChromosome.of(-1, 1, guesses.get(0).length)))
                                .minimizing()
                                .populationSize(POPULATION)
                                .offspringFraction(0.8)
                                .executor(Runnable::run)
                                .survivorsSelector(new EliteSelector<>(2))
                                .alterers(new LineCrossover<>(0.6), new GaussianMutator<>(0.25))
                                .build()
                                .stream(guesses.stream()
                                        .map(guess -> Genotype.of(DoubleChromosome.of(Arrays.stream(guess)
                                                .mapToObj(gene -> DoubleGene.of(gene, -1, 1))
                                                .toList())))
                                        .toList())
                                .limit(generations)
                                .map(result -> {
                                    workers.progress().update("Tuning", (int) result.generation(), generations);
                                    return result;
                                })
                                .collect(EvolutionResult.toBestGenotype())));
    }

    private static double[] genes(Genotype<DoubleGene> genotype) {
        return genotype.chromosome().stream()
                .mapToDouble(DoubleGene::doubleValue)
                .toArray();
    }
}
