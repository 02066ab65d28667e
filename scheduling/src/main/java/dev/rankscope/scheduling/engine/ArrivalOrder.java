package dev.rankscope.scheduling.engine;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;

/** Ranks the queue by arrival. */
final class ArrivalOrder implements Ranking {
    /** Below this many jobs, a look at each beats the index. */
    private static final int LONG_QUEUE = 96;

    private final ClusterState state;
    private final Supplier<FitIndex> index;

    /** The job that passed last in this pass. Those before it had their chance. */
    private int passed;

    ArrivalOrder(ClusterState state) {
        this.state = state;
        index = Suppliers.memoize(() -> new FitIndex(state, Formula.ARRIVAL));
    }

    @Override
    public void reset() {
        passed = ClusterState.NONE;
    }

    @Override
    public int head() {
        return state.first();
    }

    @Override
    public int passing(long window, int extra) {
        int job = passed == ClusterState.NONE ? state.first() : state.after(passed);
        if (state.waiting >= LONG_QUEUE && state.machine instanceof Pool) {
            job = index.get().passing(window, extra);
        }
        while (job != ClusterState.NONE && !state.mayPass(job, window, extra)) {
            job = state.after(job);
        }
        passed = job;
        return job;
    }
}
