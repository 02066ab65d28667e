package dev.rankscope.report;

import com.google.common.collect.Lists;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Section;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.TableText;
import dev.rankscope.core.internal.Text;
import java.util.List;

/** Writes a result for a terminal. */
final class PlainText {
    private static final int ROWS = 40;
    private static final int BACKGROUND_ROWS = 5;

    private PlainText() {}

    /** With no names, all tables are shown. */
    static String of(Result result, List<String> tables) {
        StringBuilder text = new StringBuilder(result.summary()).append('\n');
        result.findings().forEach(finding -> text.append('\n').append(finding).append('\n'));
        text.append(result.warnings().isEmpty() ? "" : "\n");
        WarningGroups.lines(result.warnings())
                .forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
        RankRoles roles = new RankRoles(result);
        for (Section section : result.sections()) {
            List<Table> chosen = section.tables().stream()
                    .filter(table -> table.size() > 0 && (tables.isEmpty() || tables.contains(table.name())))
                    .toList();
            if (section.background() && !chosen.isEmpty()) {
                text.append('\n')
                        .append(Text.line(section.title() + ". " + section.text()))
                        .append('\n');
            }
            for (Table table : chosen) {
                Table shown = ReaderTable.spelled(
                        table, roles, section.background() && result.verdict().isPresent() ? BACKGROUND_ROWS : ROWS);
                text.append('\n')
                        .append(TableText.of(
                                shown, table.title(), Lists.transform(shown.headings(), Heading::label), ROWS))
                        .append(
                                shown.size() < table.size()
                                        ? "\n... " + Text.count(table.size() - shown.size(), "more row")
                                        : "")
                        .append('\n');
            }
        }
        return text.toString();
    }
}
