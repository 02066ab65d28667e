package dev.rankscope.testkit;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Threading;
import dev.rankscope.core.internal.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A finished run of a {@link Cluster}: its profile in four forms, and the truth about it. Immutable. */
public final class Simulation {
    private static final Track COMPUTE_STREAM = new Track.DeviceStream(0, 7);

    private final Settings settings;
    private final ImmutableList<RankLog> logs;
    private final ImmutableSortedSet<Integer> slowLinkGroup;
    private final Duration stepTime;

    /** One micro-batch's forward or backward pass, in epoch nanoseconds on its rank's clock. */
    public record Pass(boolean forward, long start, long end) {}

    Simulation(Settings settings) {
        this.settings = settings;
        Engine engine = new Engine(settings);
        logs = engine.workers.stream().map(worker -> worker.log).collect(toImmutableList());
        slowLinkGroup = ImmutableSortedSet.copyOf(settings.slowLinks.keySet().stream()
                .flatMap(rank -> engine.group("dp", rank).ranks().stream())
                .iterator());
        long begin =
                engine.workers.stream().mapToLong(worker -> worker.begin).max().orElse(0);
        stepTime = Duration.ofNanos(
                (engine.workers.stream().mapToLong(worker -> worker.now).max().orElse(0) - begin) / settings.steps);
    }

    /** Returns the ranks whose compute or input was slowed, captured or not. */
    public ImmutableSortedSet<Integer> slowRanks() {
        return ImmutableSortedSet.<Integer>naturalOrder()
                .addAll(Lists.transform(settings.slowdowns, Settings.Slowdown::rank))
                .addAll(settings.slowInput.keySet())
                .build();
    }

    /** Returns the ranks that the profile leaves out. */
    public ImmutableSortedSet<Integer> missingRanks() {
        return ImmutableSortedSet.copyOf(settings.missing);
    }

    /** Returns the members of the groups that have a slow link. */
    public ImmutableSortedSet<Integer> slowLinkRanks() {
        return slowLinkGroup;
    }

    /** Returns the ranks of the heavy stages. */
    public ImmutableSortedSet<Integer> heavyStageRanks() {
        return ImmutableSortedSet.copyOf(IntStream.range(0, settings.size())
                .filter(rank -> settings.heavyStages.containsKey(settings.stage(rank)))
                .iterator());
    }

    /** Returns the mean time of a step. */
    public Duration stepTime() {
        return stepTime;
    }

    /** Returns a rank's passes in order, as its host marked them; none unless the cluster has a framework. */
    public ImmutableList<Pass> passes(int rank) {
        return ImmutableList.copyOf(logs.get(rank).passes);
    }

    /** Returns the same passes as its device ran them, from the first kernel to the last. */
    public ImmutableList<Pass> devicePasses(int rank) {
        return ImmutableList.copyOf(logs.get(rank).devicePasses);
    }

    /** Returns the run as a profile in memory. As in Ascend's files, a pipeline's sends and receives name no peer. */
    public Profile profile() {
        Profile.Builder builder = Profile.builder();
        for (RankLog log : captured()) {
            RankRecorder rank = builder.rank(log.rank).host(settings.host(log.rank), settings.host(log.rank));
            if (settings.metadata) {
                rank.worldSize(settings.size());
                log.groups.forEach(group -> rank.group(group.name(), group.role(), group.ranks()));
            }
            var kinds = new IdentityHashMap<Activity, CallKind>();
            log.capture((activity, start, end, number, launched) -> {
                Launch launch = launched >= 0
                        ? Launch.at(launched)
                        : launched == RankLog.NOT_CAPTURED ? Launch.by(0) : Launch.UNKNOWN;
                switch (activity.sort()) {
                    case STEP -> rank.step(number, start, end);
                    case KERNEL -> rank.kernel(activity.name(), COMPUTE_STREAM, launch, start, end);
                    case SYNC -> rank.runtimeCall(activity.name(), 1, -1, start, end);
                    case RANGE -> rank.range(activity.name(), 1, start, end);
                    case OPERATOR -> rank.operator(activity.name(), 1, start, end, number);
                    case CALL ->
                        rank.call(
                                kinds.computeIfAbsent(
                                        activity,
                                        call -> CallKind.of(call.name())
                                                .inGroup(call.groupName())
                                                .withPeer(
                                                        requireNonNull(call.group())
                                                                        .role()
                                                                        .equals("cp")
                                                                ? call.peer()
                                                                : -1)
                                                .withBytes(
                                                        call.name().equals("allToAll")
                                                                ? Network.ACTIVATIONS
                                                                : call.bytes())
                                                .withReceivedBytes(call.name().equals("allToAll") ? call.bytes() : -1)),
                                OptionalInt.of(number),
                                launch,
                                start,
                                end);
                }
            });
        }
        return builder.build();
    }

    /** Writes a database for each captured rank as Ascend's PyTorch profiler does, and returns the folder. */
    @CanIgnoreReturnValue
    public Path writeAscend(Path folder) {
        return write(
                folder,
                log -> "rank" + log.rank + "_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_" + log.rank
                        + ".db",
                (log, file) -> AscendWriter.write(settings, log, file));
    }

    /** Writes a gzipped Kineto trace with NCCL kernels for each captured rank, and returns the folder. */
    @CanIgnoreReturnValue
    public Path writeKineto(Path folder) {
        return write(
                folder,
                log -> "rank" + log.rank + ".pt.trace.json.gz",
                (log, file) -> KinetoWriter.write(settings, log, file));
    }

    /** Writes an Nsight Systems export for each captured rank, and returns the folder. */
    @CanIgnoreReturnValue
    public Path writeNsight(Path folder) {
        return write(
                folder, log -> "rank" + log.rank + ".sqlite", (log, file) -> NsightWriter.write(settings, log, file));
    }

    /** Writes the files as {@link #writeNsight(Path)} does. */
    @CanIgnoreReturnValue
    public Path writeNsight(String folder) {
        return writeNsight(Path.of(folder));
    }

    private interface RankWriter {
        void write(RankLog log, Path file) throws IOException;
    }

    private Path write(Path folder, Function<RankLog, String> name, RankWriter writer) {
        List<RankLog> captured = captured();
        try (Workers workers = Threading.DEFAULT.open()) {
            workers.forEach(captured.size(), i -> {
                Path file = folder.resolve(name.apply(captured.get(i)));
                try {
                    MoreFiles.createParentDirectories(file);
                    // Creating it first refuses to overwrite what may be a real profile.
                    writer.write(captured.get(i), Files.createFile(file));
                } catch (IOException e) {
                    throw AtomicFile.failure(file, e);
                }
            });
        }
        return folder;
    }

    private List<RankLog> captured() {
        return logs.stream().filter(log -> !settings.missing.contains(log.rank)).toList();
    }

    @Override
    public String toString() {
        return Text.count(logs.size(), "simulated rank") + ", " + Text.duration(stepTime.toNanos())
                + " per step, slow: " + slowRanks();
    }

    /** Writes the files as {@link #writeAscend(Path)} does. */
    @CanIgnoreReturnValue
    public Path writeAscend(String folder) {
        return writeAscend(Path.of(folder));
    }

    /** Writes the files as {@link #writeKineto(Path)} does. */
    @CanIgnoreReturnValue
    public Path writeKineto(String folder) {
        return writeKineto(Path.of(folder));
    }
}
