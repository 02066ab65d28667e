package dev.rankscope.collectives.stats;

import com.google.common.collect.Lists;
import dev.rankscope.core.Unit;
import java.util.List;

/** Groups neighbouring steps into the columns of a heat map, so that its size is bounded. */
public final class StepBins {
    private static final int MOST_CELLS = 120_000;
    private static final int MOST_COLUMNS = 120;

    private StepBins() {}

    public static <T> List<List<T>> of(List<T> steps, int ranks) {
        int columns = Math.max(1, Math.min(MOST_COLUMNS, MOST_CELLS / ranks));
        return Lists.partition(steps, (steps.size() + columns - 1) / columns);
    }

    public static String name(List<Integer> numbers) {
        return Unit.STEP.format(numbers.get(0)) + (numbers.size() > 1 ? "-" + numbers.get(numbers.size() - 1) : "");
    }
}
