package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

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

    private static final Track SOME_STREAM = new Track.DeviceStream(0, 0);
    private static final long LONGEST = Duration.ofDays(30).toNanos();
    private static final long LATEST = Long.MAX_VALUE / 2;

    private final String source;
    private final Needs needs;
    private final boolean keepsCalls;
    private final boolean keepsKernels;
    private final boolean keepsRuntime;
    private final boolean keepsSlices;
    private final boolean keepsOperators;
    private final Recording recording;
    private final List<String> warnings = new ArrayList<>();
    private int rank = -1;
    private int worldSize;
    private int device = -1;
    private String hostId = "";
    private String deviceModel = "";
    private String hostName = "";

    private long impossible;
    private int events;

    /** Starts a rank that keeps what {@code needs} asks for; {@code source} names it in messages. */
    public RankRecorder(String source, Needs needs) {
        this.source = source;
        this.keepsCalls = needs.has(Needs.Part.CALLS);
        this.keepsKernels = needs.hasDeviceWork();
        keepsRuntime = needs.hasRuntimeCalls();
        keepsSlices = needs.has(Needs.Part.COMPUTE) || needs.has(Needs.Part.DEVICE_USE);
        keepsOperators = needs.has(Needs.Part.OPERATORS);
        this.needs = needs;
        this.recording = new Recording(source);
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

    /** Sets the device's model, such as {@code NVIDIA H100}. */
    @CanIgnoreReturnValue
    public RankRecorder deviceModel(String model) {
        deviceModel = model;
        return this;
    }

    /** Says that the job has at least so many ranks, where its size is not stated but a group's is. */
    @CanIgnoreReturnValue
    public RankRecorder atLeast(int ranks) {
        recording.leastSize = Math.max(recording.leastSize, Math.min(ranks, MAX_RANKS));
        return this;
    }

    /** Sets the machine: an id that only its ranks share, and a name for readers. */
    @CanIgnoreReturnValue
    public RankRecorder host(String id, String name) {
        hostId = id;
        hostName = name;
        return this;
    }

    /** Describes the process, for a capture that may state no rank. */
    @CanIgnoreReturnValue
    public RankRecorder process(ProcessFacts facts) {
        recording.process = facts;
        return this;
    }

    /** Says that the file was put together from the ranks' own, which are preferred if they are there too. */
    @CanIgnoreReturnValue
    public RankRecorder merged() {
        recording.merged = true;
        return this;
    }

    /** Says that the job has no device, so that host operators are its compute. */
    @CanIgnoreReturnValue
    public RankRecorder computesOnCpu() {
        recording.onCpu = true;
        return this;
    }

    /** Adds a constant to every time, whether recorded before or after. */
    @CanIgnoreReturnValue
    public RankRecorder timeOrigin(long nanos) {
        recording.origin = Math.max(-LATEST, Math.min(LATEST, nanos));
        return this;
    }

    /** Declares a process group of this rank, with all its members. */
    @CanIgnoreReturnValue
    public RankRecorder group(String name, Collection<Integer> ranks) {
        return group(name, "", ranks);
    }

    /** Declares a process group of this rank, with a role such as {@code dp}, and all its members. */
    @CanIgnoreReturnValue
    public RankRecorder group(String name, String role, Collection<Integer> ranks) {
        recording.groups.put(name, Group.of(name, role, ranks));
        return this;
    }

    /** Says that the descriptions of communication kernels know a group under another name. */
    @CanIgnoreReturnValue
    public RankRecorder groupAlias(String alias, String name) {
        recording.kernelCalls.alias(alias, name);
        return this;
    }

    /** Puts the communication kernels that name no group into this one. */
    @CanIgnoreReturnValue
    public RankRecorder defaultGroup(String name) {
        recording.kernelCalls.defaultGroup(name);
        return this;
    }

    /** Marks a training step. */
    @CanIgnoreReturnValue
    public RankRecorder step(int number, long start, long end) {
        if (accept(true, start, end)) {
            recording.steps.add(new Step(number, start, end));
        }
        return this;
    }

    /** Records a communication call, from arrival to end. */
    @CanIgnoreReturnValue
    public RankRecorder call(CallKind kind, long start, long end) {
        return call(kind, OptionalInt.empty(), Launch.UNKNOWN, start, end);
    }

    /** Records a communication call, with its number within its group and its launch. */
    @CanIgnoreReturnValue
    public RankRecorder call(CallKind kind, OptionalInt sequence, Launch launch, long start, long end) {
        if (accept(keepsCalls, start, end)) {
            recording.calls.add(kind, sequence.orElse(Calls.UNNUMBERED), launch, start, end);
        }
        return this;
    }

    /** Records a kernel. One that is named like a communication library's becomes a call. */
    @CanIgnoreReturnValue
    public RankRecorder kernel(String name, long start, long end) {
        return kernel(name, SOME_STREAM, Launch.UNKNOWN, start, end);
    }

    /** Records a kernel with its stream and its launch. One that is named like a communication library's becomes a call. */
    @CanIgnoreReturnValue
    public RankRecorder kernel(String name, Track stream, Launch launch, long start, long end) {
        Kernels.Category category = recording.kernels.categoryOf(name);
        if (category != null) {
            deviceWork(category, name, stream, launch, start, end);
        }
        return this;
    }

    /** Records a kernel that says which call it runs. The slices around its launch fill in what it leaves out. */
    @CanIgnoreReturnValue
    public RankRecorder communicationKernel(
            String name, CallKind kind, OptionalInt sequence, Track stream, Launch launch, long start, long end) {
        if (deviceWork(Kernels.Category.COMMUNICATION, name, stream, launch, start, end)) {
            recording.kernels.describeLatest(
                    new KernelCalls.Description(kind, sequence.orElse(Calls.UNNUMBERED), start, end));
        }
        return this;
    }

    /** Records the replay of a CUDA graph whose kernels are unknown. It counts as compute, and as a reason for doubt. */
    @CanIgnoreReturnValue
    public RankRecorder graph(Track stream, Launch launch, long start, long end) {
        recording.hiddenGraphs++;
        return kernel(Kernels.GRAPH, stream, launch, start, end);
    }

    /** States how a step's device time is split, for a profile that has totals in place of kernels. */
    @CanIgnoreReturnValue
    public RankRecorder split(int step, Map<DeviceUse.State, Duration> states) {
        recording.splits.put(step, ImmutableMap.copyOf(states));
        return this;
    }

    /** Records a copy or a memset on the device. */
    @CanIgnoreReturnValue
    public RankRecorder copy(String name, Track stream, Launch launch, long start, long end) {
        deviceWork(Kernels.Category.COPY, name, stream, launch, start, end);
        return this;
    }

    /** Records a call of the device's runtime, such as {@code cudaLaunchKernel}. Work refers to it with {@link Launch#by}. */
    @CanIgnoreReturnValue
    public RankRecorder runtimeCall(String name, long thread, long correlation, long start, long end) {
        if (accept(keepsCalls || keepsKernels, start, end)) {
            int row = keepsRuntime || (keepsKernels && Blocking.isPossible(name, start, end))
                    ? recording.slices.add(Slices.Category.RUNTIME, name, new Track.HostThread(thread), start, end, -1)
                    : -1;
            recording.linker.add(correlation, thread, start, row, name.contains("GraphLaunch"));
        }
        return this;
    }

    /** Says what the communication kernels are that a thread launches between two moments. */
    @CanIgnoreReturnValue
    public RankRecorder describeCalls(CallKind kind, OptionalInt sequence, long thread, long start, long end) {
        if (keepsCalls) {
            recording.kernelCalls.describe(
                    thread, new KernelCalls.Description(kind, sequence.orElse(Calls.UNNUMBERED), start, end));
        }
        return this;
    }

    /** Records a named range on a host thread, such as an annotation. */
    @CanIgnoreReturnValue
    public RankRecorder range(String name, long thread, long start, long end) {
        return slice(Slices.Category.RANGE, name, thread, start, end, -1);
    }

    /** Records a framework operator. */
    @CanIgnoreReturnValue
    public RankRecorder operator(String name, long thread, long start, long end) {
        return operator(name, thread, start, end, -1);
    }

    /** Records a framework operator, with the sequence number that ties forward to backward. A negative one is ignored. */
    @CanIgnoreReturnValue
    public RankRecorder operator(String name, long thread, long start, long end, long sequence) {
        return slice(Slices.Category.OPERATOR, name, thread, start, end, sequence);
    }

    /** Records an operator that issues or awaits communication. Neither it nor operators around it are compute. */
    @CanIgnoreReturnValue
    public RankRecorder communicationOperator(String name, long thread, long start, long end) {
        return slice(Slices.Category.COMMUNICATION, name, thread, start, end, -1);
    }

    /**
     * Adds to the work that the rank was given in the step around a moment: tokens, or the elements of an operator's
     * input. A rank with more work than its peers is then not taken for a slower one.
     */
    @CanIgnoreReturnValue
    public RankRecorder workload(long time, long amount) {
        if (amount > 0 && accept(keepsKernels, time, time)) {
            recording.workload.add(time, amount);
        }
        return this;
    }

    /** Adds to the time for which the profiler saw data really move in a group's calls, waiting left out. */
    @CanIgnoreReturnValue
    public RankRecorder transit(String group, Duration time) {
        recording.transits.merge(group, time, Duration::plus);
        return this;
    }

    /** Records traffic between two ranks. */
    @CanIgnoreReturnValue
    public RankRecorder link(Link link) {
        recording.links.add(link);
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
        ImmutableList.Builder<String> said = ImmutableList.<String>builder().addAll(warnings);
        RankData.Content content = recording.digest(needs, warning -> said.add(source + ": " + warning));
        if (impossible > 0) {
            said.add(source + ": set aside " + Text.count(impossible, "event") + " with impossible times.");
        }
        return new RankData(
                new Origin(source, rank, worldSize, hostId, hostName, device, deviceModel), said.build(), content);
    }

    @CanIgnoreReturnValue
    private boolean deviceWork(
            Kernels.Category category, String name, Track stream, Launch launch, long start, long end) {
        if (category == Kernels.Category.COMPUTE) {
            recording.kernels.computes(stream);
        }
        boolean kept = accept(keepsKernels || (keepsCalls && category == Kernels.Category.COMMUNICATION), start, end);
        if (kept) {
            recording.kernels.add(category, name, stream, launch, start, end);
        }
        return kept;
    }

    @CanIgnoreReturnValue
    private RankRecorder slice(
            Slices.Category category, String name, long thread, long start, long end, long sequence) {
        if (accept(
                keepsSlices || (keepsOperators && category != Slices.Category.RANGE) || needs.hasSlice(name),
                start,
                end)) {
            recording.slices.add(category, name, new Track.HostThread(thread), start, end, sequence);
        }
        return this;
    }

    private boolean accept(boolean wanted, long start, long end) {
        if (start < -LATEST || end > LATEST || end < start || end - start > LONGEST) {
            impossible += wanted ? 1 : 0;
            return false;
        }
        recording.saw(start, end);
        if (!wanted) {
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
