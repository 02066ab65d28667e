package dev.rankscope.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private static Set<Thread> threadsOfManyStages(Threading threading) {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        try (Workers workers = threading.open()) {
            for (int stage = 0; stage < 50; stage++) {
                // Every thread has to take part before any may go on.
                CountDownLatch together =
                        new CountDownLatch(threading.parallelism().orElseThrow());
                workers.forEach(64, outer -> {
                    together.countDown();
                    Uninterruptibles.awaitUninterruptibly(together);
                    workers.forEach(4, inner -> seen.add(Thread.currentThread()));
                });
            }
        }
        return seen;
    }

    @Test
    void allStagesOfACallShareOneBoundedSetThatEndsWithIt() {
        Set<Thread> seen = threadsOfManyStages(Threading.DEFAULT.limitedTo(8));
        assertThat(seen).hasSize(8).filteredOn(Thread::isAlive).containsExactly(Thread.currentThread());
    }

    @Test
    void aParallelismOfOneStartsNoThread() {
        assertThat(threadsOfManyStages(Threading.DEFAULT.limitedTo(1))).containsExactly(Thread.currentThread());
    }

    @Test
    void theLimitHoldsOnABorrowedExecutor() {
        List<Runnable> lent = new ArrayList<>();
        try (Workers workers = Threading.DEFAULT.on(lent::add).limitedTo(3).open()) {
            assertThat(workers.map(10, outer -> workers.map(10, inner -> inner).size()))
                    .containsOnly(10);
        }
        assertThat(lent).hasSize(2);
    }
}
