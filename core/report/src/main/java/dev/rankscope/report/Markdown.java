package dev.rankscope.report;

import dev.rankscope.core.Finding;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a result as Markdown. */
final class Markdown {
    private static final int ROWS = 100;

    private Markdown() {}

    static String of(Result result, String title) {
        StringBuilder out = new StringBuilder("# ").append(Text.markdown(title)).append("\n\n");
        result.verdict()
                .ifPresent(verdict -> out.append("**Verdict: ").append(verdict).append("**\n\n"));
        result.summary().lines().forEach(line -> out.append(Text.markdown(line)).append("\n\n"));
        for (Finding finding : result.findings()) {
            out.append("## ")
                    .append(Text.markdown(finding.kind() + ": " + finding.summary()))
                    .append("\n\n");
            finding.savingText()
                    .ifPresent(saving -> out.append("- ").append(saving).append('\n'));
            finding.evidence()
                    .forEach(
                            line -> out.append("- ").append(Text.markdown(line)).append('\n'));
            out.append("- Remedy: ").append(Text.markdown(finding.remedy())).append("\n\n");
        }
        if (!result.warnings().isEmpty()) {
            out.append("## Warnings\n\n");
            result.warnings()
                    .forEach(
                            line -> out.append("- ").append(Text.markdown(line)).append('\n'));
            out.append('\n');
        }
        for (Table table : result.tables()) {
            int columns = table.columns().size();
            out.append("## ")
                    .append(Text.markdown(table.title()))
                    .append("\n\n")
                    .append(row(table.columns().stream()))
                    .append("|---".repeat(columns))
                    .append("|\n");
            IntStream.range(0, Math.min(ROWS, table.size()))
                    .forEach(row -> out.append(
                            row(IntStream.range(0, columns).mapToObj(column -> table.display(row, column)))));
            out.append(table.size() > ROWS ? "\nThe first " + ROWS + " of " + table.size() + " rows.\n\n" : "\n");
        }
        return out.toString();
    }

    private static String row(Stream<String> cells) {
        return cells.map(Text::markdown).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
