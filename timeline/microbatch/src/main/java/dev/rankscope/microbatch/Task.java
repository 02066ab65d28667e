package dev.rankscope.microbatch;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Text;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One run of a task on one rank, in epoch nanoseconds. Without known tasks, each step is one named {@code step}; without
 * steps, the whole trace is one named {@code trace}. Passes between known tasks are in tasks named {@code other}.
 *
 * @param role such as {@code Actor}; empty for a step or a whole trace
 * @param step the number of the step in which it starts
 * @param passes in order of time, all inside the task
 * @param span when the rank as a whole was in it: each end is put off until the device has run what was launched by then
 */
public record Task(
        int rank,
        String name,
        Optional<String> role,
        OptionalInt step,
        long start,
        long end,
        ImmutableList<Pass> passes,
        Pass.Span span) {
    /** Returns the length of its {@link #span}, in nanoseconds. */
    public long nanos() {
        return span.end() - span.start();
    }

    /** Returns the passes of one phase; a pass's position here is its micro-batch's index. */
    public ImmutableList<Pass> passes(Phase phase) {
        ImmutableList.Builder<Pass> chosen = ImmutableList.builder();
        for (Pass pass : passes) {
            if (pass.phase() == phase) {
                chosen.add(pass);
            }
        }
        return chosen.build();
    }

    /** Returns the nanoseconds of {@link Pass#work} in all its passes. */
    public long work() {
        return passes.stream().mapToLong(Pass::work).sum();
    }

    @Override
    public String toString() {
        return Text.line(name) + " on rank " + rank + ": " + Text.duration(nanos()) + ", "
                + passes(Phase.FORWARD).size() + " forward, "
                + passes(Phase.BACKWARD).size() + " backward";
    }
}
