package dev.rankscope.collectives.whatif;

import com.carrotsearch.hppc.IntArrayList;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.ClockModel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays a run of consecutive steps again, with some own times and transfers changed. A collective ends at its latest
 * arrival plus its transfer, a stream keeps its order, nothing starts before its launch, and a rank waits only where it really did. Immutable.
 */
final class WhatIfSimulator {
    private final int firstStep;
    private final long[] begin;
    private final long measured;
    private final ReplayRows rows;
    private final List<RankProgram> programs;

    WhatIfSimulator(Workers workers, StepTimes times, int firstStep, int endStep) {
        this.firstStep = firstStep;
        int ranks = times.ranks();
        List<List<Step>> windows = IntStream.range(0, ranks)
                .mapToObj(rank -> IntStream.range(firstStep, endStep)
                        .mapToObj(step -> times.window(rank, step))
                        .toList())
                .toList();
        begin = beginnings(times.job().clocks(), windows);
        measured = IntStream.range(0, ranks)
                .mapToLong(rank -> begin[rank]
                        + windows.get(rank).stream()
                                .mapToLong(step -> step.end() - step.start())
                                .sum())
                .max()
                .orElse(0);
        rows = new ReplayRows(
                times.job(),
                IntStream.range(0, ranks)
                        .map(rank -> times.timeline(rank)
                                .firstCall(times.window(rank, firstStep).start()))
                        .toArray(),
                IntStream.range(0, ranks)
                        .map(rank -> times.timeline(rank)
                                .firstCall(times.window(rank, endStep - 1).end()))
                        .toArray());
        programs = workers.map(ranks, rank -> new RankProgram(times.timeline(rank), rank, windows.get(rank), rows));
    }

    /** Time counts from when the last of the ranks with a common clock begins. */
    private static long[] beginnings(ClockModel clocks, List<List<Step>> windows) {
        long[] begin = new long[windows.size()];
        Map<Integer, Long> zero = new HashMap<>();
        for (int rank = 0; rank < begin.length; rank++) {
            begin[rank] = clocks.align(rank, windows.get(rank).get(0).start());
            zero.merge(clocks.root(rank), begin[rank], Math::max);
        }
        Arrays.setAll(begin, rank -> begin[rank] - zero.getOrDefault(clocks.root(rank), 0L));
        return begin;
    }

    /** Returns the time that the steps really took. */
    long measured() {
        return measured;
    }

    /** Returns the longest that any rank was blocked in calls whose other end is unknown. */
    long unexplained() {
        return programs.stream().mapToLong(RankProgram::unexplained).max().orElse(0);
    }

    /** Returns how long the steps take after a change, or NaN if the ranks end up waiting for each other. */
    double time(Intervention change) {
        return new Run(change).finish();
    }

    /** How far one rank has come. */
    private static final class Player {
        final int rank;
        final RankProgram program;
        long now;

        /** When its host made the latest launch. */
        long host;

        int next;
        int step;
        Scaling scaling = Scaling.SAME;

        /** The next one that waits for the same row. */
        @Nullable
        Player behind;

        Player(int rank, RankProgram program, long now) {
            this.rank = rank;
            this.program = program;
            this.now = now;
        }
    }

    private final class Run {
        private final Intervention change;
        private final long[] transfers;
        private final int[] pending = rows.awaited();

        /** For each row, the latest arrival so far; once none is pending, its end. */
        private final long[] time = new long[pending.length];

        private final @Nullable Player[] waiting = new Player[pending.length];
        private final IntArrayList complete = new IntArrayList();
        private final Deque<Player> ready = new ArrayDeque<>();

        Run(Intervention change) {
            this.change = change;
            transfers = rows.transfers(change);
            Arrays.fill(time, Long.MIN_VALUE);
            for (int rank = 0; rank < begin.length; rank++) {
                Player player = new Player(rank, programs.get(rank), begin[rank]);
                enter(player, firstStep);
                ready.push(player);
            }
        }

        double finish() {
            int finished = 0;
            long end = Long.MIN_VALUE;
            while (!ready.isEmpty()) {
                Player player = ready.pop();
                if (advance(player)) {
                    finished++;
                    end = Math.max(end, player.now);
                }
            }
            return finished == begin.length ? (double) end : Double.NaN;
        }

        private void enter(Player player, int step) {
            player.step = step;
            player.scaling = player.next + 1 < player.program.size() || step == firstStep
                    ? change.scaling(player.rank, step)
                    : Scaling.SAME;
        }

        /** Runs a rank until it has to wait, and returns whether it reached its end. */
        private boolean advance(Player player) {
            RankProgram program = player.program;
            for (; player.next < program.size(); player.next++) {
                RankProgram.Action action = program.action(player.next);
                long operand = program.operand(player.next);
                if (action == RankProgram.Action.WAIT && pending[(int) operand] > 0) {
                    player.behind = waiting[(int) operand];
                    waiting[(int) operand] = player;
                    return false;
                }
                player.now += program.work(player.next, player.scaling);
                switch (action) {
                    case LAUNCH -> {
                        if (program.knowsHost()) {
                            awaitHost(player);
                        }
                        arrive((int) operand, player.now);
                    }
                    case WAIT -> player.now = Math.max(player.now, time[(int) operand]);
                    case PAUSE -> player.now += operand;
                    case NEXT_STEP -> enter(player, player.step + 1);
                }
            }
            return true;
        }

        /** A device that gets faster still runs nothing before its host has launched it. */
        private void awaitHost(Player player) {
            OptionalLong pace = player.program.hostPace(player.next);
            player.host = pace.isPresent() && player.scaling.keepsHost()
                    ? player.host + pace.getAsLong()
                    : player.now - player.program.lead(player.next);
            player.now = Math.max(player.now, player.host);
        }

        private void arrive(int first, long moment) {
            note(first, moment);
            while (!complete.isEmpty()) {
                int row = complete.removeLast();
                time[row] += transfers[row];
                for (Player player = waiting[row]; player != null; player = player.behind) {
                    ready.push(player);
                }
                rows.forEachSuccessor(row, successor -> note(successor, time[row]));
            }
        }

        private void note(int row, long arrival) {
            time[row] = Math.max(time[row], arrival);
            if (--pending[row] == 0) {
                complete.add(row);
            }
        }
    }
}
