package dev.rankscope.report;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.rankscope.core.Table;
import java.io.IOException;
import java.io.Writer;
import tools.jackson.core.io.NumberOutput;

/** Writes a table as RFC 4180 CSV. */
final class Csv {
    private static final CharMatcher NEEDS_QUOTES =
            CharMatcher.anyOf(",;\t\"\r\n").precomputed();
    private static final CharMatcher STARTS_FORMULA = CharMatcher.anyOf("=+-@");

    private Csv() {}

    static void write(Table table, Writer out) throws IOException {
        int columns = table.columns().size();
        out.write(String.join(",", Lists.transform(table.columns(), Csv::text)) + "\n");
        StringBuilder line = new StringBuilder();
        for (int row = 0; row < table.size(); row++) {
            line.setLength(0);
            for (int column = 0; column < columns; column++) {
                Object cell = table.cell(row, column);
                if (cell instanceof Double real) {
                    line.append(NumberOutput.toString(real, true));
                } else if (cell != null) {
                    line.append(cell instanceof String text ? text(text) : cell);
                }
                line.append(column + 1 < columns ? ',' : '\n');
            }
            out.append(line);
        }
    }

    /** A spreadsheet would run a cell that starts like a formula, so such text gets an apostrophe first. */
    private static String text(String value) {
        String visible = value.stripLeading();
        String safe = !visible.isEmpty() && STARTS_FORMULA.matches(visible.charAt(0)) ? "'" + value : value;
        return NEEDS_QUOTES.matchesAnyOf(safe) ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
    }
}
