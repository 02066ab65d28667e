package dev.rankscope.scheduling.slurm;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.rankscope.core.InputException;
import dev.rankscope.scheduling.engine.Workload;
import dev.rankscope.scheduling.log.ColumnNames;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings of one thing, such as a node or a QOS, by their keys in lower case without punctuation. Immutable. */
public record Values(ImmutableMap<String, Value> byKey) {
    public static final Values NONE = new Values(ImmutableMap.of());

    private static final Pattern DURATION =
            Pattern.compile("(?:(\\d{1,5})-)?(\\d{1,9})(?::(\\d{1,9}))?(?::(\\d{1,9}))?(?: min)?");
    private static final ImmutableSet<String> UNSET =
            ImmutableSet.of("", "(null)", "n/a", "none", "unlimited", "infinite", "-1");

    /** A setting as it was written; {@code where} names its file and line for messages. */
    public record Value(String key, String text, String where) {
        /** Parses the text. The parser says by an {@code IllegalArgumentException} what is wrong with it. */
        <T> T as(Function<String, T> parser) {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new InputException(
                        where + ": " + key + " '" + Ascii.truncate(text, 60, "...") + "' " + e.getMessage()
                                + ". Mend it.",
                        e);
            }
        }
    }

    public static Values of(Collection<Value> values) {
        return new Values(values.stream()
                .collect(toImmutableMap(
                        value -> ColumnNames.normalised(value.key), value -> value, (earlier, later) -> later)));
    }

    /** Returns both; the other wins where they differ. */
    public Values and(Values other) {
        return byKey.isEmpty()
                ? other
                : new Values(ImmutableMap.<String, Value>builder()
                        .putAll(byKey)
                        .putAll(other.byKey)
                        .buildKeepingLast());
    }

    /** Returns the settings that pass a test. */
    Values only(Predicate<Value> test) {
        return new Values(ImmutableMap.copyOf(Maps.filterValues(byKey, test::test)));
    }

    /** Returns the first of some keys that is set. */
    Optional<Value> get(String... keys) {
        return Stream.of(keys)
                .map(byKey::get)
                .filter(Objects::nonNull)
                .filter(value -> !UNSET.contains(Ascii.toLowerCase(value.text)))
                .findFirst();
    }

    /** Returns the text, or the empty string. */
    String text(String... keys) {
        return get(keys).map(Value::text).orElse("");
    }

    String lowerCase(String key) {
        return Ascii.toLowerCase(text(key));
    }

    long number(long otherwise, String... keys) {
        return get(keys)
                .map(value -> value.as(text -> {
                    checkArgument(text.matches("\\d{1,10}"), "is no whole number");
                    return Long.parseLong(text);
                }))
                .orElse(otherwise);
    }

    /** Returns seconds, written as {@code M}, {@code M:S}, {@code H:M:S}, {@code D-H}, {@code D-H:M} or {@code D-H:M:S}. */
    long seconds(long otherwise, String key) {
        return get(key).map(value -> value.as(text -> {
                    Matcher parts = DURATION.matcher(text);
                    checkArgument(parts.matches(), "is no duration such as 30, 08:00:00 or 7-0");
                    IntToLongFunction part = group -> Long.parseLong(requireNonNullElse(parts.group(group), "0"));
                    return Math.min(
                            Workload.LARGEST_TIME,
                            parts.group(1) != null || parts.group(4) != null
                                    ? ((part.applyAsLong(1) * 24 + part.applyAsLong(2)) * 60 + part.applyAsLong(3)) * 60
                                            + part.applyAsLong(4)
                                    : part.applyAsLong(2) * 60 + part.applyAsLong(3));
                }))
                .orElse(otherwise);
    }

    /** Returns the items of a list such as {@code bf_continue,bf_window=2880} as settings of their own. */
    Values items(String key) {
        return get(key).map(list -> of(Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(list.text)
                        .map(item -> Splitter.on('=').limit(2).splitToList(item))
                        .map(pair -> new Value(pair.get(0), pair.size() > 1 ? pair.get(1) : "yes", list.where))
                        .toList()))
                .orElse(NONE);
    }
}
