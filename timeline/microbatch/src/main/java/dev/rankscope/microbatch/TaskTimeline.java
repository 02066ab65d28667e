package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Chart;
import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.internal.ChromeTraceWriter;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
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
import java.util.function.LongUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.LongStream;

/** The tasks and passes of all ranks on one axis, as a chart and as tracks of a trace. Immutable. */
final class TaskTimeline {
    private static final int MOST_BLOCKS = 40_000;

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
        long[] starts = byRank.values().stream()
                .flatMapToLong(task -> LongStream.concat(
                                LongStream.of(task.start()),
                                task.passes().stream()
                                        .mapToLong(pass -> pass.span().start()))
                        .map(start -> axis.at(job.positionOf(task.rank()), start)))
                .toArray();
        long horizon = starts.length > MOST_BLOCKS ? Order.select(starts, MOST_BLOCKS) : Long.MAX_VALUE;
        List<Chart.Block> blocks = new ArrayList<>();
        List<Integer> ranks = byRank.keySet().asList();
        for (int i = 0; i < ranks.size(); i++) {
            int row = i;
            int position = job.positionOf(ranks.get(row));
            LongUnaryOperator at = time -> axis.at(position, time);
            for (Task task : byRank.get(ranks.get(row))) {
                if (at.applyAsLong(task.start()) < horizon) {
                    blocks.add(new Chart.Block(
                            label(task),
                            task.name(),
                            at.applyAsLong(task.start()) / 1e6,
                            Math.min(horizon, at.applyAsLong(task.end())) / 1e6,
                            row + 0.08,
                            0.32));
                }
                numbered(task, (pass, index) -> {
                    if (at.applyAsLong(pass.span().start()) < horizon) {
                        blocks.add(new Chart.Block(
                                pass.phase().name().substring(0, 1) + index,
                                pass.phase().toString(),
                                at.applyAsLong(pass.span().start()) / 1e6,
                                at.applyAsLong(pass.span().end()) / 1e6,
                                row + 0.42,
                                0.5));
                    }
                });
            }
        }
        String caption =
                "One row for each rank, with the host's tasks above the passes, which are the device's where there is one. Drag the sliders to zoom. Clocks are aligned by the ends of collectives."
                        + (horizon == Long.MAX_VALUE
                                ? ""
                                : " Shown are the first " + Text.duration(horizon)
                                        + "; the Chrome trace has everything.");
        return new Chart.Blocks(
                new Chart.Labels("Timeline", caption, "ms", "rank"),
                ImmutableList.copyOf(Lists.transform(ranks, String::valueOf)),
                ImmutableList.copyOf(blocks));
    }
}
