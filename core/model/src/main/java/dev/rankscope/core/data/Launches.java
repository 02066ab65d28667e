package dev.rankscope.core.data;

import java.io.Serializable;
import java.util.OptionalInt;

/**
 * The launches of some device work, as columns.
 *
 * @param lead how long before its start each was launched
 * @param slice the row of its runtime call among the slices, or -1
 */
record Launches(PackedLongs lead, PackedLongs slice) implements Serializable {
    OptionalInt sliceOf(int row) {
        int found = (int) slice.get(row);
        return found < 0 ? OptionalInt.empty() : OptionalInt.of(found);
    }
}
