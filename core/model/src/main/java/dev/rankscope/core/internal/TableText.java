package dev.rankscope.core.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.rankscope.core.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays a table out for a terminal. */
public final class TableText {
    private static final int WIDEST_CELL = 48;

    private TableText() {}

    public static String of(Table table, String title, List<String> labels, int maxRows) {
        checkArgument(maxRows > 0, "maxRows must be positive: %s", maxRows);
        int hidden = Math.max(0, table.size() - maxRows);
        int head = hidden == 0 ? table.size() : maxRows - maxRows / 4;
        int[] rows = IntStream.concat(IntStream.range(0, head), IntStream.range(head + hidden, table.size()))
                .toArray();
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.length + 1L).toList();
        for (int column = 0; column < table.columns().size(); column++) {
            List<String> cells = new ArrayList<>(List.of(Text.line(labels.get(column))));
            boolean numeric = false;
            for (int row : rows) {
                cells.add(Ascii.truncate(Text.line(table.display(row, column)), WIDEST_CELL, "..."));
                numeric |= table.cell(row, column) instanceof Number;
            }
            int width = cells.stream().mapToInt(String::length).max().orElse(0);
            for (int line = 0; line < cells.size(); line++) {
                String cell = cells.get(line);
                lines.get(line)
                        .append(numeric ? Strings.padStart(cell, width, ' ') : Strings.padEnd(cell, width, ' '))
                        .append("  ");
            }
        }
        StringBuilder text = new StringBuilder(Text.line(title));
        for (int line = 0; line < lines.size(); line++) {
            text.append('\n').append(lines.get(line).toString().stripTrailing());
            if (hidden > 0 && line == head) {
                text.append("\n... ").append(Text.count(hidden, "more row"));
            }
        }
        return text.toString();
    }
}
