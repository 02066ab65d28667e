package dev.rankscope.core.internal;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers and lists as readers see them, the same in every locale. */
public final class Text {
    private static final int LISTED_RUNS = 8;
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");
    /** What a terminal or an editor obeys: control characters, Unicode's line breaks, and changes of direction. */
    private static final CharMatcher CONTROL = CharMatcher.javaIsoControl()
            .or(CharMatcher.inRange((char) 0x2028, (char) 0x202e))
            .or(CharMatcher.inRange((char) 0x2066, (char) 0x2069));

    private Text() {}

    /** Returns nanoseconds with three digits and a fitting unit, such as {@code 41.2 ms}. */
    public static String duration(long nanos) {
        long size = Math.abs(nanos);
        if (size < 1_000) {
            return nanos + " ns";
        }
        int scale = size < 999_500 ? 3 : size < 999_500_000 ? 6 : 9;
        return rounded(BigDecimal.valueOf(nanos, scale), 3) + (scale == 3 ? " us" : scale == 6 ? " ms" : " s");
    }

    /** Returns seconds in a fitting unit, such as {@code 8.4 min}. */
    public static String seconds(double seconds) {
        double unit = seconds < 120 ? 1 : seconds < 7200 ? 60 : seconds < 360_000 ? 3600 : 86_400;
        return number(Math.rint(10 * seconds / unit) / 10)
                + (unit == 1 ? " s" : unit == 60 ? " min" : unit == 3600 ? " h" : " days");
    }

    /** Returns seconds as Slurm writes them, such as {@code 2-04:05:06} for two days and four hours. */
    public static String elapsed(long seconds) {
        Duration time = Duration.ofSeconds(seconds);
        return (time.toDays() > 0 ? time.toDays() + "-" : "")
                + String.format(
                        Locale.ROOT, "%02d:%02d:%02d", time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart());
    }

    /** Returns bytes in a fitting binary unit, such as {@code 25 MiB}. */
    public static String bytes(long bytes) {
        int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
        return rounded(BigDecimal.valueOf(bytes / Math.pow(1024, power)), 3)
                + List.of(" B", " KiB", " MiB", " GiB", " TiB").get(power);
    }

    /** Returns a finite number with four digits, or all of its whole part. */
    public static String number(double value) {
        return rounded(BigDecimal.valueOf(value), 4);
    }

    /** Returns a finite share as a percentage with two digits, such as {@code 4.5%}. */
    public static String percent(double share) {
        return rounded(BigDecimal.valueOf(100 * share), 2) + "%";
    }

    private static String rounded(BigDecimal value, int digits) {
        int whole = value.precision() - value.scale();
        return value.setScale(Math.min(9, Math.max(0, digits - whole)), RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Returns {@code 1 rank} or {@code 2 ranks}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Returns {@code rank 5} or {@code ranks 0-3, 8}, cut short where the list is long. */
    public static String numbered(String noun, Collection<Integer> numbers) {
        List<String> runs = runs(numbers);
        String list = String.join(", ", runs.subList(0, Math.min(runs.size(), LISTED_RUNS)));
        return noun
                + (numbers.size() == 1 ? " " : "s ")
                + list
                + (runs.size() > LISTED_RUNS ? ", ... (" + numbers.size() + " in all)" : "");
    }

    /** Returns runs such as {@code 0-3} and {@code 8}, ascending. */
    public static List<String> runs(Collection<Integer> numbers) {
        List<Integer> sorted = ImmutableSortedSet.copyOf(numbers).asList();
        List<String> runs = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < sorted.size(); i++) {
            if (i + 1 == sorted.size() || sorted.get(i + 1) != sorted.get(i) + 1) {
                runs.add(first == i ? sorted.get(i).toString() : sorted.get(first) + "-" + sorted.get(i));
                first = i + 1;
            }
        }
        return runs;
    }

    /** Returns the first few names, and how many more there are. */
    public static String some(Collection<?> names) {
        String first = Joiner.on(", ").join(Iterables.limit(names, 3));
        return names.size() <= 3 ? first : first + " and " + (names.size() - 3) + " more";
    }

    /** Returns the text with its first letter in upper case. */
    public static String capitalised(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** Returns text that Markdown shows as it is, on one line. */
    public static String markdown(String text) {
        return line(text).replaceAll("[\\\\`*_\\[\\]<>|&~#!$]", "\\\\$0");
    }

    /** Returns text that stays on its line, and that a terminal shows without obeying it. */
    public static String line(String text) {
        return CONTROL.replaceFrom(text, '?');
    }

    /** Returns a file's name from the folder or file that was opened. */
    public static String below(Path root, Path file) {
        return String.valueOf(file.equals(root) ? file.getFileName() : root.relativize(file));
    }

    /** Returns why the operating system refused, without the path that it adds. */
    public static String reason(IOException failure) {
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return reason != null ? reason : failure.getClass().getSimpleName();
    }

    /** Returns a text by which names sort in their natural order, with node9 before node10. */
    public static String naturalKey(String name) {
        return DIGITS.matcher(name).replaceAll(number -> Strings.padStart(number.group(), 18, '0'));
    }
}
