package dev.rankscope.core.internal;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rankscope.core.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one call: the caller and a bounded set of helpers, which every parallel stage of that call shares.
 * No helper is still at work when {@link #map} returns, and none of the call's own is alive after {@link #close}.
 */
public final class Workers implements AutoCloseable {
    private final Threading threading;
    private final int helpers;
    private final Semaphore idleHelpers;
    private final List<Thread> started = new ArrayList<>();
    private @Nullable ExecutorService pool;

    Workers(Threading threading) {
        this.threading = threading;
        helpers = threading.parallelism().orElseGet(Runtime.getRuntime()::availableProcessors) - 1;
        idleHelpers = new Semaphore(helpers);
    }

    /** Throws {@code CancellationException} if this thread is interrupted, and leaves its flag set. */
    public static void checkInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("Interrupted");
        }
    }

    /** Returns whether a stage that began now would get a helper. */
    public boolean hasIdleHelper() {
        return idleHelpers.availablePermits() > 0;
    }

    public Progress progress() {
        return threading.progress();
    }

    /** Returns the tasks' results in order, and reports progress under {@code label}. */
    public <T> ImmutableList<T> map(String label, int count, IntFunction<T> task) {
        return map(progress(), label, count, task);
    }

    /** Returns the tasks' results in order, and reports progress to a listener under {@code label}. */
    public <T> ImmutableList<T> map(Progress listener, String label, int count, IntFunction<T> task) {
        return new Batch<>(count, task, done -> listener.update(label, done, count)).run();
    }

    /** Returns the tasks' results in order. */
    public <T> ImmutableList<T> map(int count, IntFunction<T> task) {
        return new Batch<>(count, task, done -> {}).run();
    }

    /** Runs a task for each number from 0 to {@code count - 1}. */
    public void forEach(int count, IntConsumer task) {
        map(count, index -> {
            task.accept(index);
            return true;
        });
    }

    @Override
    public void close() {
        List<Thread> own;
        synchronized (this) {
            if (pool != null) {
                pool.shutdown();
            }
            own = List.copyOf(started);
        }
        own.forEach(Uninterruptibles::joinUninterruptibly);
    }

    private synchronized Executor executor() {
        if (threading.executor().isPresent()) {
            return threading.executor().get();
        }
        if (pool == null) {
            pool = Executors.newFixedThreadPool(helpers, this::newThread);
        }
        return pool;
    }

    private synchronized Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "rankscope-" + (started.size() + 1));
        started.add(thread);
        return thread;
    }

    private final class Batch<T> {
        private final int count;
        private final IntFunction<T> task;
        private final IntConsumer progress;
        private final List<@Nullable T> results;
        private final Set<Thread> helping = new HashSet<>();
        private int next;
        private int done;
        private int borrowed;
        private boolean cancelled;
        private @Nullable Throwable failure;
        private int failedTask = Integer.MAX_VALUE;

        Batch(int count, IntFunction<T> task, IntConsumer progress) {
            this.count = count;
            this.task = task;
            this.progress = progress;
            this.results = new ArrayList<>(Collections.nCopies(count, null));
        }

        ImmutableList<T> run() {
            checkInterrupted();
            try {
                // A stage inside another gets only the helpers that the outer one leaves idle.
                for (int asked = 0; asked < count - 1 && idleHelpers.tryAcquire(); asked++) {
                    synchronized (this) {
                        borrowed++;
                    }
                    try {
                        executor().execute(this::help);
                    } catch (RejectedExecutionException e) {
                        break; // A full pool of the caller's leaves the work to this thread.
                    }
                }
                work();
            } finally {
                awaitHelpers();
                giveBack(Integer.MAX_VALUE);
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
                    giveBack(1);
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

        private synchronized void giveBack(int most) {
            int returned = Math.min(most, borrowed);
            borrowed -= returned;
            idleHelpers.release(returned);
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
