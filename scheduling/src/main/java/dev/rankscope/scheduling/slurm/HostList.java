package dev.rankscope.scheduling.slurm;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Expands Slurm's lists of nodes, such as {@code a[01-03,07],r[1-2]n[1-4]}. */
public final class HostList {
    /** The largest machines have about 160,000. */
    static final int MOST_NODES = 1_000_000;

    private static final Pattern TOKEN = Pattern.compile("([^\\[\\],]++)|\\[([\\d,-]++)]|,");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private HostList() {}

    /** Returns the names, with their zero padding. A bad list is an {@code IllegalArgumentException}. */
    public static List<String> expand(String list) {
        List<String> all = new ArrayList<>();
        List<String> open = List.of("");
        Matcher token = TOKEN.matcher(list + ",");
        for (int at = 0; at <= list.length(); at = token.end()) {
            checkArgument(token.region(at, list.length() + 1).lookingAt(), "is no list of nodes such as gpu[01-16]");
            if (token.group().equals(",")) {
                open.stream().filter(name -> !name.isEmpty()).forEach(all::add);
                open = List.of("");
            } else {
                List<String> endings = token.group(1) != null ? List.of(token.group(1)) : numbers(token.group(2));
                checkSize(all.size() + (long) open.size() * endings.size());
                open = open.stream()
                        .flatMap(name -> endings.stream().map(name::concat))
                        .toList();
            }
        }
        return all;
    }

    private static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String range : Splitter.on(',').split(ranges)) {
            Matcher ends = RANGE.matcher(range);
            checkArgument(ends.matches(), "is no list of nodes such as gpu[01-16]");
            int first = Integer.parseInt(ends.group(1));
            int last = Integer.parseInt(requireNonNullElse(ends.group(2), ends.group(1)));
            checkArgument(first <= last, "has a range that runs backwards");
            checkSize(numbers.size() + (long) last - first);
            IntStream.rangeClosed(first, last)
                    .forEach(number -> numbers.add(Strings.padStart(
                            Integer.toString(number), ends.group(1).length(), '0')));
        }
        return numbers;
    }

    private static void checkSize(long nodes) {
        checkArgument(nodes <= MOST_NODES, "is past the limit of a million nodes");
    }
}
