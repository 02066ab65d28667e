package dev.rankscope.core;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableDoubleArray;

/** What a report should draw, without saying how. Values are plain numbers in the unit that an axis names. */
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

    /** Named values: one for each category or position. A NaN is left out. */
    record Series(String name, ImmutableDoubleArray values) {}

    /** A bar for each category, with the series stacked. */
    record Bars(Labels labels, ImmutableList<String> categories, ImmutableList<Series> series) implements Chart {}

    /** Step lines over the positions {@code x}. */
    record Lines(Labels labels, ImmutableDoubleArray x, ImmutableList<Series> series) implements Chart {}

    /** Five numbers; boxes of one {@code group} share a colour. */
    record Box(String name, String group, double min, double q1, double median, double q3, double max) {}

    /** Box plots, from left to right. */
    record Boxes(Labels labels, ImmutableList<Box> boxes) implements Chart {}

    /** A grid of values in {@code unit}, with a series for each row. */
    record HeatMap(Labels labels, String unit, ImmutableList<String> columns, ImmutableList<Series> rows)
            implements Chart {}

    /**
     * A rectangle from {@code start} to {@code end}, whose {@code top} and {@code height} are counted in rows.
     * Blocks of one {@code group} share a colour.
     */
    record Block(String name, String group, double start, double end, double top, double height) {}

    /** Blocks on named rows: a timeline, a Gantt chart or a map. */
    record Blocks(Labels labels, ImmutableList<String> rows, ImmutableList<Block> blocks) implements Chart {}

    /** A node of a graph; nodes of one {@code group} share a colour. */
    record Node(String name, String group) {}

    /** An arrow between two nodes, given by position, drawn thicker for a larger {@code weight}. */
    record Arrow(int from, int to, double weight, String label) {}

    /** Nodes and the arrows between them. */
    record Graph(Labels labels, ImmutableList<Node> nodes, ImmutableList<Arrow> arrows) implements Chart {}
}
