package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Chart;
import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.internal.ChromeTraceWriter;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.SharedAxis;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongToDoubleFunction;
import java.util.function.ObjIntConsumer;

/** The tasks and passes of all ranks on one axis, as a chart and as tracks of a trace. Immutable. */
final class TaskTimeline {

    private final AlignedJob job;
    private final ImmutableListMultimap<Integer, Task> byRank;
    private final SharedAxis axis;

    TaskTimeline(AlignedJob job, List<Task> tasks) {
        this.job = job;
        byRank = Multimaps.index(tasks, Task::rank);
        axis = new SharedAxis(
                job,
                byRank.keySet().stream()
                        .collect(toImmutableMap(
                                job::positionOf, rank -> byRank.get(rank).get(0).start())));
    }

    private static String label(Task task) {
        return task.name().equals("step") && task.step().isPresent()
                ? "step " + task.step().getAsInt()
                : task.name();
    }

    /** Passes on a task's passes, each with its micro-batch's index. */
    private static void numbered(Task task, ObjIntConsumer<Pass> action) {
        Multiset<Phase> counts = EnumMultiset.create(Phase.class);
        task.passes().forEach(pass -> action.accept(pass, counts.add(pass.phase(), 1)));
    }

    /** Returns a rank's tracks by name. */
    private Map<String, List<MergedTrace.Span>> tracks(int rank) {
        List<MergedTrace.Span> host = new ArrayList<>();
        List<MergedTrace.Span> device = new ArrayList<>();
        byRank.get(rank)
                .forEach(task -> numbered(task, (pass, index) -> {
                    host.add(new MergedTrace.Span(pass.phase() + " " + index, pass.start(), pass.end()));
                    pass.onDevice()
                            .ifPresent(span -> device.add(new MergedTrace.Span(
                                    pass.phase() + " " + index, span.start(), span.end(), pass.start())));
                }));
        device.sort(Comparator.comparingLong(MergedTrace.Span::start));
        return ImmutableMap.of(
                "tasks",
                byRank.get(rank).stream()
                        .map(task -> new MergedTrace.Span(task.name(), task.start(), task.end()))
                        .toList(),
                "passes",
                host,
                "passes on the device",
                device);
    }

    MergedTrace addTo(MergedTrace trace, Collection<Integer> ranks) {
        MergedTrace extended = trace;
        for (int rank : ranks) {
            for (Map.Entry<String, List<MergedTrace.Span>> track : tracks(rank).entrySet()) {
                extended = extended.track(rank, track.getKey(), track.getValue());
            }
        }
        return extended;
    }

    void write(Writer out) throws IOException {
        ChromeTraceWriter trace =
                new ChromeTraceWriter(out, job.rank(job.size() - 1).rank());
        for (int rank : byRank.keySet()) {
            int position = job.positionOf(rank);
            trace.rank(rank, Optional.empty());
            for (Map.Entry<String, List<MergedTrace.Span>> spans : tracks(rank).entrySet()) {
                ChromeTraceWriter.Track track = trace.track(spans.getKey());
                for (MergedTrace.Span span : spans.getValue()) {
                    track.slice(span.name(), axis.at(position, span.start()), axis.at(position, span.end()), Map.of());
                }
            }
        }
        trace.finish();
    }

    Chart chart() {
        Map<Integer, Chart.Window> steps = new TreeMap<>();
        for (Task task : byRank.values()) {
            int position = job.positionOf(task.rank());
            double end = (double) axis.at(
                    position,
                    task.passes().stream().mapToLong(pass -> pass.span().end()).reduce(task.end(), Math::max));
            task.step()
                    .ifPresent(step -> steps.merge(
                            step,
                            new Chart.Window("step " + step, (double) axis.at(position, task.start()), end),
                            (a, b) -> new Chart.Window(
                                    a.name(), Math.min(a.start(), b.start()), Math.max(a.end(), b.end()))));
        }
        return new Chart.Timeline(
                new Chart.Labels(
                        "Timeline",
                        "For each rank, the upper lane shows its tasks and the lower lane its passes. Passes are timed on the device if kernels were recorded. F3 is the forward pass of micro-batch 3, and B3 its backward pass. Clocks are aligned by the ends of collectives.",
                        "time",
                        "rank"),
                byRank.keySet().asList(),
                this::blocks,
                ImmutableList.copyOf(steps.values()));
    }

    private ImmutableList<Chart.Block> blocks(int rank) {
        int position = job.positionOf(rank);
        LongToDoubleFunction at = time -> (double) axis.at(position, time);
        ImmutableList.Builder<Chart.Block> blocks = ImmutableList.builder();
        for (Task task : byRank.get(rank)) {
            blocks.add(new Chart.Block(
                    label(task),
                    task.name(),
                    "",
                    at.applyAsDouble(task.start()),
                    at.applyAsDouble(task.end()),
                    0.08,
                    0.32));
            numbered(
                    task,
                    (pass, index) -> blocks.add(new Chart.Block(
                            pass.phase().name().substring(0, 1) + index,
                            pass.phase().toString(),
                            label(task),
                            at.applyAsDouble(pass.span().start()),
                            at.applyAsDouble(pass.span().end()),
                            0.42,
                            0.5)));
        }
        return blocks.build();
    }
}
