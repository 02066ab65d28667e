package dev.rankscope.formats.json;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.RoundingMode;
import tools.jackson.core.JsonParser;

/** Reads decimal times exactly; a double holds epoch microseconds only to 250 ns. */
public final class Decimals {
    /** Stands for a time that is missing or is no number. */
    public static final long NONE = Long.MIN_VALUE;

    private Decimals() {}

    /** Returns microseconds, written as a number or a string, in nanoseconds. */
    public static long nanos(JsonParser parser) {
        char[] text = parser.getStringCharacters();
        int end = parser.getStringOffset() + parser.getStringLength();
        int first = parser.getStringOffset();
        int i = first;
        long value = 0;
        while (i < end && isDigit(text[i]) && value < Long.MAX_VALUE / 10_000 - 1) {
            value = value * 10 + (text[i++] - '0');
        }
        int scale = 1000;
        if (i < end && text[i] == '.') {
            for (i++; i < end && scale > 1 && isDigit(text[i]); scale /= 10) {
                value = value * 10 + (text[i++] - '0');
            }
        }
        return i == end && i > first ? value * scale : scaled(parser.getString(), 3);
    }

    /** Returns a decimal times a power of ten, rounded. */
    public static long scaled(String decimal, int power) {
        try {
            BigDecimal value = new BigDecimal(Ascii.truncate(decimal.strip(), 100, "?")).scaleByPowerOfTen(power);
            long digits = (long) value.precision() - value.scale();
            // An exponent far from zero would take for ever to round.
            return digits < 0
                    ? 0
                    : digits > 19
                            ? NONE
                            : value.setScale(0, RoundingMode.HALF_UP).longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            return NONE;
        }
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
