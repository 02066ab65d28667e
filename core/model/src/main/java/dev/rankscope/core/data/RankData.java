package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one rank yields: compact, immutable and serialisable. Parts that were not asked for may be empty. */
public final class RankData implements Serializable {
    private static final long serialVersionUID = 2;

    private final Origin origin;
    private final ImmutableList<String> warnings;
    private final Content content;

    /** Everything but the names of files. */
    record Content(
            ImmutableList<Group> groups,
            ImmutableList<Step> steps,
            Intervals windows,
            Calls calls,
            Compute compute,
            Kernels kernels,
            Slices slices,
            Workload workload,
            @Nullable DeviceUse use,
            Facts facts)
            implements Serializable {}

    /**
     * What is known of the capture as a whole.
     *
     * @param leastSize how many ranks the job has at least
     * @param fingerprint what copies of one capture share, whatever was asked for
     */
    record Facts(
            ImmutableList<Link> links,
            ImmutableMap<String, Duration> transits,
            int kernellessCalls,
            int hiddenGraphs,
            int leastSize,
            long fingerprint,
            Kin kin)
            implements Serializable {
        Facts and(Facts later) {
            Map<String, Duration> both = new TreeMap<>(transits);
            later.transits.forEach((group, time) -> both.merge(group, time, Duration::plus));
            return new Facts(
                    ImmutableList.copyOf(Iterables.concat(links, later.links)),
                    ImmutableMap.copyOf(both),
                    kernellessCalls + later.kernellessCalls,
                    hiddenGraphs + later.hiddenGraphs,
                    Math.max(leastSize, later.leastSize),
                    fingerprint + later.fingerprint,
                    kin);
        }
    }

    /**
     * How a capture relates to others.
     *
     * @param merged whether its file was put together from the ranks' own
     * @param lengths the sum of its events' durations, which moving them to another clock keeps
     */
    record Kin(ProcessFacts process, boolean merged, long lengths) implements Serializable {}

    RankData(Origin origin, ImmutableList<String> warnings, Content content) {
        this.origin = origin;
        this.warnings = warnings;
        this.content = content;
    }

    /** Returns the global rank. Every rank of a profile has one; for a capture that was just read, ask {@link #origin}. */
    public int rank() {
        return origin.rank().orElseThrow();
    }

    /** Returns where the data comes from. */
    public Origin origin() {
        return origin;
    }

    /** Returns the process groups that the rank declares. */
    public ImmutableList<Group> groups() {
        return content.groups;
    }

    /** Returns the marked steps, in order of time. */
    public ImmutableList<Step> steps() {
        return content.steps;
    }

    /** Returns when the profiler was recording: from the first event to the last of each capture. */
    public Intervals windows() {
        return content.windows;
    }

    /** Returns the communication calls. */
    public Calls calls() {
        return content.calls;
    }

    /** Returns the digest of its compute. */
    public Compute compute() {
        return content.compute;
    }

    /** Returns every kernel and copy. */
    public Kernels kernels() {
        return content.kernels;
    }

    /** Returns the host's slices. */
    public Slices slices() {
        return content.slices;
    }

    /** Returns the sizes of its operators over time, which need {@link Needs.Part#LAUNCHES}. */
    public Workload workload() {
        return content.workload;
    }

    /** Returns where the device's time went, which needs {@link Needs.Part#DEVICE_USE}. */
    public DeviceUse deviceUse() {
        return content.use != null
                ? content.use
                : new DeviceSweep(kernels(), slices(), calls(), steps(), windows()).run();
    }

    @Nullable
    DeviceUse digestedUse() {
        return content.use;
    }

    /** Returns the traffic that it measured between ranks. */
    public ImmutableList<Link> links() {
        return content.facts.links;
    }

    /** Returns, for each group, how long the profiler saw data really move in its calls. Only Ascend records it. */
    public ImmutableMap<String, Duration> transits() {
        return content.facts.transits;
    }

    /** Returns how many calls the host made that launched no kernel, as on copy engines. They are not among {@link #calls}. */
    public int kernellessCalls() {
        return content.facts.kernellessCalls;
    }

    /**
     * Returns the rank with some more of its kernels taken for calls, of the kind that a function gives for their name. It must have been read with {@link
     * Needs.Part#KERNELS}, and then keeps only what {@code needs} asks for.
     */
    public RankData withCommunication(Function<String, Optional<CallKind>> kernels, Needs needs) {
        return new RankData(origin, warnings, CaptureWindows.reclassify(this, kernels, needs));
    }

    /** Returns every loss and repair, each naming its file. */
    public ImmutableList<String> warnings() {
        return warnings;
    }

    /** Returns how many replays of a CUDA graph were recorded without the kernels inside, which may include collectives. */
    public int hiddenGraphs() {
        return content.facts.hiddenGraphs;
    }

    /** Returns the rank with further warnings. */
    public RankData withWarnings(List<String> more) {
        return new RankData(origin, ImmutableList.copyOf(Iterables.concat(warnings, more)), content);
    }

    RankData withCalls(Calls calls) {
        return new RankData(
                origin,
                warnings,
                new Content(
                        content.groups,
                        content.steps,
                        content.windows,
                        calls,
                        content.compute,
                        content.kernels,
                        content.slices,
                        content.workload,
                        content.use,
                        content.facts));
    }

    Facts facts() {
        return content.facts;
    }

    RankData numbered(int rank) {
        return new RankData(origin.with(origin.source(), rank), warnings, content);
    }

    RankData withMessages(UnaryOperator<String> change) {
        return new RankData(
                origin.with(change.apply(origin.source()), origin.rank().orElse(-1)),
                warnings.stream().map(change).collect(toImmutableList()),
                content);
    }

    @Override
    public String toString() {
        return (origin.rank().isPresent() ? "rank " + rank() : "a rank") + ": " + Text.count(steps().size(), "step")
                + ", " + Text.count(calls().size(), "call") + ", from " + Text.line(origin.source());
    }
}
