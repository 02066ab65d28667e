package dev.rankscope.core.job;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.Result;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** What a report's header says of a job. */
final class JobFacts {
    /** September 2001. A clock below it counts from boot or from the capture's start, and gives no date. */
    private static final long EARLIEST_EPOCH_NANOS = 1_000_000_000_000_000_000L;

    private JobFacts() {}

    @CanIgnoreReturnValue
    static Result.Builder addTo(Result.Builder result, AlignedJob job) {
        result.fact("Source", job.source())
                .fact(
                        "Ranks",
                        job.size()
                                + (job.absent().isEmpty()
                                        ? ""
                                        : " of " + (job.size() + job.absent().size())));
        if (job.rank(0).origin().hostId().isPresent()) {
            result.fact("Hosts", Integer.toString(job.topology().hosts()));
        }
        if (job.topology().depth() > 1) {
            result.fact("Pipeline stages", Integer.toString(job.topology().depth()));
        }
        int fullest = IntStream.range(0, job.size())
                .reduce(
                        0,
                        (a, b) ->
                                job.rank(b).steps().size() > job.rank(a).steps().size() ? b : a);
        RankData rank = job.rank(fullest);
        List<Integer> steps = IntStream.range(0, rank.steps().size())
                .mapToObj(step -> job.steps().number(fullest, step))
                .toList();
        result.fact("Steps", steps.isEmpty() ? "not marked" : steps.size() + " (" + Text.some(Text.runs(steps)) + ")");
        long start = !steps.isEmpty()
                ? rank.steps().get(0).start()
                : rank.calls().size() > 0 ? rank.calls().start(0) : 0;
        return start < EARLIEST_EPOCH_NANOS
                ? result
                : result.fact(
                        "Recorded",
                        LocalDate.ofEpochDay(Duration.ofNanos(start).toDays()).toString());
    }
}
