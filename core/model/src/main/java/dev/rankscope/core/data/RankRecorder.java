package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes one rank's events in any order, and turns them into {@link RankData}. Not thread-safe.
 *
 * <p>Times are nanoseconds on the rank's own clock. An event that ends before it starts, or lasts over 30 days, is set
 * aside with a warning. More than {@link #MAX_EVENTS} retained events are refused.
 */
public final class RankRecorder {
    /** The most events that one capture may retain. */
    public static final int MAX_EVENTS = 200_000_000;

    /** Rank numbers are below this. */
    public static final int MAX_RANKS = 1 << 20;

    private static final long LONGEST = Duration.ofDays(30).toNanos();
    private static final long LATEST = Long.MAX_VALUE / 2;

    private final String source;
    private final boolean keepsCalls;
    private final boolean keepsKernels;
    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private final CallLog calls = new CallLog();
    private final KernelLog kernels = new KernelLog();
    private final SliceLog slices;
    private final List<Link> links = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private int rank = -1;
    private int worldSize;
    private int device = -1;
    private String hostId = "";
    private String hostName = "";
    private boolean onCpu;
    private long origin;
    private long impossible;
    private int events;

    /** Starts a rank that keeps what {@code needs} asks for; {@code source} names it in messages. */
    public RankRecorder(String source, Needs needs) {
        this.source = source;
        this.keepsCalls = needs.has(Needs.Part.CALLS);
        this.keepsKernels = needs.has(Needs.Part.COMPUTE);
        this.slices = new SliceLog(needs);
    }

    /** Sets the global rank. */
    @CanIgnoreReturnValue
    public RankRecorder rank(int number) {
        rank = number;
        return this;
    }

    /** Sets the number of ranks in the job, captured or not. */
    @CanIgnoreReturnValue
    public RankRecorder worldSize(int ranks) {
        worldSize = ranks;
        return this;
    }

    /** Sets the device's number on its machine. */
    @CanIgnoreReturnValue
    public RankRecorder device(int number) {
        device = number;
        return this;
    }

    /** Sets the machine: an id that only its ranks share, and a name for readers. */
    @CanIgnoreReturnValue
    public RankRecorder host(String id, String name) {
        hostId = id;
        hostName = name;
        return this;
    }

    /** Says that the job has no device, so that host operators are its compute. */
    @CanIgnoreReturnValue
    public RankRecorder computesOnCpu() {
        onCpu = true;
        return this;
    }

    /** Adds a constant to every time, whether recorded before or after. */
    @CanIgnoreReturnValue
    public RankRecorder timeOrigin(long nanos) {
        origin = Math.max(-LATEST, Math.min(LATEST, nanos));
        return this;
    }

    /** Declares a group of this rank, with a role such as {@code dp} or none, and all its members. */
    @CanIgnoreReturnValue
    public RankRecorder group(String name, String role, Collection<Integer> ranks) {
        groups.put(name, new Group(name, role, ImmutableSortedSet.copyOf(ranks)).shared());
        return this;
    }

    /** Marks a training step. */
    @CanIgnoreReturnValue
    public RankRecorder step(int number, long start, long end) {
        if (accept(start, end)) {
            steps.add(new Step(number, start, end));
        }
        return this;
    }

    /** Records a communication call that has no sequence number, from arrival to end. */
    @CanIgnoreReturnValue
    public RankRecorder call(CallKind kind, long start, long end) {
        return call(kind, Calls.UNNUMBERED, start, start, end);
    }

    /** Records a communication call. It belongs to the step in which the host launched it. */
    @CanIgnoreReturnValue
    public RankRecorder call(CallKind kind, int sequence, long launch, long start, long end) {
        if (keepsCalls && accept(start, end)) {
            calls.add(kind, sequence, launch, start, end);
        }
        return this;
    }

    /** Records device work other than communication. */
    @CanIgnoreReturnValue
    public RankRecorder kernel(String name, long start, long end) {
        return kernel(name, start, start, end);
    }

    /** Records device work other than communication. It belongs to the step in which the host launched it. */
    @CanIgnoreReturnValue
    public RankRecorder kernel(String name, long launch, long start, long end) {
        if (keepsKernels && accept(start, end)) {
            kernels.add(name, launch, start, end);
        }
        return this;
    }

    /** Records a named range on a host thread, such as an annotation. */
    @CanIgnoreReturnValue
    public RankRecorder range(String name, long thread, long start, long end) {
        return slice(SliceLog.RANGE, name, thread, start, end, -1);
    }

    /** Records a framework operator, with the sequence number that ties forward to backward, or -1. */
    @CanIgnoreReturnValue
    public RankRecorder operator(String name, long thread, long start, long end, long sequence) {
        return slice(SliceLog.OPERATOR, name, thread, start, end, sequence);
    }

    /** Records an operator that issues or awaits communication. Neither it nor operators around it are compute. */
    @CanIgnoreReturnValue
    public RankRecorder communicationOperator(String name, long thread, long start, long end) {
        return slice(SliceLog.COMMUNICATION, name, thread, start, end, -1);
    }

    /** Records traffic between two ranks. */
    @CanIgnoreReturnValue
    public RankRecorder link(Link link) {
        links.add(link);
        return this;
    }

    /** Reports a loss, a repair or an inference. The source's name is put before it. */
    @CanIgnoreReturnValue
    public RankRecorder warn(String warning) {
        warnings.add(source + ": " + warning);
        return this;
    }

    /** Returns the rank's data, in O(n log n). */
    public RankData build() {
        if (rank >= MAX_RANKS || worldSize > MAX_RANKS) {
            throw new InputException(source + " names rank " + rank + " of " + worldSize + ", past the limit of "
                    + MAX_RANKS + " ranks. Check that the file is intact.");
        }
        ImmutableList<Step> marked = steps.stream()
                .distinct()
                .map(step -> new Step(step.number(), step.start() + origin, step.end() + origin))
                .sorted(Comparator.comparingLong(Step::start))
                .collect(toImmutableList());
        SliceLog.Digest host = slices.digest(marked, origin, onCpu);
        ImmutableList.Builder<String> said = ImmutableList.<String>builder().addAll(warnings);
        if (impossible > 0) {
            said.add(source + ": set aside " + Text.count(impossible, "event") + " with impossible times.");
        }
        return new RankData(
                new Origin(source, Math.max(-1, rank), Math.max(0, worldSize), hostId, hostName, device),
                ImmutableList.copyOf(groups.values()),
                marked,
                calls.build(marked, origin),
                kernels.build(marked, origin, host),
                host.slices(),
                ImmutableList.copyOf(links),
                said.build());
    }

    @CanIgnoreReturnValue
    private RankRecorder slice(int sort, String name, long thread, long start, long end, long sequence) {
        if (slices.wants(sort, name) && accept(start, end)) {
            slices.add(sort, name, thread, start, end, sequence);
        }
        return this;
    }

    private boolean accept(long start, long end) {
        if (start < -LATEST || end > LATEST || end < start || end - start > LONGEST) {
            impossible++;
            return false;
        }
        if (++events > MAX_EVENTS) {
            throw new InputException(source + " has more than " + MAX_EVENTS + " events to keep. Profile fewer steps.");
        }
        if ((events & 0xfff) == 0) {
            Workers.checkInterrupted();
        }
        return true;
    }
}
