package dev.rankscope.examples.launcher;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import java.util.function.BiFunction;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A command that turns its arguments into calls of the libraries. */
interface Analysis {
    Answer answer(Progress progress);

    /** Returns whether its answer is a file, and so lost without {@code --out}. */
    default boolean needsFolder() {
        return false;
    }

    /** Applies an option, if it was given. Only here does the library's refusal of an argument mean bad input, not a bug. */
    static <V, Q> Q with(Q query, String option, @Nullable V value, BiFunction<Q, V, Q> step) {
        try {
            return value == null ? query : step.apply(query, value);
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    "Invalid value for option '" + option + "': "
                            + (e instanceof PatternSyntaxException bad
                                    ? bad.getDescription() + " in " + bad.getPattern()
                                    : e.getMessage()),
                    e);
        }
    }
}
