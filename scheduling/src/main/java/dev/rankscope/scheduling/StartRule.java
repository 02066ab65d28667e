package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.scheduling.engine.Conservative;
import dev.rankscope.scheduling.engine.Dispatcher;
import dev.rankscope.scheduling.engine.Workload;
import java.time.Duration;

/** Decides, in each scheduling pass, which waiting jobs start. */
@FunctionalInterface
public interface StartRule {
    /** Starts jobs in queue order, and stops at the first that does not fit. */
    StartRule STRICT = pass -> ((Dispatcher) pass).startHeads();

    /** EASY backfilling: a later job starts too if, by its estimate, it does not delay the first that waits. */
    StartRule EASY = pass -> ((Dispatcher) pass).backfill(null);

    /** Makes one pass. It comes after all jobs that end and all that arrive at one instant. */
    void startJobs(SchedulingPass pass);

    /** Returns the rule for one replay. A rule that remembers something between passes returns a new instance. */
    default StartRule forReplay() {
        return this;
    }

    /** Returns conservative backfilling: every waiting job holds a reservation, which no other job delays. */
    static StartRule conservative() {
        return new Conservative();
    }

    /** Returns EASY with the candidates for backfilling tried in an order of their own. */
    static StartRule easy(QueueOrder candidates) {
        return pass -> ((Dispatcher) pass).backfill(candidates);
    }

    /** Returns the strict rule, except that once the head has waited this long, every later job that fits starts. */
    static StartRule threshold(Duration wait) {
        checkArgument(!wait.isNegative() && wait.toSeconds() <= Workload.LARGEST_TIME, "No such threshold: %s", wait);
        return pass -> ((Dispatcher) pass).passHeadAfter(wait.toSeconds());
    }
}
