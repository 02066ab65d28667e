package dev.rankscope.core.data;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a caller lends to the reading of a capture that holds several ranks, such as an archive. */
public interface Reading {
    /** Reads every part, on the calling thread. */
    Reading PLAIN = new Reading() {};

    /** Returns the results of some tasks in order. They may run in parallel. */
    default <T> List<T> map(int count, IntFunction<T> task) {
        return IntStream.range(0, count).mapToObj(task).toList();
    }

    /** Returns false if the ranks whose {@link Origin#source} holds this text are not wanted, and may be skipped. */
    default boolean wants(String part) {
        return true;
    }

    /** Returns whether {@link #map} would get another thread now, so that splitting one file is worth its cost. */
    default boolean hasIdleThread() {
        return false;
    }
}
