package dev.rankscope.report;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.rankscope.core.internal.Text;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Merges the warnings that differ only in their numbers and file names, as those of a thousand ranks do. */
final class WarningGroups {
    /** A word with a digit, a slash or a dot inside it. */
    private static final Pattern PARTICULAR = Pattern.compile("[\\d/\\\\]|\\.\\w");

    private WarningGroups() {}

    static ImmutableList<Collection<String>> of(List<String> warnings) {
        return Multimaps.index(warnings, WarningGroups::kind).asMap().values().asList();
    }

    /** Returns a line for each group. */
    static List<String> lines(List<String> warnings) {
        return Lists.transform(of(warnings), WarningGroups::line);
    }

    static String line(Collection<String> alike) {
        return Iterables.get(alike, 0)
                + (alike.size() == 1
                        ? ""
                        : " There " + (alike.size() == 2 ? "is " : "are ")
                                + Text.count(alike.size() - 1L, "more warning") + " like this.");
    }

    private static List<String> kind(String warning) {
        return Splitter.on(' ')
                .splitToStream(warning)
                .filter(word -> !PARTICULAR.matcher(word).find())
                .map(CharMatcher.is('s')::trimTrailingFrom)
                .toList();
    }
}
