package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.QueueOrder;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** A factor between 0 and 1 that is the same for all jobs of a user. Sums are exact, so that ties come out the same everywhere. */
public interface UserFactor extends QueueOrder {
    /** Sets the value of each user who has a waiting job. */
    void fill(WaitingUsers users, double[] byUser);

    @Override
    default double score(Backlog queue, int job) {
        QueueState state = (QueueState) queue;
        return state.users.values(this)[state.user[job]];
    }

    static UserFactor fewSubmissions() {
        return (users, values) -> {
            int most = 0;
            for (int i = 0; i < users.count; i++) {
                most = Math.max(most, users.state.submissions(users.list[i]));
            }
            for (int i = 0; i < users.count; i++) {
                values[users.list[i]] = 1 - (double) users.state.submissions(users.list[i]) / most;
            }
        };
    }

    static UserFactor timeUsed() {
        return (users, values) -> shareOfSum(users, values, users.state::seconds);
    }

    static UserFactor rank(Map<String, Integer> ranks) {
        return (users, values) ->
                shareOfSum(users, values, user -> ranks.getOrDefault(users.state.work.users.get(user), 1));
    }

    static UserFactor fairShare(long halfLife) {
        return (users, values) -> {
            for (int i = 0; i < users.count; i++) {
                values[users.list[i]] =
                        Math.pow(2, -users.state.usageShare(users.list[i], halfLife) * users.state.users);
            }
        };
    }

    private static void shareOfSum(WaitingUsers users, double[] values, IntToLongFunction quantity) {
        long sum = 1;
        for (int i = 0; i < users.count; i++) {
            long each = quantity.applyAsLong(users.list[i]);
            values[users.list[i]] = (double) each;
            sum += each * users.jobs[users.list[i]];
        }
        for (int i = 0; i < users.count; i++) {
            values[users.list[i]] /= (double) sum;
        }
    }
}
