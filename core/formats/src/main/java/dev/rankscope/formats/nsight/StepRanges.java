package dev.rankscope.formats.nsight;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.RankRecorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks the NVTX ranges that are training steps. Each framework and script has a name of its own for them. */
final class StepRanges {
    /** The likeliest first. A plain {@code step} counts only as a whole name, since optimisers have one too. */
    private static final ImmutableList<Pattern> NAMES = Stream.of(
                    "ProfilerStep#(\\d{1,9})",
                    "(?:[\\w.]*\\.)?train(?:ing)?[_ ]step[#_ :=-]{0,3}(\\d{1,9})",
                    "(?:(?:global[_ ])?step|iter(?:ation)?)[#_ :=-]{0,3}(\\d{1,9})",
                    "(?:[\\w.]*\\.)?train[_ ]step|step|iteration",
                    "batch[#_ :=-]{0,3}(\\d{1,9})")
            .map(name -> Pattern.compile(name, Pattern.CASE_INSENSITIVE))
            .collect(toImmutableList());

    private static final int LONGEST_NAME = 200;

    /** A prime, so that the sample does not fall in with the repeats of a layer. */
    private static final int SAMPLED_EVERY = 37;

    /** {@code family} is the position of its pattern, and {@code number} is -1 where the name has none. */
    private record Mark(String name, int family, int number, long thread, long start, long end) {}

    private final LongArrayList sampledCalls = new LongArrayList();
    private long calls;
    private final List<Mark> marks = new ArrayList<>();
    private final Set<String> others = new HashSet<>();

    /** Returns whether the range may be a step. If so, {@link #record} passes it on. */
    boolean offer(String name, long thread, long start, long end) {
        if (name.length() > LONGEST_NAME || others.contains(name)) {
            return false;
        }
        for (int family = 0; family < NAMES.size(); family++) {
            Matcher parts = NAMES.get(family).matcher(name);
            if (parts.matches()) {
                marks.add(new Mark(
                        name,
                        family,
                        parts.groupCount() == 0 ? -1 : Integer.parseInt(parts.group(1)),
                        thread,
                        start,
                        end));
                return true;
            }
        }
        others.add(name);
        return false;
    }

    /** Notes when the process called CUDA. */
    void noteCall(long time) {
        if (calls++ % SAMPLED_EVERY == 0) {
            sampledCalls.add(time);
        }
    }

    /** An optimiser's {@code step} holds few of the calls, where training steps hold most. */
    private boolean holdsTheWork(int family) {
        List<Mark> some = marks.stream().filter(mark -> mark.family == family).toList();
        Intervals time = Intervals.union(some.size(), i -> some.get(i).start, i -> some.get(i).end);
        return !some.isEmpty()
                && (family == 0
                        || 2
                                        * Arrays.stream(sampledCalls.toArray())
                                                .filter(call -> time.lengthWithin(call, call + 1) > 0)
                                                .count()
                                >= sampledCalls.size());
    }

    /** Records the steps, and returns whether they have no numbers. Those, and batches of several epochs, are counted from 1. */
    boolean record(RankRecorder recorder) {
        int family = IntStream.range(0, NAMES.size())
                .filter(this::holdsTheWork)
                .findFirst()
                .orElse(-1);
        marks.sort(Comparator.comparingLong(Mark::start).thenComparingLong(mark -> -mark.end));
        List<Mark> steps = new ArrayList<>();
        for (Mark mark : marks) {
            if (mark.family == family && (steps.isEmpty() || mark.start >= steps.get(steps.size() - 1).end)) {
                steps.add(mark);
            } else {
                recorder.range(mark.name, mark.thread, mark.start, mark.end);
            }
        }
        boolean numbered = IntStream.range(0, steps.size())
                .allMatch(i -> steps.get(i).number > (i == 0 ? -1 : steps.get(i - 1).number));
        for (int i = 0; i < steps.size(); i++) {
            recorder.step(numbered ? steps.get(i).number : i + 1, steps.get(i).start, steps.get(i).end);
        }
        return steps.stream().allMatch(step -> step.number < 0);
    }
}
