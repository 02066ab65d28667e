package dev.rankscope.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Finding;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {

    @TempDir
    Path folder;

    private static Result withTable(String name, Object... cells) {
        return Result.builder("The answer.")
                .table(Table.of(name, "Cells", List.of(cells))
                        .column("cell", cell -> cell)
                        .build())
                .build();
    }

    @Test
    void csvCellsStayText() throws IOException {
        Report.of(withTable("t", "=1+1", " @x", "a,\"b\"", -5, 1.5, Double.NaN)).writeCsv(folder);
        assertThat(Files.readAllLines(folder.resolve("t.csv")))
                .containsExactly("cell", "'=1+1", "' @x", "\"a,\"\"b\"\"\"", "-5", "1.5", "");
    }

    @Test
    void everyFormCarriesTheSameResult() {
        Finding finding = Finding.of("slow-rank", List.of(5), "Rank 5 | <b>", "Mend it.")
                .withSaving(Duration.ofMillis(4))
                .withDetail("victims", Set.of(4));
        Report report = Report.of(
                Result.builder("Slow.")
                        .verdict(Verdict.PROBLEMS)
                        .findings(List.of(finding))
                        .build(),
                withTable("t", 1736410576431631806L));
        assertThat(report.toJson()).isEqualTo("""
                {"verdict":"problems","summary":"Slow.\\nThe answer.","warnings":[],"findings":[{"kind":"slow-rank","ranks":[5],\
                "summary":"Rank 5 | <b>","savedNsPerStep":4000000,"evidence":[],"remedy":"Mend it.","victims":[4]}],\
                "tables":{"t":[{"cell":1736410576431631806}]}}""");
        assertThat(report.toMarkdown()).contains("Rank 5 \\| \\<b\\>", "| 1736410576431631806 |");
        assertThat(report.toText()).startsWith("Slow.").containsSubsequence("saves 4 ms", "1736410576431631806");
    }

    @Test
    void readersGetLabelsUnitsAndTheCulpritFirstWhileProgramsKeepTheKeys() {
        Table table = Table.of("t", "Times", List.of(0, 1, 2))
                .column(Heading.RANK, rank -> rank)
                .column(new Heading("ownNs", Unit.NANOSECONDS, "Own time", ""), rank -> 242_000_000L - rank)
                .column(new Heading("share", Unit.SHARE, "Share", ""), rank -> 0.06122)
                .column(
                        new Heading("startNs", Unit.INSTANT, "Start", ""),
                        rank -> 1736410576431631806L + 1_500_000 * rank)
                .column("host", rank -> "")
                .largestFirst("ownNs")
                .build();
        Report report = Report.of(Result.builder("Slow.")
                .verdict(Verdict.PROBLEMS)
                .findings(List.of(
                        Finding.of("slow-rank", List.of(2), "Slow.", "Mend it.").withDetail("victims", List.of(1))))
                .table(table)
                .table(Table.of("empty", "Nothing", List.of())
                        .column("cell", cell -> cell)
                        .build())
                .build());
        assertThat(report.toMarkdown()).doesNotContain("Nothing").contains("""
                | Rank | Own time | Share | Start |
                |---|---|---|---|
                | 2 (culprit) | 242 ms | 6.1% | 3.000 ms |
                | 0 | 242 ms | 6.1% | 0.000 ms |
                | 1 (victim) | 242 ms | 6.1% | 1.500 ms |
                """);
        assertThat(report.toJson())
                .contains(
                        "[{\"rankId\":0,\"ownNs\":242000000,\"share\":0.06122,\"startNs\":1736410576431631806,\"host\":\"\"}");
    }

    @Test
    void warningsOfOneKindAreMergedForReadersOnly() {
        Report report = Report.of(Result.builder("Read.")
                .warnings(List.of(
                        "a.json: dropped 1 call without a time.",
                        "Clocks differ.",
                        "run/b.json: dropped 7 calls without a time."))
                .build());
        assertThat(report.toText())
                .contains("a.json: dropped 1 call without a time. There is 1 more warning like this.", "Clocks differ.")
                .doesNotContain("b.json");
        assertThat(report.toJson()).contains("b.json");
    }
}
