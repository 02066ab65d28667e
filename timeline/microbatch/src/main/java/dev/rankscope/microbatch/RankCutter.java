package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Slices;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.StepFinder;
import dev.rankscope.core.job.AlignedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts one rank's timeline into tasks, and each task into passes. */
final class RankCutter {
    final List<Task> tasks = new ArrayList<>();
    final Optional<Backend> backend;

    /** Whether part of a pass had to be left out. */
    boolean incomplete;

    /** The nanoseconds of the capture that lie in no known task, if there are any such tasks. */
    long outside;

    private final PassTimer timer;
    private final AlignedJob job;
    private final int position;
    private final RankData rank;
    private final Window trace;

    RankCutter(AlignedJob job, int position, TaskSet known, Optional<Backend> named) {
        this.job = job;
        this.position = position;
        rank = job.rank(position);
        Slices slices = rank.slices();
        trace = new Window(slices, slices.names().stream().map(known::markOf).toList(), 0, slices.size());
        backend = named.or(this::detect);
        List<Optional<String>> roles = slices.names().stream()
                .map(name -> Optional.ofNullable(known.roles().get(name)))
                .toList();
        timer = new PassTimer(rank);
        long begin = slices.size() == 0 ? 0 : slices.start(0);
        long end =
                IntStream.range(0, slices.size()).mapToLong(slices::end).max().orElse(0);
        long done = Long.MIN_VALUE;
        for (int i = 0; i < slices.size(); i++) {
            if (roles.get(slices.nameIndex(i)).isPresent() && slices.start(i) >= done) {
                cutBetween(Math.max(begin, done), slices.start(i));
                done = slices.end(i);
                tasks.add(cut(slices.name(i), roles.get(slices.nameIndex(i)), slices.start(i), done));
            }
        }
        if (!tasks.isEmpty()) {
            cutBetween(done, end);
            outside = IntStream.range(0, rank.windows().size())
                            .mapToLong(
                                    i -> rank.windows().end(i) - rank.windows().start(i))
                            .sum()
                    - tasks.stream()
                            .filter(task -> task.role().isPresent())
                            .mapToLong(Task::nanos)
                            .sum();
        } else if (!rank.steps().isEmpty()) {
            rank.steps().forEach(step -> tasks.add(cut("step", Optional.empty(), step.start(), step.end())));
        } else if (slices.size() > 0) {
            tasks.add(cut("trace", Optional.empty(), begin, end));
        }
    }

    /** Passes between known tasks belong to one that has no known name. */
    private void cutBetween(long start, long end) {
        ImmutableList<Pass> passes =
                start < end ? cut("other", Optional.empty(), start, end).passes() : ImmutableList.of();
        if (!passes.isEmpty()) {
            tasks.add(new Task(
                    rank.rank(),
                    "other",
                    Optional.empty(),
                    stepAt(passes.get(0).start()),
                    passes.get(0).start(),
                    passes.get(passes.size() - 1).end(),
                    passes,
                    timer.settled(
                            passes.get(0).start(), passes.get(passes.size() - 1).end())));
        }
    }

    private Optional<Backend> detect() {
        List<Mark> marks = trace.marksByName();
        return Stream.of(Backend.values())
                .filter(candidate -> switch (candidate) {
                    case PIPELINE -> marks.contains(Mark.PIPELINE_FORWARD);
                    case FSDP2 -> marks.contains(Mark.FSDP2_BEGIN);
                    case FSDP -> marks.contains(Mark.FSDP_FORWARD);
                    case MEGATRON -> marks.contains(Mark.BLOCK);
                    case DDP -> marks.contains(Mark.DDP_FORWARD);
                    case AUTOGRAD -> marks.contains(Mark.AUTOGRAD) || marks.contains(Mark.EXCHANGE);
                    case RANGES -> marks.contains(Mark.NAMED_FORWARD) || marks.contains(Mark.SEND_FORWARD);
                })
                .findFirst();
    }

    private Task cut(String name, Optional<String> role, long start, long end) {
        Window window = new Window(
                trace.slices(),
                trace.marksByName(),
                Order.floor(trace.to(), trace::start, start - 1) + 1,
                Order.floor(trace.to(), trace::start, end - 1) + 1);

        List<Pass> passes = backend.isPresent() ? passes(backend.get(), window, end) : List.of();
        return new Task(
                rank.rank(),
                name,
                role,
                stepAt(start),
                start,
                end,
                passes.stream().map(timer::measure).collect(toImmutableList()),
                timer.settled(start, end));
    }

    private OptionalInt stepAt(long time) {
        int step = new StepFinder(rank.steps()).at(time);
        return step < 0 ? OptionalInt.empty() : OptionalInt.of(job.steps().number(position, step));
    }

    private List<Pass> passes(Backend chosen, Window window, long limit) {
        List<Pass> passes = new ArrayList<>();
        // Slices of different threads can overlap, but one rank's passes follow each other.
        PassSink sink = (phase, start, end) -> {
            long from = passes.isEmpty()
                    ? start
                    : Math.max(start, passes.get(passes.size() - 1).end());
            passes.add(new Pass(phase, from, Math.max(from, Math.min(end, limit))));
        };
        int orphans = switch (chosen) {
            case PIPELINE -> MarkedPasses.scheduled(window, sink);
            case FSDP2 -> MarkedPasses.fsdp2(window, sink);
            case FSDP -> MarkedPasses.wrapped(window, Mark.FSDP_FORWARD, sink);
            case DDP -> MarkedPasses.wrapped(window, Mark.DDP_FORWARD, sink);
            case MEGATRON -> MarkedPasses.megatron(window, sink);
            case AUTOGRAD -> new UnmarkedPasses(window).cut(sink);
            case RANGES -> MarkedPasses.ranges(window, sink);
        };
        List<Pass> whole = chosen == Backend.FSDP ? MarkedPasses.withoutFragments(passes, window, trace) : passes;
        incomplete |= orphans > 0 || whole.size() < passes.size();
        return chosen == Backend.DDP ? MarkedPasses.joinModules(whole) : whole;
    }
}
