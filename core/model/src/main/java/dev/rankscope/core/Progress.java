package dev.rankscope.core;

/** Hears how far a long call has come. Calls may come from any thread, but never two at once. */
@FunctionalInterface
public interface Progress {
    /** Ignores progress. */
    Progress NONE = (task, done, total) -> {};

    /** Says that {@code done} of the {@code total} parts of {@code task} are finished. */
    void update(String task, int done, int total);
}
