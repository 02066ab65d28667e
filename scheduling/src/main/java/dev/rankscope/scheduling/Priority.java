package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.view.ScheduleHeadings;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A weighted sum of named factors. Immutable. */
public final class Priority implements QueueOrder {
    private final ImmutableList<Term> terms;

    private record Term(Factor factor, double weight) {}

    private Priority(List<Term> terms) {
        this.terms = ImmutableList.copyOf(terms);
    }

    /** Starts a priority with one factor. */
    public static Priority of(Factor factor, double weight) {
        return new Priority(List.of()).with(factor, weight);
    }

    /** Weighs, in this order: user rank, few submissions, time used, early submit, times overtaken, fit and wait. */
    public static Priority sevenFactors(double... weights) {
        checkArgument(weights.length == 7, "It takes seven weights, not %s", weights.length);
        return of(Factor.userRank(Map.of()), weights[0])
                .with(Factor.FEW_SUBMISSIONS, weights[1])
                .with(Factor.TIME_USED, weights[2])
                .with(Factor.EARLY_SUBMIT, weights[3])
                .with(Factor.OVERTAKEN, weights[4])
                .with(Factor.FIT, weights[5])
                .with(Factor.WAIT, weights[6]);
    }

    /** Returns a priority like Slurm's: age up to seven days, fair share with a half-life of seven, and size. Add {@link Factor#qos}. */
    public static Priority multifactor(double age, double fairShare, double size) {
        return of(Factor.age(Duration.ofDays(7)), age)
                .with(Factor.fairShare(Duration.ofDays(7)), fairShare)
                .with(Factor.SIZE, size);
    }

    /** Adds a factor, or replaces the one of the same name. */
    public Priority with(Factor factor, double weight) {
        checkArgument(Double.isFinite(weight), "The weight of %s must be finite: %s", factor, weight);
        Map<String, Term> byName = new LinkedHashMap<>(Maps.uniqueIndex(terms, term -> term.factor.name()));
        byName.put(factor.name(), new Term(factor, weight));
        return new Priority(List.copyOf(byName.values()));
    }

    /** Gives users their ranks, keeping that factor's weight, or with a weight of 1 if there is none. */
    public Priority userRanks(Map<String, Integer> ranks) {
        Factor factor = Factor.userRank(ranks);
        return with(factor, requireNonNullElse(weights().get(factor.name()), 1.0));
    }

    /** Returns each factor's weight, in order. */
    public ImmutableMap<String, Double> weights() {
        return terms.stream().collect(ImmutableMap.toImmutableMap(term -> term.factor.name(), Term::weight));
    }

    /** Returns the factors themselves with their weights, in order. */
    public ImmutableMap<Factor, Double> factors() {
        return terms.stream().collect(ImmutableMap.toImmutableMap(Term::factor, Term::weight));
    }

    /** Returns a table of each factor's value, weight and contribution for the job at a position. */
    public Table explain(Backlog queue, int job) {
        double[] values = terms.stream()
                .mapToDouble(term -> term.factor.value().score(queue, job))
                .toArray();
        return Table.indexed(
                        "score",
                        "The score of job " + queue.job(job).id() + " is " + Text.number(score(queue, job)),
                        values.length)
                .column(ScheduleHeadings.FACTOR, i -> terms.get(i).factor.name())
                .column(ScheduleHeadings.VALUE, i -> values[i])
                .column(ScheduleHeadings.WEIGHT, i -> terms.get(i).weight)
                .column(ScheduleHeadings.CONTRIBUTION, i -> values[i] * terms.get(i).weight)
                .build();
    }

    @Override
    public double score(Backlog queue, int job) {
        double sum = 0;
        for (Term term : terms) {
            sum += term.weight == 0 ? 0 : term.weight * term.factor.value().score(queue, job);
        }
        return sum;
    }

    @Override
    public void scoreAll(Backlog queue, double[] scores) {
        double[] values = new double[queue.count()];
        Arrays.fill(scores, 0, values.length, 0);
        for (int i = 0; i < terms.size(); i++) {
            Term term = terms.get(i);
            if (term.weight != 0) {
                term.factor.value().scoreAll(queue, values);
                for (int job = 0; job < values.length; job++) {
                    scores[job] += term.weight * values[job];
                }
            }
        }
    }

    @Override
    public String toString() {
        return terms.stream()
                .map(term -> Text.number(term.weight) + " * " + term.factor)
                .collect(Collectors.joining(" + "));
    }
}
