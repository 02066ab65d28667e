package dev.rankscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportFolderTest {
    @TempDir
    Path folder;

    private static Report report(String table, Path... inputs) {
        return Report.of(Result.builder("The answer.")
                .inputs(List.of(inputs))
                .table(Table.of(table, "Cells", List.of(1))
                        .column("cell", cell -> cell)
                        .build())
                .build());
    }

    private Map<String, String> contents() throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (String name : folder.toFile().list()) {
            contents.put(name, Files.isRegularFile(folder.resolve(name)) ? Files.readString(folder.resolve(name)) : "");
        }
        return contents;
    }

    private void assertRefused(Report report, String message) throws IOException {
        Map<String, String> before = contents();
        assertThatThrownBy(() -> report.writeTo(folder))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void aRerunRemovesItsOwnStaleTablesAndNothingElse() throws IOException {
        Files.writeString(folder.resolve("mine.csv"), "keep");
        report("earlier").writeTo(folder);
        report("later").writeTo(folder);
        assertThat(contents()).containsOnlyKeys("mine.csv", "later.csv", "report.html", Manifest.NAME);
    }

    @ParameterizedTest
    @ValueSource(strings = {"metrics.csv", "report.html", "notes.md", Manifest.NAME})
    void aFileOfTheUsersIsNotReplaced(String name) throws IOException {
        Files.writeString(folder.resolve(name), "mine");
        assertRefused(report("metrics").attach("notes.md", out -> out.write("ours")), name);
    }

    @Test
    void anEditOfTheSameLengthIsNoticed() throws IOException {
        report("metrics").writeTo(folder);
        Files.writeString(folder.resolve("metrics.csv"), "cell\n2\n");
        assertRefused(report("metrics"), "metrics.csv has changed");
    }

    @Test
    void aStaleTableThatWasChangedStays() throws IOException {
        report("jobs").writeTo(folder);
        Files.writeString(folder.resolve("jobs.csv"), "the restored log");
        report("other").writeTo(folder);
        report("other").writeTo(folder);
        assertThat(folder.resolve("jobs.csv")).hasContent("the restored log");
    }

    @Test
    void anEarlierTableThatIsNowAnInputIsNeitherReplacedNorRemoved(@TempDir Path elsewhere) throws IOException {
        report("jobs").writeTo(folder);
        Path alias = Files.createSymbolicLink(elsewhere.resolve("log.csv"), folder.resolve("jobs.csv"));
        assertRefused(report("jobs", alias), "jobs.csv is an input");
        report("other", alias).writeTo(folder);
        assertThat(alias).hasContent("cell\n1\n");
    }

    @Test
    void aLinkInPlaceOfATableIsNotReplaced() throws IOException {
        report("metrics").writeTo(folder);
        Files.createSymbolicLink(
                folder.resolve("metrics.csv"), Files.move(folder.resolve("metrics.csv"), folder.resolve("kept.csv")));
        assertRefused(report("metrics"), "metrics.csv");
    }

    @Test
    void tablesAloneLeaveThePageForTheNextRun() {
        report("a").writeTo(folder);
        report("b").writeCsv(folder.toString());
        assertThat(folder.resolve("report.html")).exists();
        assertThat(report("c").writeTo(folder)).content(UTF_8).contains("table-c");
    }

    @Test
    void aFolderOfTheFirstReleaseTakesReruns() throws IOException {
        for (String name :
                List.of("metrics.csv", "jobs.csv", "mine.csv", "report.html", "timeline.json", "suggestion.md")) {
            Files.writeString(folder.resolve(name), "old");
        }
        Files.writeString(folder.resolve(".rankscope-tables"), "metrics.csv\njobs.csv\n../outside.csv");
        assertRefused(report("jobs", folder.resolve("jobs.csv")), "jobs.csv is an input");
        assertRefused(report("mine"), "mine.csv was not written");
        report("metrics").writeTo(folder);
        report("metrics").attach("timeline.json", out -> out.write("new")).writeTo(folder);
        assertThat(contents())
                .containsOnlyKeys(
                        "metrics.csv", "mine.csv", "report.html", "timeline.json", "suggestion.md", Manifest.NAME)
                .contains(
                        Map.entry("mine.csv", "old"),
                        Map.entry("timeline.json", "new"),
                        Map.entry("metrics.csv", "cell\n1\n"));
    }

    @Test
    void aNamedFileIsReplacedUnlessItIsAnInput() throws IOException {
        Path file = Files.writeString(folder.resolve("page.html"), "earlier");
        Path link = Files.createSymbolicLink(folder.resolve("link.html"), file);
        assertThatThrownBy(() -> report("t", file).writeHtml(link))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("is an input");
        assertThat(file).hasContent("earlier");
        report("t").writeHtml(link);
        assertThat(link).isSymbolicLink();
        assertThat(file).content(UTF_8).contains("The answer.");
    }

    @Test
    void aFailedWriteLeavesTheEarlierReport() throws IOException {
        report("earlier").writeTo(folder);
        Map<String, String> before = contents();
        Report failing = report("later").attach("half.txt", out -> {
            out.write("half");
            throw new IOException("No space left on device");
        });
        assertThatThrownBy(() -> failing.writeTo(folder))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("No space left");
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void anInterruptedWriteLeavesNothing() {
        Report interrupted = report("t").attach("half.txt", out -> {
            Thread.currentThread().interrupt();
            out.write("half");
        });
        assertThatThrownBy(() -> interrupted.writeTo(folder)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRerunRemovesTheDraftsOfKilledRunsButNotOfLiveOnes() throws IOException {
        Files.writeString(folder.resolve(".rankscope-9f3c0a11d2e4b6c8.tmp"), "from the first release");
        Files.writeString(
                folder.resolve(".rankscope-" + ProcessHandle.current().pid() + "-1000-9f3c0a11d2e4b6c8.tmp"),
                "the same id, long ago");
        Files.writeString(folder.resolve(".rankscope-notes.tmp"), "not a draft");
        report("t")
                .attach("a.txt", out -> report("inner").writeHtml(folder.resolve("inner.html")))
                .writeTo(folder);
        assertThat(contents())
                .containsOnlyKeys(".rankscope-notes.tmp", "t.csv", "a.txt", "inner.html", "report.html", Manifest.NAME);
    }
}
