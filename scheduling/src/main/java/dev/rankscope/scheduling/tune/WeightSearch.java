package dev.rankscope.scheduling.tune;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.Factor;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Priority;
import dev.rankscope.scheduling.engine.Simulator;
import dev.rankscope.scheduling.engine.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The search on a flat pool. Its genes are a weight for each factor, and last the length of the starvation guard. */
public final class WeightSearch {
    public static final ImmutableList<Factor> FACTORS = ImmutableList.of(
            Factor.FEW_SUBMISSIONS,
            Factor.TIME_USED,
            Factor.EARLY_SUBMIT,
            Factor.OVERTAKEN,
            Factor.FIT,
            Factor.WAIT,
            Factor.SIZE,
            Factor.SHORT_ESTIMATE,
            Factor.SMALL_AREA);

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
        return GeneticSearch.minimise(
                genes -> GeneticSearch.cost(Simulator.run(train, policy(genes)).metrics(), easy, metric, waitFactor),
                firstGuesses(),
                generations,
                seed,
                workers);
    }

    /** Arrival order, and short or small jobs first under guards of several lengths; the rest start at random. */
    private static List<double[]> firstGuesses() {
        List<double[]> guesses = new ArrayList<>();
        for (Factor factor : List.of(Factor.WAIT, Factor.SHORT_ESTIMATE, Factor.SMALL_AREA)) {
            for (double guard : new double[] {-0.6, -0.2, 0.2, 0.6}) {
                double[] genes = new double[FACTORS.size() + 1];
                genes[FACTORS.indexOf(factor)] = 0.9;
                genes[FACTORS.size()] = guard;
                guesses.add(genes);
            }
        }
        return guesses;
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
        return Math.round((genes[FACTORS.size()] + 1) / 2 * GeneticSearch.MARGIN * waitFactor * easy.maxWait());
    }

    public Policy policy(double[] genes) {
        return Policy.easy("tuned", priority(genes).guarded(Duration.ofSeconds(guard(genes))));
    }
}
