package dev.rankscope.breakdown;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.Differences;
import java.time.Duration;
import java.util.List;

/** A rank beside its peers, or a run beside its baseline: what takes longer in a step, and whether by length or by number. */
public final class Comparison extends Result {

    private final ImmutableList<Difference> kernels;
    private final ImmutableList<Difference> hostOperators;

    /**
     * What one kernel or host slice takes in a step on each side. The reference is the median peer, or the baseline.
     *
     * @param byCount the part of the growth that comes from being called more often; the rest is from slower calls
     */
    public record Difference(
            String name,
            Duration reference,
            Duration current,
            double referenceCalls,
            double currentCalls,
            Duration byCount) {
        /** Returns how much longer it takes than in the reference. */
        public Duration growth() {
            return current.minus(reference);
        }
    }

    Comparison(Builder content, List<Differences.Change<String>> kernels, List<Differences.Change<String>> host) {
        super(content);
        this.kernels = kernels.stream().map(Comparison::difference).collect(toImmutableList());
        hostOperators = host.stream().map(Comparison::difference).collect(toImmutableList());
    }

    private static Difference difference(Differences.Change<String> change) {
        return new Difference(
                change.name(),
                nanos(change.reference().time()),
                nanos(change.current().time()),
                change.reference().count(),
                change.current().count(),
                nanos(change.growthByCount()));
    }

    private static Duration nanos(double nanos) {
        return Duration.ofNanos(Math.round(nanos));
    }

    /** Returns the kernels and the copies by growth, the largest first. Communication is among them only against a baseline. */
    public ImmutableList<Difference> kernels() {
        return kernels;
    }

    /** Returns the host's slices by growth, without nested slices, communication and waiting for the device. */
    public ImmutableList<Difference> hostOperators() {
        return hostOperators;
    }
}
