package dev.rankscope.scheduling.engine;

import java.util.ArrayList;
import java.util.List;

/** The users who have waiting jobs, and their factors in this pass. */
public final class WaitingUsers {
    /** A caller's order may make a new factor for each score. */
    private static final int KEPT_FACTORS = 16;

    final ClusterState state;

    /** The users, in no order, in the first {@code count} places. */
    final int[] list;

    int count;

    // By user.
    final int[] jobs;
    private final int[] place;

    private final List<Values> known = new ArrayList<>();
    private int pass;

    private static final class Values {
        final UserFactor factor;
        final double[] byUser;
        int pass = -1;

        Values(UserFactor factor, int users) {
            this.factor = factor;
            byUser = new double[users];
        }
    }

    WaitingUsers(ClusterState state) {
        this.state = state;
        list = new int[state.work.users.size()];
        jobs = new int[list.length];
        place = new int[list.length];
    }

    void add(int user, int change) {
        if (jobs[user] == 0) {
            place[user] = count;
            list[count++] = user;
        }
        jobs[user] += change;
        if (jobs[user] == 0) {
            list[place[user]] = list[--count];
            place[list[count]] = place[user];
        }
    }

    void forget() {
        pass++;
    }

    /** Returns a factor's values by user. They are worked out once in a pass. */
    double[] values(UserFactor factor) {
        for (Values values : known) {
            if (values.factor == factor) {
                if (values.pass != pass) {
                    factor.fill(this, values.byUser);
                    values.pass = pass;
                }
                return values.byUser;
            }
        }
        if (known.size() == KEPT_FACTORS) {
            known.clear();
        }
        known.add(new Values(factor, list.length));
        return values(factor);
    }
}
