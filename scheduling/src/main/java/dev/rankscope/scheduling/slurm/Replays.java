package dev.rankscope.scheduling.slurm;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Spread;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.Nodes;
import dev.rankscope.scheduling.engine.Starts;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Several replays of one configuration, of which only some jobs count. Scheduling is chaotic, so one alone says little. Immutable. */
public final class Replays {
    public final String name;
    public final SlurmModel model;
    public final ImmutableList<Starts> all;

    /** The position, and so the seed, of the replay with the middle mean wait. */
    public final int typical;

    public final Nodes typicalNodes;

    /** How many of the jobs that count have not started by the end, leaving out those that were cancelled or are barred. */
    public final Spread stillWaiting;

    /** Counts the jobs that start up to a time, and throws {@code InputException} if there are none. */
    public Replays(String name, SlurmModel model, List<SlurmModel.Played> played, IntPredicate counts, long until) {
        this.name = name;
        this.model = model;
        all = played.stream()
                .map(one -> new Starts(
                                name, model.work, only(one.start(), counts.and(job -> one.start()[job] <= until), name))
                        .until(until))
                .collect(toImmutableList());
        stillWaiting = Spread.of(played.stream()
                .mapToDouble(one -> IntStream.range(0, model.work.count())
                        .filter(counts.and(job -> one.start()[job] > until))
                        .count())
                .toArray());
        typical = Order.by(all.size(), i -> all.get(i).metrics().sumWait())[(all.size() - 1) / 2];
        typicalNodes = played.get(typical).nodes();
    }

    public static Replays of(
            String name, SlurmModel model, int count, IntPredicate counts, long until, Workers workers) {
        return new Replays(
                name,
                model,
                workers.map("Replaying", count, seed -> model.replay(seed, Optional.empty())),
                counts,
                until);
    }

    /** Returns the starts of the jobs that count. */
    private static long[] only(long[] start, IntPredicate counts, String name) {
        long[] kept = IntStream.range(0, start.length)
                .mapToLong(job -> counts.test(job) ? start[job] : ClusterState.NONE)
                .toArray();
        if (Arrays.stream(kept).allMatch(time -> time == ClusterState.NONE)) {
            throw new InputException("None of the chosen jobs can start under " + name
                    + ". Check its nodes and limits, and the filters.");
        }
        return kept;
    }

    public Starts typical() {
        return all.get(typical);
    }

    public Spread spread(ToDoubleFunction<Metrics> metric) {
        return Spread.of(all.stream().map(Starts::metrics).mapToDouble(metric).toArray());
    }

    /** Returns the mean of each metric. */
    public Metrics metrics() {
        ToDoubleFunction<ToDoubleFunction<Metrics>> mean =
                metric -> spread(metric).mean();
        return new Metrics(
                typical().metrics().jobs(),
                Math.round(mean.applyAsDouble(Metrics::sumWait)),
                mean.applyAsDouble(Metrics::meanWait),
                mean.applyAsDouble(Metrics::stdWait),
                mean.applyAsDouble(Metrics::medianWait),
                mean.applyAsDouble(Metrics::p95Wait),
                mean.applyAsDouble(Metrics::p99Wait),
                Math.round(mean.applyAsDouble(Metrics::maxWait)),
                mean.applyAsDouble(Metrics::meanResponse),
                mean.applyAsDouble(Metrics::meanSlowdown),
                mean.applyAsDouble(Metrics::meanBoundedSlowdown),
                Math.round(mean.applyAsDouble(Metrics::makespan)),
                mean.applyAsDouble(Metrics::throughput),
                mean.applyAsDouble(Metrics::utilisation));
    }
}
