package dev.rankscope.core;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.ImmutableDoubleArray;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;

/** What a report should draw, without saying how. A value that is NaN is left out. */
public sealed interface Chart {
    /** Returns the words around the picture. */
    Labels labels();

    /**
     * The words around a picture.
     *
     * @param title the heading
     * @param caption how to read it
     * @param x the name of the horizontal axis
     * @param y the name of the vertical axis
     */
    record Labels(String title, String caption, String x, String y) {}

    /** Named values: one for each category or position. */
    record Series(String name, ImmutableDoubleArray values) {}

    /** A bar for each category, with the series stacked. */
    record Bars(Labels labels, Unit unit, ImmutableList<String> categories, ImmutableList<Series> series)
            implements Chart {}

    /** A bar for each rank, with the series stacked. A report marks the culprits, and may leave out ordinary ranks. */
    record RankBars(Labels labels, Unit unit, ImmutableList<Integer> ranks, ImmutableList<Series> series)
            implements Chart {}

    /** Step lines over the moments {@code seconds}. */
    record Lines(Labels labels, Unit unit, ImmutableDoubleArray seconds, ImmutableList<Series> series)
            implements Chart {}

    /** Five durations in nanoseconds, and the ranks that they point at. */
    record Box(
            String name, ImmutableList<Integer> ranks, double min, double q1, double median, double q3, double max) {}

    /** Box plots, from left to right. */
    record Boxes(Labels labels, ImmutableList<Box> boxes) implements Chart {}

    /**
     * A grid with a row of values for each rank.
     *
     * @param fullScale the least value that may get the darkest colour, so that noise stays pale
     */
    record HeatMap(
            Labels labels,
            Unit unit,
            double fullScale,
            ImmutableList<String> columns,
            ImmutableList<Integer> ranks,
            ImmutableList<ImmutableDoubleArray> rows)
            implements Chart {}

    /** Where a rank runs, and one value of it. */
    record Place(int rank, Optional<String> host, OptionalInt stage, double value) {}

    /** All ranks, by host and by pipeline stage. {@code fullScale} is as in a {@link HeatMap}. */
    record RankMap(Labels labels, Unit unit, double fullScale, ImmutableList<Place> places) implements Chart {}

    /**
     * A rectangle from {@code start} to {@code end}, whose {@code top} and {@code height} are counted in rows.
     *
     * @param group blocks of one group share a colour
     * @param note what else a tooltip says of it
     */
    record Block(String name, String group, String note, double start, double end, double top, double height) {}

    /** Blocks on named rows: a Gantt chart or a map. {@code unit} is that of their starts and ends. */
    record Blocks(Labels labels, Unit unit, ImmutableList<String> rows, ImmutableList<Block> blocks) implements Chart {}

    /** A stretch of a timeline that a reader can pick, such as a step. */
    record Window(String name, double start, double end) {}

    /**
     * A row for each rank, in nanoseconds on one axis. A report asks for the blocks of just those ranks that it shows.
     *
     * @param blocks gives a rank's blocks, whose tops lie between 0 and 1; always the same ones
     */
    record Timeline(
            Labels labels,
            ImmutableList<Integer> ranks,
            IntFunction<ImmutableList<Block>> blocks,
            ImmutableList<Window> windows)
            implements Chart {}

    /** Ranks that a graph shows as one, {@code distance} arrows away from a source. */
    record Node(ImmutableSortedSet<Integer> ranks, int distance) {}

    /** An arrow between two nodes, given by position, drawn thicker for a larger {@code weight}. */
    record Arrow(int from, int to, double weight, String label) {}

    /** Nodes and the arrows between them. */
    record Graph(Labels labels, ImmutableList<Node> nodes, ImmutableList<Arrow> arrows) implements Chart {}
}
