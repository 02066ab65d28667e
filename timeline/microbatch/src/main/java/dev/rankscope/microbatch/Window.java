package dev.rankscope.microbatch;

import dev.rankscope.core.data.Slices;
import java.util.List;

/** The slices that start within one task: positions {@code from} up to {@code to}. */
record Window(Slices slices, List<Mark> marksByName, int from, int to) {
    Mark mark(int slice) {
        return marksByName.get(slices.nameIndex(slice));
    }

    long start(int slice) {
        return slices.start(slice);
    }

    long end(int slice) {
        return slices.end(slice);
    }
}
