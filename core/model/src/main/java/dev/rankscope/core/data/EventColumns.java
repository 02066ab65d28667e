package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The columns that kernels and slices have in common. */
final class EventColumns implements Serializable {
    private static final long serialVersionUID = 1;

    final ImmutableList<String> names;
    final ImmutableList<Track> tracks;
    final int[] name;
    final int[] track;
    final byte[] category;
    final long[] start;
    final long[] end;

    /** Takes some rows of a log, in the given order, and moves them in time. */
    EventColumns(EventLog log, int[] rows, long origin) {
        name = new int[rows.length];
        track = new int[rows.length];
        category = new byte[rows.length];
        start = new long[rows.length];
        end = new long[rows.length];
        int[] keptName = new int[log.nameCount()];
        Arrays.fill(keptName, -1);
        List<String> kept = new ArrayList<>();
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            if (keptName[log.nameId(row)] < 0) {
                keptName[log.nameId(row)] = kept.size();
                kept.add(log.name(row).intern()); // Every rank has the same long names, so they share one copy.
            }
            name[i] = keptName[log.nameId(row)];
            track[i] = log.trackId(row);
            category[i] = (byte) log.category(row);
            start[i] = log.start(row) + origin;
            end[i] = log.end(row) + origin;
        }
        names = ImmutableList.copyOf(kept);
        tracks = log.tracks();
    }
}
