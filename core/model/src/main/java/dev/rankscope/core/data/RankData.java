package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.function.UnaryOperator;

/** What one rank yields: compact, immutable and serialisable. Parts that were not asked for may be empty. */
public final class RankData implements Serializable {
    private static final long serialVersionUID = 2;

    private final Origin origin;
    private final ImmutableList<String> warnings;
    private final Content content;

    /**
     * Everything but the names of files.
     *
     * @param fingerprint what copies of one capture share, whatever was asked for
     */
    record Content(
            ImmutableList<Group> groups,
            ImmutableList<Step> steps,
            Intervals windows,
            Calls calls,
            Compute compute,
            Kernels kernels,
            Slices slices,
            ImmutableList<Link> links,
            long fingerprint)
            implements Serializable {}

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

    /** Returns the traffic that it measured between ranks. */
    public ImmutableList<Link> links() {
        return content.links;
    }

    /** Returns every loss and repair, each naming its file. */
    public ImmutableList<String> warnings() {
        return warnings;
    }

    long fingerprint() {
        return content.fingerprint;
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
