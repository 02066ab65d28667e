package dev.rankscope.examples.launcher;

import static java.util.Objects.requireNonNull;

import dev.rankscope.report.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What a command found: its report, and the text for a terminal. */
record Answer(Report report, Supplier<String> text) {

    /** Returns an answer whose text shows the tables that are worth a terminal's space. */
    static Answer of(Report report, String... tables) {
        return new Answer(report, () -> {
            String text = report.toText(tables);
            return text
                    + Hints.on(text).stream().map(hint -> "\n" + hint + "\n").collect(Collectors.joining());
        });
    }

    void print(Writer out, boolean json) throws IOException {
        if (json) {
            try {
                report.writeJson(out);
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            }
            out.write('\n');
        } else {
            out.write(text.get());
        }
        out.flush();
    }
}
