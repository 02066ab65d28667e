package dev.rankscope.testkit;

import com.carrotsearch.hppc.LongArrayList;

/** The thread that feeds a simulated device. It keeps the device's pace, or runs ahead and queues its work. */
final class Feeder {
    /** The time for which a launch is in the runtime. */
    static final long IN_RUNTIME = 2_000;

    private static final Activity SYNC = Activity.of(Activity.Sort.SYNC, "cudaEventSynchronize");

    private final Settings settings;
    private final RankLog log;
    private final LongArrayList stepEnds = new LongArrayList();
    private long now;

    Feeder(Settings settings, RankLog log) {
        this.settings = settings;
        this.log = log;
    }

    boolean runsAhead() {
        return settings.ahead.isPresent();
    }

    /** Returns the host's time while its device is at {@code device}. */
    long time(long device) {
        return runsAhead() ? now : device;
    }

    void work(long nanos) {
        now += nanos;
    }

    /** Launches one piece of device work, and returns when. */
    long launch() {
        now += settings.launchNanos;
        return runsAhead() ? now - 2 * IN_RUNTIME : RankLog.JUST_IN_TIME;
    }

    /** Waits until the device is no more steps behind than it may be. */
    void endStep(long device) {
        stepEnds.add(device);
        int awaited = stepEnds.size() - 1 - settings.ahead.orElse(0);
        if (runsAhead() && awaited >= 0 && stepEnds.get(awaited) > now) {
            log.add(SYNC, now, stepEnds.get(awaited), -1);
            now = stepEnds.get(awaited);
        }
    }
}
