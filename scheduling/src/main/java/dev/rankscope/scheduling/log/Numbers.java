package dev.rankscope.scheduling.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the counts and durations of a log. */
final class Numbers {
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(?:\\d{1,18}(?:\\.\\d*+)?|\\.\\d++)(?:[eE][-+]?\\d{1,2})?");
    private static final Pattern GROUPED =
            Pattern.compile("-?\\d{1,3}([,.' \u00a0\u202f])\\d{3}(?:\\1\\d{3}){0,5}+([.,]\\d++)?");
    private static final Pattern CLOCK =
            Pattern.compile("(?:(\\d{1,5})(?:-| days?,? ))?(?:(\\d{1,7}):)?(\\d{1,7}):(\\d\\d)(?:\\.\\d++)?");
    private static final ImmutableSet<String> BLANKS = ImmutableSet.of(
            "", "-", "unknown", "none", "null", "n/a", "na", "nan", "#n/a", "unlimited", "partition_limit", "invalid");

    private Numbers() {}

    static boolean isBlank(String cell) {
        return cell.isEmpty() || (!Character.isDigit(cell.charAt(0)) && isBlankWord(Ascii.toLowerCase(cell)));
    }

    /** Fixed-width {@code sacct} cuts a long word and ends it with a plus. */
    private static boolean isBlankWord(String word) {
        return BLANKS.contains(word)
                || (word.length() > 2
                        && word.endsWith("+")
                        && BLANKS.stream().anyMatch(blank -> blank.startsWith(word.substring(0, word.length() - 1))));
    }

    /** Returns the whole part of a plain number. */
    static long whole(String text, int from, int to) {
        long value = 0;
        int at = from < to && text.charAt(from) == '-' ? from + 1 : from;
        int first = at;
        while (at < to && at < first + 18 && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            value = 10 * value + text.charAt(at++) - '0';
        }
        if (at == to && at > first) {
            return first > from ? -value : value;
        }
        String cell = text.substring(from, to);
        if (!DECIMAL.matcher(cell).matches()) {
            throw new LogBuilder.Malformed(cell, "is not a number");
        }
        return (long) Double.parseDouble(cell);
    }

    /** Returns the whole part of a number as a spreadsheet writes it, or -1 for a blank. Files with semicolons may have decimal commas. */
    static long of(String cell, boolean european) {
        if (isBlank(cell)) {
            return -1;
        }
        String plain = cell;
        if (CharMatcher.inRange('0', '9').negate().matchesAnyOf(cell)) {
            Matcher grouped = GROUPED.matcher(cell);
            if (grouped.matches()) {
                boolean once = grouped.group(2) == null && cell.length() <= grouped.end(1) + 3;
                if (once && european && ",.".contains(grouped.group(1))) {
                    throw new LogBuilder.Malformed(
                            cell,
                            "is ambiguous, as its mark may separate thousands or decimals; save numbers without either");
                }
                plain = once && grouped.group(1).equals(".") ? cell : cell.replace(grouped.group(1), "");
            }
            plain = plain.replace(',', '.');
        }
        return whole(plain, 0, plain.length());
    }

    /** Returns seconds, written as a number or as {@code [D-][HH:]MM:SS}, or -1 for a blank. */
    static long duration(String cell, boolean european, boolean slurm) {
        if (cell.indexOf(':') < 0) {
            return LogBuilder.checked(of(cell, european));
        }
        Matcher clock = CLOCK.matcher(cell);
        if (!clock.matches() || (clock.group(2) == null && !slurm)) {
            throw new LogBuilder.Malformed(cell, "is not a duration in seconds or HH:MM:SS");
        }
        IntToLongFunction part = group -> clock.group(group) == null ? 0 : Long.parseLong(clock.group(group));
        return LogBuilder.checked(((part.applyAsLong(1) * 24 + part.applyAsLong(2)) * 60 + part.applyAsLong(3)) * 60
                + part.applyAsLong(4));
    }
}
