package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A command line: a command, its files, and options of the form {@code --name value} or {@code --name=value}. */
final class Arguments {
    private static final ImmutableSet<String> FLAGS = ImmutableSet.of("--json", "--help", "--gpus");

    final String command;
    final List<Path> files = new ArrayList<>();
    private final Map<String, String> options = new LinkedHashMap<>();

    Arguments(String... words) {
        Deque<String> rest = new ArrayDeque<>(List.of(words));
        command = words.length == 0 || words[0].startsWith("-") ? "" : rest.remove();
        while (!rest.isEmpty()) {
            String word = rest.peek().equals("-h") ? rest.remove().replace("-h", "--help") : rest.remove();
            int equals = word.indexOf('=');
            if (!word.startsWith("--")) {
                files.add(Path.of(word));
            } else if (FLAGS.contains(word)) {
                options.put(word, "");
            } else if (equals > 0) {
                options.put(word.substring(0, equals), word.substring(equals + 1));
            } else {
                checkArgument(!rest.isEmpty(), "%s needs a value, or is no option. Try --help.", word);
                options.put(word, rest.remove());
            }
        }
    }

    /** Refuses options other than these and the common ones. */
    void allow(String... known) {
        for (String option : options.keySet()) {
            checkArgument(
                    option.equals("--json")
                            || option.equals("--out")
                            || List.of(known).contains(option),
                    "%s is no option of this command. Try --help.",
                    option);
        }
    }

    boolean has(String option) {
        return options.containsKey(option);
    }

    Optional<String> text(String option) {
        return Optional.ofNullable(options.get(option));
    }

    Optional<Integer> number(String option) {
        return text(option)
                .map(value -> Optional.ofNullable(Ints.tryParse(value))
                        .orElseThrow(
                                () -> new IllegalArgumentException(option + " takes a whole number, not " + value)));
    }

    <T> Optional<T> choice(String option, T[] choices) {
        return text(option).map(value -> among(option, value, choices));
    }

    static <T> T among(String option, String value, T[] choices) {
        UnaryOperator<String> plain = text -> Ascii.toLowerCase(text).replace('_', '-');
        return Arrays.stream(choices)
                .filter(choice -> plain.apply(choice.toString()).equals(plain.apply(value)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        option + " takes one of " + plain.apply(Arrays.toString(choices)) + ", not " + value));
    }

    Path onlyFile() {
        checkArgument(files.size() == 1, "%s takes one path, and got %s. Try --help.", command, files.size());
        return files.get(0);
    }
}
