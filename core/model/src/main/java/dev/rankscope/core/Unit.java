package dev.rankscope.core;

import dev.rankscope.core.internal.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the values of a column or a chart measure. CSV and JSON hold them raw; the other forms word them by it. */
public enum Unit {
    /** Text, or a number without a unit. */
    NONE,
    /** A global rank, or a list of ranks and runs such as {@code 0-3}. Reports mark the culprits among them. */
    RANK,
    /** A step's number; negative for what lies outside all steps. */
    STEP,
    /** A duration in nanoseconds. */
    NANOSECONDS,
    /** A duration in microseconds. */
    MICROSECONDS,
    /** A duration in seconds. */
    SECONDS,
    /** A moment in seconds since some start, which is shown to the second. */
    ELAPSED,
    /** A moment in nanoseconds on a rank's clock. Reports count it from the earliest one in its table. */
    INSTANT,
    /** A part of a whole, where 1 is all of it. */
    SHARE,
    /** A size in bytes. */
    BYTES,
    /** A rate in 10<sup>9</sup> bytes per second. */
    GB_PER_S,
    /** Text to paste into a shell or a file. */
    COMMAND;

    /** Returns a cell as a reader sees it, such as {@code 41.2 ms} or {@code 6.1%}; nothing for an empty one. */
    public String format(@Nullable Object cell) {
        if (!(cell instanceof Number number)) {
            return Objects.toString(cell, "");
        }
        return switch (this) {
            case NANOSECONDS -> Text.duration(number.longValue());
            case MICROSECONDS -> Text.duration(Math.round(1e3 * number.doubleValue()));
            case SECONDS -> Text.seconds(number.doubleValue());
            case ELAPSED -> Text.elapsed(number.longValue());
            case SHARE -> Text.percent(number.doubleValue());
            case BYTES -> Text.bytes(number.longValue());
            case GB_PER_S -> Text.number(number.doubleValue()) + " GB/s";
            case STEP -> number.longValue() < 0 ? "none" : number.toString();
            case NONE, RANK, INSTANT, COMMAND -> number instanceof Double real ? Text.number(real) : number.toString();
        };
    }
}
