package dev.rankscope.report;

import dev.rankscope.core.Finding;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Section;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import java.util.List;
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
            WarningGroups.lines(result.warnings())
                    .forEach(
                            line -> out.append("- ").append(Text.markdown(line)).append('\n'));
            out.append('\n');
        }
        RankRoles roles = new RankRoles(result);
        for (Section section : result.sections()) {
            List<Table> tables =
                    section.tables().stream().filter(table -> table.size() > 0).toList();
            if (!tables.isEmpty()) {
                out.append("## ")
                        .append(Text.markdown(section.title()))
                        .append("\n\n")
                        .append(section.text().isEmpty() ? "" : Text.markdown(section.text()) + "\n\n");
                tables.forEach(table -> table(out, ReaderTable.spelled(table, roles, ROWS), table.size()));
            }
        }
        return out.toString();
    }

    private static void table(StringBuilder out, Table table, int allRows) {
        int columns = table.columns().size();
        out.append("### ")
                .append(Text.markdown(table.title()))
                .append("\n\n")
                .append(row(table.headings().stream().map(Heading::label)))
                .append("|---".repeat(columns))
                .append("|\n");
        IntStream.range(0, table.size())
                .forEach(row ->
                        out.append(row(IntStream.range(0, columns).mapToObj(column -> table.display(row, column)))));
        out.append(allRows > ROWS ? "\nThese are " + ROWS + " of " + allRows + " rows.\n\n" : "\n");
    }

    private static String row(Stream<String> cells) {
        return cells.map(Text::markdown).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
