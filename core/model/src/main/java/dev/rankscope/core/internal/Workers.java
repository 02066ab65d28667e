package dev.rankscope.core.internal;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rankscope.core.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on the calling thread and on helpers. No helper is still at work when a call returns.
 *
 * @param executor lends the helpers; without one they are threads of the call's own
 */
public record Workers(Optional<Executor> executor, Progress progress) {
    /** Threads of the call's own, and no listener. */
    public static final Workers DEFAULT = new Workers(Optional.empty(), Progress.NONE);

    /** Throws {@code CancellationException} if this thread is interrupted, and leaves its flag set. */
    public static void checkInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("Interrupted");
        }
    }

    public Workers on(Executor helpers) {
        return new Workers(Optional.of(helpers), progress);
    }

    public Workers reportingTo(Progress listener) {
        return new Workers(executor, listener);
    }

    /** Returns the tasks' results in order, and reports progress under {@code label}. */
    public <T> ImmutableList<T> map(String label, int count, IntFunction<T> task) {
        return new Batch<>(count, task, done -> progress.update(label, done, count)).run(executor);
    }

    /** Returns the tasks' results in order. */
    public <T> ImmutableList<T> map(int count, IntFunction<T> task) {
        return new Batch<>(count, task, done -> {}).run(executor);
    }

    private static final class Batch<T> {
        private final int count;
        private final IntFunction<T> task;
        private final IntConsumer progress;
        private final List<@Nullable T> results;
        private final Set<Thread> helping = new HashSet<>();
        private int next;
        private int done;
        private boolean cancelled;
        private @Nullable Throwable failure;
        private int failedTask = Integer.MAX_VALUE;

        Batch(int count, IntFunction<T> task, IntConsumer progress) {
            this.count = count;
            this.task = task;
            this.progress = progress;
            this.results = new ArrayList<>(Collections.nCopies(count, null));
        }

        ImmutableList<T> run(Optional<Executor> executor) {
            checkInterrupted();
            List<Thread> own = new ArrayList<>();
            try {
                for (int i = 1; i < Math.min(count, Runtime.getRuntime().availableProcessors()); i++) {
                    if (executor.isPresent()) {
                        executor.get().execute(this::help);
                    } else {
                        Thread thread = new Thread(this::help, "rankscope-" + i);
                        own.add(thread);
                        thread.start();
                    }
                }
                work();
            } finally {
                awaitHelpers();
                own.forEach(Uninterruptibles::joinUninterruptibly);
            }
            checkInterrupted();
            if (failure != null) {
                Throwables.throwIfUnchecked(failure);
                throw new IllegalStateException(failure);
            }
            return ImmutableList.copyOf(results);
        }

        private void help() {
            synchronized (this) {
                helping.add(Thread.currentThread());
            }
            try {
                work();
            } finally {
                synchronized (this) {
                    helping.remove(Thread.currentThread());
                    if (cancelled) {
                        Thread.interrupted(); // The interrupt was ours; a borrowed thread goes back without it.
                    }
                    notifyAll();
                }
            }
        }

        private void work() {
            for (int index = claim(); index < count; index = claim()) {
                try {
                    checkInterrupted();
                    T result = task.apply(index);
                    synchronized (this) {
                        results.set(index, result);
                        progress.accept(++done);
                    }
                } catch (RuntimeException | Error e) {
                    fail(index, e);
                }
            }
        }

        private synchronized int claim() {
            return next < count ? next++ : count;
        }

        /** Keeps the earliest task's failure, so that the message does not depend on timing. */
        private synchronized void fail(int index, Throwable cause) {
            next = count;
            if (index < failedTask) {
                failedTask = index;
                failure = cause;
            }
        }

        private synchronized void awaitHelpers() {
            next = count;
            while (!helping.isEmpty()) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    cancelled = true;
                    helping.forEach(Thread::interrupt);
                }
            }
            if (cancelled) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
