package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** One rank's host slices by start time, the longer first on a tie. They include at least those asked for. */
public final class Slices implements Serializable {
    private static final long serialVersionUID = 2;
    private static final ImmutableList<Category> CATEGORIES = ImmutableList.copyOf(Category.values());

    private final EventColumns events;
    private final int[] parent;
    private final PackedLongs sequence;
    private final BitSet outermost;

    /** What a slice stands for. */
    public enum Category {
        /** A named range, such as an annotation. */
        RANGE,
        /** A framework's operator. */
        OPERATOR,
        /** An operator that issues or awaits communication. */
        COMMUNICATION,
        /** A call of the device's runtime, such as a launch. */
        RUNTIME
    }

    Slices(EventColumns events, int[] parent, PackedLongs sequence, BitSet outermost) {
        this.events = events;
        this.parent = parent;
        this.sequence = sequence;
        this.outermost = outermost;
    }

    /** Returns the number of slices. */
    public int size() {
        return events.start.length;
    }

    /** Returns the distinct names. */
    public ImmutableList<String> names() {
        return events.names;
    }

    /** Returns the position of a slice's name in {@link #names}. */
    public int nameIndex(int slice) {
        return events.name[slice];
    }

    /** Returns a slice's name. */
    public String name(int slice) {
        return events.names.get(events.name[slice]);
    }

    /** Returns what a slice stands for. */
    public Category category(int slice) {
        return CATEGORIES.get(events.category[slice]);
    }

    /** Returns a small number that slices of one thread share. */
    public int thread(int slice) {
        return events.track[slice];
    }

    /** Returns a slice's thread, as the profiler knows it. */
    public Track track(int slice) {
        return events.tracks.get(events.track[slice]);
    }

    /** Returns when a slice starts, in epoch nanoseconds. */
    public long start(int slice) {
        return events.start[slice];
    }

    /** Returns when a slice ends. */
    public long end(int slice) {
        return events.end[slice];
    }

    /** Returns the innermost of these slices that lies around one on its thread. It always comes earlier. */
    public OptionalInt parent(int slice) {
        return parent[slice] < 0 ? OptionalInt.empty() : OptionalInt.of(parent[slice]);
    }

    /** Returns the number that ties a forward operator to its backward one. */
    public OptionalLong sequence(int slice) {
        long number = sequence.get(slice);
        return number < 0 ? OptionalLong.empty() : OptionalLong.of(number);
    }

    /** Returns whether a slice is an operator inside no other operator. Ranges around it do not count. */
    public boolean isOutermostOperator(int slice) {
        return outermost.get(slice);
    }

    @Override
    public String toString() {
        return Text.count(size(), "host slice");
    }
}
