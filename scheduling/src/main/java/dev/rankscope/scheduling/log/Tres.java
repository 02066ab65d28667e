package dev.rankscope.scheduling.log;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.rankscope.scheduling.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Slurm's lists of trackable resources, such as {@code cpu=16,gres/gpu=4,mem=240G}. */
public final class Tres {
    private static final Pattern AMOUNT = Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{0,9})?)([KMGTP]?)[nc]?");

    private Tres() {}

    /**
     * Returns the text of each amount, by its resource in lower case.
     *
     * @throws IllegalArgumentException if it is no such list
     */
    public static Map<String, String> split(String list) {
        Map<String, String> amounts = new HashMap<>();
        for (String item : Splitter.on(',').trimResults().omitEmptyStrings().split(list)) {
            int equals = item.indexOf('=');
            checkArgument(
                    equals > 0 && !item.endsWith("+"),
                    "is cut short, or no list such as cpu=8,gres/gpu=1; export with -P");
            amounts.put(Ascii.toLowerCase(item.substring(0, equals)), item.substring(equals + 1));
        }
        return amounts;
    }

    /** Returns a count, or megabytes for {@code mem}; -1 if the list lacks it. The GPUs of each model repeat those without one. */
    public static long amount(Map<String, String> amounts, String resource) {
        String text = amounts.get(resource);
        return text != null
                ? number(text, resource.equals("mem"))
                : amounts.entrySet().stream()
                        .filter(item -> item.getKey().startsWith(resource + ":"))
                        .mapToLong(item -> number(item.getValue(), false))
                        .reduce(LongMath::saturatedAdd)
                        .orElse(-1);
    }

    /** Suffixes are powers of 1,024, and memory without one is in megabytes. */
    public static long number(String text, boolean memory) {
        if (text.equals("-1")) {
            return -1;
        }
        Matcher parts = AMOUNT.matcher(text);
        checkArgument(parts.matches(), "has an amount that is no number");
        int power =
                parts.group(2).isEmpty() ? 0 : "KMGTP".indexOf(Ascii.toUpperCase(parts.group(2))) + (memory ? -1 : 1);
        return Math.min(
                Integer.MAX_VALUE * 1024L, Math.round(Double.parseDouble(parts.group(1)) * Math.pow(1024, power)));
    }

    static Resources resources(Map<String, String> amounts) {
        return new Resources(
                Math.max(1, Ints.saturatedCast(amount(amounts, "node"))),
                Math.max(0, amount(amounts, "cpu")),
                Math.max(0, amount(amounts, "gres/gpu")),
                Math.max(0, amount(amounts, "mem")));
    }
}
