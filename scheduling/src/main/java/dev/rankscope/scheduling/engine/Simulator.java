package dev.rankscope.scheduling.engine;

import static com.google.common.base.Preconditions.checkState;

import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.StartRule;

/** Plays a workload under a policy. */
public final class Simulator {
    private Simulator() {}

    /** Plays it on one pool. */
    public static Starts run(Workload work, Policy policy) {
        return new Starts(policy.name(), work, run(work, policy, new Pool(work)));
    }

    /** Jumps from event to event, and returns the starts. At each instant all jobs end, then all arrive, then the rule makes one pass. */
    public static long[] run(Workload work, Policy policy, Machine machine) {
        ClusterState state = new ClusterState(work, machine);
        Dispatcher dispatcher = new Dispatcher(state, policy.order());
        StartRule rule = policy.rule().forReplay();
        dispatcher.reset();
        for (int passes = 0; state.admitted < work.count() || state.waiting > 0; passes++) {
            state.now = Math.min(
                    Math.min(dispatcher.wake, dispatcher.running.nextEnd()),
                    state.admitted < work.count() ? work.submit[state.admitted] : Long.MAX_VALUE);
            checkState(
                    state.now != Long.MAX_VALUE,
                    "Policy %s leaves %s jobs waiting on an empty machine",
                    policy,
                    state.waiting);
            dispatcher.ended.clear();
            while (dispatcher.running.nextEnd() == state.now) {
                int job = dispatcher.running.removeNext();
                state.end(job);
                dispatcher.ended.add(job);
            }
            state.admit();
            dispatcher.reset();
            rule.startJobs(dispatcher);
            if ((passes & 0x3f) == 0) {
                Workers.checkInterrupted();
            }
        }
        return state.start;
    }
}
