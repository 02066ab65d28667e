package dev.rankscope.formats;

import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.OptionalLong;

/** Holds kernels until their launches are known, which may come anywhere in a trace. */
final class DeviceWork {
    private final LongColumn launchId = new LongColumn();
    private final LongColumn launchThread = new LongColumn();
    private final LongColumn launchTime = new LongColumn();
    private final Ids<String> names = new Ids<>();
    private final IntColumn name = new IntColumn();
    private final LongColumn id = new LongColumn();
    private final LongColumn start = new LongColumn();
    private final LongColumn end = new LongColumn();
    private int[] byId = new int[0];

    void launch(long correlation, long thread, long time) {
        if (correlation >= 0) {
            launchId.add(correlation);
            launchThread.add(thread);
            launchTime.add(time);
        }
    }

    void kernel(String what, long correlation, long from, long to) {
        name.add(names.of(what));
        id.add(correlation);
        start.add(from);
        end.add(to);
    }

    boolean hasLaunches() {
        return launchId.size() > 0;
    }

    /** Returns when the work with this id was launched, or {@code otherwise}. */
    long launchTime(long correlation, long otherwise) {
        int found = find(correlation);
        return found < 0 ? otherwise : launchTime.get(found);
    }

    OptionalLong launchThread(long correlation) {
        int found = find(correlation);
        return found < 0 ? OptionalLong.empty() : OptionalLong.of(launchThread.get(found));
    }

    void record(RankRecorder recorder) {
        for (int i = 0; i < name.size(); i++) {
            recorder.kernel(names.get(name.get(i)), launchTime(id.get(i), start.get(i)), start.get(i), end.get(i));
        }
    }

    private int find(long correlation) {
        if (byId.length != launchId.size()) {
            byId = Order.by(launchId.size(), launchId::get);
        }
        int position = Order.floor(byId.length, i -> launchId.get(byId[i]), correlation);
        return position >= 0 && launchId.get(byId[position]) == correlation ? byId[position] : -1;
    }
}
