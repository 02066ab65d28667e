package dev.rankscope.examples.launcher;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Arrays;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an enum's constant in any letter case, and with hyphens, underscores or neither between its words. */
final class Choices {
    private Choices() {}

    static <E extends Enum<E>> ITypeConverter<E> of(E[] constants) {
        return text -> Arrays.stream(constants)
                .filter(constant -> letters(constant.name()).equals(letters(text)))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("expected one of "
                        + Arrays.stream(constants)
                                .map(constant ->
                                        Ascii.toLowerCase(constant.name()).replace('_', '-'))
                                .toList()
                        + " but was '" + text + "'"));
    }

    private static String letters(String text) {
        return CharMatcher.anyOf("-_ ").removeFrom(Ascii.toLowerCase(text));
    }
}
