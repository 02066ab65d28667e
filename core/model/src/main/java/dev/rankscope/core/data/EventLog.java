package dev.rankscope.core.data;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Ids;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Named events on tracks, in the order in which a reader met them. Columns are read from their buffers, which spares a call. */
final class EventLog {
    /** A hundred times the distinct names of a large real trace. Repeating text packs so well that a small file can hold more. */
    static final long MAX_NAME_CHARS = 1 << 26;

    private final String source;
    private final Ids<String> names = new Ids<>();
    private final Ids<Track> tracks = new Ids<>();
    private final IntArrayList name = new IntArrayList();
    private final IntArrayList track = new IntArrayList();
    private final ByteArrayList category = new ByteArrayList();
    private final LongArrayList start = new LongArrayList();
    private final LongArrayList end = new LongArrayList();
    private long nameChars;
    private @Nullable Track latestTrack;
    private int latestTrackId;

    EventLog(String source) {
        this.source = source;
    }

    int idOf(String what) {
        int known = names.size();
        int id = names.of(what);
        nameChars += id == known ? what.length() : 0;
        if (nameChars > MAX_NAME_CHARS) {
            throw new InputException(source + " is past the limit of " + MAX_NAME_CHARS
                    + " characters in distinct names. Check that it is a trace.");
        }
        return id;
    }

    /** Returns the new row. */
    @CanIgnoreReturnValue
    int add(int nameId, Enum<?> sort, Track where, long from, long to) {
        if (!where.equals(latestTrack)) {
            latestTrack = where;
            latestTrackId = tracks.of(where);
        }
        name.add(nameId);
        track.add(latestTrackId);
        category.add((byte) ordinalOf(sort));
        start.add(from);
        end.add(to);
        return size() - 1;
    }

    int size() {
        return name.size();
    }

    int nameCount() {
        return names.size();
    }

    String nameOfId(int id) {
        return names.get(id);
    }

    int nameId(int row) {
        return name.buffer[row];
    }

    String name(int row) {
        return names.get(name.buffer[row]);
    }

    ImmutableList<Track> tracks() {
        return tracks.toList();
    }

    int trackId(int row) {
        return track.buffer[row];
    }

    Track track(int row) {
        return tracks.get(track.buffer[row]);
    }

    int category(int row) {
        return category.buffer[row];
    }

    boolean is(int row, Enum<?> sort) {
        return category.buffer[row] == ordinalOf(sort);
    }

    long start(int row) {
        return start.buffer[row];
    }

    long end(int row) {
        return end.buffer[row];
    }

    /** Returns the ids of the names that pass a test. */
    BitSet namesThat(Predicate<String> test) {
        BitSet passing = new BitSet();
        for (int id = 0; id < names.size(); id++) {
            passing.set(id, test.test(names.get(id)));
        }
        return passing;
    }

    @SuppressWarnings("EnumOrdinal") // A column of categories is never stored.
    private static int ordinalOf(Enum<?> sort) {
        return sort.ordinal();
    }
}
