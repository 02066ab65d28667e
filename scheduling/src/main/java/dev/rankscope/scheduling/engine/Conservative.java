package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.SchedulingPass;
import dev.rankscope.scheduling.StartRule;
import org.jspecify.annotations.Nullable;

/** Conservative backfilling: each waiting job holds a reservation, which moves up when a job ends early. */
public final class Conservative implements StartRule {
    private @Nullable Availability plan;
    private long[] reserved = new long[0];

    /** The step at which each reservation began when it was last seen. It seldom lies far from there. */
    private int[] stepOf = new int[0];

    private int known;

    @Override
    public StartRule forReplay() {
        return new Conservative();
    }

    @Override
    public void startJobs(SchedulingPass pass) {
        Dispatcher dispatcher = (Dispatcher) pass;
        int[] queue = dispatcher.ordered();
        if (dispatcher.onNodes().isPresent()) {
            dispatcher.onNodes().get().pass(queue, NodeBackfill.Plan.EXACT, job -> true);
            return;
        }
        ClusterState state = dispatcher.state;
        Workload work = state.work;
        if (plan == null) {
            plan = new Availability(work);
            reserved = new long[work.count()];
            stepOf = new int[work.count()];
        }
        plan.advance(state.now);
        for (int i = 0; i < dispatcher.ended.size(); i++) {
            int job = dispatcher.ended.get(i);
            plan.add(0, state.now, state.start[job] + work.estimate[job], work.size[job]);
        }
        if (!dispatcher.ended.isEmpty()) {
            plan.indexGaps();
            for (int job : queue) {
                if (job < known) {
                    moveUp(plan, work, job);
                }
            }
        }
        long next = Long.MAX_VALUE;
        for (int job : queue) {
            if (job >= known) {
                stepOf[job] = plan.earliest(work.size[job], work.estimate[job]);
                reserved[job] = plan.start(stepOf[job]);
                plan.add(stepOf[job], reserved[job], reserved[job] + work.estimate[job], -work.size[job]);
            }
            if (reserved[job] == state.now) {
                dispatcher.begin(job);
            } else {
                next = Math.min(next, reserved[job]);
            }
        }
        known = state.admitted;
        dispatcher.wakeAt(next);
    }

    private void moveUp(Availability free, Workload work, int job) {
        long was = reserved[job];
        long length = work.estimate[job];
        int held = free.split(stepOf[job], was);
        stepOf[job] = free.earliest(work.size[job], length, held);
        if (stepOf[job] < held) {
            long start = free.start(stepOf[job]);
            reserved[job] = start;
            // Where the old and the new reservation overlap, nothing changes.
            free.add(stepOf[job], start, Math.min(start + length, was), -work.size[job]);
            free.add(held, Math.max(start + length, was), was + length, work.size[job]);
        }
    }
}
