package dev.rankscope.testkit;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A sort of event that a simulated rank records.
 *
 * @param group the group of a call
 * @param bytes the size of a call, which for an all-to-all is what it brings this rank
 * @param peer the other end of a send or receive, or -1
 */
record Activity(Sort sort, String name, @Nullable SimulatedGroup group, long bytes, int peer) {
    enum Sort {
        STEP,
        KERNEL,
        CALL,
        RANGE,
        OPERATOR,
        /** A host that waits for its device. */
        SYNC
    }

    static Activity of(Sort sort, String name) {
        return new Activity(sort, name, null, -1, -1);
    }

    static Activity call(String type, SimulatedGroup group, long bytes, int peer) {
        return new Activity(Sort.CALL, type, group, bytes, peer);
    }

    String groupName() {
        return requireNonNull(group).name();
    }

    /** Returns the elements of a call that go in, or come out. A gather's input and a scatter's output are one shard. */
    long elements(boolean input) {
        return (input && name.equals("allToAll") ? Network.ACTIVATIONS : bytes)
                / 2
                / (name.equals(input ? "allGather" : "reduceScatter")
                        ? requireNonNull(group).ranks().size()
                        : 1);
    }
}
