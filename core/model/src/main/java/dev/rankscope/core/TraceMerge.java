package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Kernels;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Slices;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.ChromeTraceWriter;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import dev.rankscope.core.job.SharedAxis;
import dev.rankscope.core.job.StepRange;
import java.io.IOException;
import java.io.Writer;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Puts the chosen events of some ranks on one axis, and writes them. */
final class TraceMerge {
    /** Nanoseconds by which an arrow keeps inside its slices, since viewers round times. */
    private static final long INSIDE = 10;

    private final AnalysisContext context;
    private final AlignedJob job;
    private final ImmutableList<Integer> positions;
    private final StepRange steps;
    private final ListMultimap<Integer, MergedTrace.ExtraTrack> tracks;
    private final Map<Integer, Intervals> chosenTime = new HashMap<>();
    private final SharedAxis axis;

    TraceMerge(
            AnalysisContext context,
            Set<Integer> ranks,
            StepRange steps,
            ListMultimap<Integer, MergedTrace.ExtraTrack> tracks) {
        this.context = context;
        this.steps = steps;
        this.tracks = tracks;
        job = AlignedJob.of(context);
        List<Integer> known = Lists.transform(job.ranks(), RankData::rank);
        Set<Integer> lacking = Sets.difference(ranks, Set.copyOf(known));
        checkArgument(
                lacking.isEmpty(),
                "The profile lacks %s; it has %s",
                Text.numbered("rank", lacking),
                Text.numbered("rank", known));
        positions =
                (ranks.isEmpty() ? known : ranks).stream().map(job::positionOf).collect(toImmutableList());
        for (int position : positions) {
            RankData rank = job.rank(position);
            int[] marks = IntStream.range(0, rank.steps().size())
                    .filter(step -> steps.contains(job.steps().number(position, step)))
                    .toArray();
            chosenTime.put(
                    position,
                    steps.equals(StepRange.ALL)
                            ? rank.windows()
                            : Intervals.union(
                                    marks.length,
                                    i -> rank.steps().get(marks[i]).start(),
                                    i -> rank.steps().get(marks[i]).end()));
        }
        Map<Integer, Intervals> present = Maps.filterValues(chosenTime, time -> time.size() > 0);
        checkArgument(!present.isEmpty() || steps.equals(StepRange.ALL), "These ranks have none of %s", steps);
        axis = new SharedAxis(job, Maps.transformValues(present, time -> time.start(0)));
    }

    Result describe() {
        return job.result("A trace of " + Text.numbered("rank", job.global(positions)) + " in " + steps
                        + ", for ui.perfetto.dev.")
                .warnings(
                        axis.isOneClock()
                                ? List.of()
                                : List.of(
                                        "No calls tie these ranks' clocks, so each host counts from its own first event."))
                .build();
    }

    void write(Writer out) throws IOException {
        ChromeTraceWriter trace =
                new ChromeTraceWriter(out, job.rank(job.size() - 1).rank());
        for (int position : positions) {
            RankData rank = context.read(
                    job.rank(position).rank(), Needs.of(Needs.Part.KERNELS).and(Needs.slices(List.of(""))));
            trace.rank(rank.rank(), rank.origin().host());
            ChromeTraceWriter.Track marks = trace.track("steps");
            for (int step = 0; step < rank.steps().size(); step++) {
                Step mark = rank.steps().get(step);
                if (steps.contains(job.steps().number(position, step))) {
                    slice(marks, position, "step " + job.steps().number(position, step), mark.start(), mark.end());
                }
            }
            writeExtras(trace, position);
            writeCalls(trace, position);
            writeEvents(trace, position, rank);
            Workers.checkInterrupted();
        }
        trace.finish();
    }

    private boolean isChosen(int position, long time) {
        return steps.equals(StepRange.ALL)
                || chosenTime.getOrDefault(position, Intervals.NONE).lengthWithin(time, time + 1) > 0;
    }

    private void slice(ChromeTraceWriter.Track track, int position, String name, long start, long end)
            throws IOException {
        track.slice(name, axis.at(position, start), axis.at(position, end), Map.of());
    }

    private void writeExtras(ChromeTraceWriter trace, int position) throws IOException {

        for (MergedTrace.ExtraTrack extra : tracks.get(job.rank(position).rank())) {
            ChromeTraceWriter.Track track = trace.track(extra.name());
            for (MergedTrace.Span span : ImmutableList.sortedCopyOf(
                    Comparator.comparingLong(MergedTrace.Span::start).thenComparingLong(each -> -each.end()),
                    extra.spans())) {
                if (isChosen(position, span.launch())) {
                    slice(track, position, span.name(), span.start(), span.end());
                }
            }
        }
    }

    private void writeEvents(ChromeTraceWriter trace, int position, RankData rank) throws IOException {
        Map<Track, ChromeTraceWriter.Track> open = new HashMap<>();
        Function<Track, ChromeTraceWriter.Track> create = track -> trace.track(
                track instanceof Track.DeviceStream stream
                        ? "stream " + stream.id()
                        : "thread " + ((Track.HostThread) track).id());
        Kernels kernels = rank.kernels();
        for (int i = 0; i < kernels.size(); i++) {
            if (isChosen(position, kernels.launch(i))) {
                slice(
                        open.computeIfAbsent(kernels.track(i), create),
                        position,
                        kernels.name(i),
                        kernels.start(i),
                        kernels.end(i));
            }
        }
        Slices slices = rank.slices();
        for (int i = 0; i < slices.size(); i++) {
            if (isChosen(position, slices.start(i))) {
                slice(
                        open.computeIfAbsent(slices.track(i), create),
                        position,
                        slices.name(i),
                        slices.start(i),
                        slices.end(i));
            }
        }
    }

    /** A call's place in its collective: the set's row, and the member that came last. */
    private record Meeting(MatchedCalls set, int row, CallSequence last) {}

    private void writeCalls(ChromeTraceWriter trace, int position) throws IOException {
        Calls calls = job.rank(position).calls();
        Map<Integer, Meeting> meetings = new HashMap<>();
        for (MatchedCalls set : job.sets()) {
            set.members().stream()
                    .filter(member -> member.position() == position && set.isCollective())
                    .forEach(member -> IntStream.range(0, set.size())
                            .filter(row -> isChosen(position, calls.launch(member.call(row))))
                            .forEach(row -> meetings.put(
                                    member.call(row),
                                    new Meeting(
                                            set,
                                            row,
                                            Collections.min(
                                                    set.members(),
                                                    Comparator.comparingLong(each -> each.duration(row)))))));
        }
        Map<Communicator, ChromeTraceWriter.Track> byGroup = new HashMap<>();
        for (int call : Order.by(
                calls.size(),
                (int a, int b) -> calls.start(a) != calls.start(b)
                        ? Long.compare(calls.start(a), calls.start(b))
                        : Long.compare(calls.end(b), calls.end(a)))) {
            if (isChosen(position, calls.launch(call))) {
                Meeting meeting = meetings.get(call);
                Map<String, Object> arguments = new LinkedHashMap<>();
                if (calls.hasBytes(call)) {
                    arguments.put(calls.kind(call).isSizedByShard() ? "shardBytes" : "bytes", calls.bytes(call));
                }
                if (meeting != null) {
                    arguments.put("waitNs", calls.duration(call) - meeting.set.shortest(meeting.row));
                    arguments.put("lastRank", meeting.last.data().rank());
                }
                int thread = byGroup.computeIfAbsent(
                                job.groupOf(position, call),
                                group -> trace.track(
                                        "calls in " + (group.name().isEmpty() ? "no named group" : group.label())))
                        .slice(
                                calls.kind(call).type(),
                                axis.at(position, calls.start(call)),
                                axis.at(position, calls.end(call)),
                                arguments);
                if (meeting != null && axis.isOneClock()) {
                    writeArrows(trace, position, thread, meeting);
                }
            }
        }
    }

    /** Viewers drop an arrow that points back in time, so each runs from the last arrival to just before another's end. */
    private void writeArrows(ChromeTraceWriter trace, int position, int thread, Meeting meeting) throws IOException {
        int row = meeting.row;
        CallSequence last = meeting.last;
        long from = axis.at(last.position(), last.start(row)) + INSIDE;
        for (CallSequence member : isShown(last, row) && last.duration(row) > 2 * INSIDE
                ? meeting.set.members()
                : List.<CallSequence>of()) {
            long to = axis.at(member.position(), member.end(row)) - INSIDE;
            if (member != last
                    && (position == last.position() || position == member.position())
                    && isShown(member, row)
                    && from < to) {
                boolean source = position == last.position();
                trace.arrow(
                        source,
                        (long) meeting.set.id(row) * job.size() + member.position() + 1,
                        thread,
                        source ? from : to);
            }
        }
    }

    private boolean isShown(CallSequence member, int row) {
        return chosenTime.containsKey(member.position())
                && isChosen(member.position(), member.data().calls().launch(member.call(row)));
    }
}
