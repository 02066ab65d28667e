package dev.rankscope.report;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.AtomicFile;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A result in the forms that people and programs read. Immutable.
 *
 * <p>Files are UTF-8, and appear whole or not at all. A failure to write throws {@link UncheckedIOException} and leaves
 * the earlier file as it was. No call replaces or removes one of the result's {@link Result#inputs}.
 */
public final class Report {
    private static final String PAGE = "report.html";

    private final Result result;
    private final String title;

    private final ImmutableMap<String, Attachment> attachments;

    /** Produces the text of a further file in a report's folder. */
    @FunctionalInterface
    public interface Attachment {
        /** Writes the whole text, and leaves the writer open. */
        void writeTo(Writer out) throws IOException;
    }

    private Report(Result result, String title, ImmutableMap<String, Attachment> attachments) {
        this.result = result;
        this.title = title;
        this.attachments = attachments;
    }

    /** Starts a report of one result, or of several combined. */
    public static Report of(Result first, Result... more) {
        return new Report(Arrays.stream(more).reduce(first, Result::and), "Rankscope report", ImmutableMap.of());
    }

    /** Sets the heading. */
    public Report title(String text) {
        return new Report(result, text, attachments);
    }

    /**
     * Adds a file that {@link #writeTo} puts beside the page, under the same rules.
     *
     * <pre>{@code
     * Report.of(timeline).attach("timeline.json", timeline::writeChromeTrace).writeTo("report")
     * }</pre>
     *
     * @param name letters, digits, dots, hyphens and underscores; neither {@code report.html} nor a table's file
     */
    public Report attach(String name, Attachment content) {
        checkArgument(Manifest.FILE_NAME.matcher(name).matches(), "An attachment needs a plain file name: %s", name);
        checkArgument(
                !name.equals(PAGE) && !tableFiles().containsKey(name) && !attachments.containsKey(name),
                "The report already has a file %s",
                name);
        return new Report(
                result,
                title,
                ImmutableMap.<String, Attachment>builder()
                        .putAll(attachments)
                        .put(name, content)
                        .buildOrThrow());
    }

    /**
     * Writes one page that works offline, and returns its path. An existing file is replaced.
     *
     * @throws InputException if the file is an input
     */
    @CanIgnoreReturnValue
    public Path writeHtml(Path file) {
        return AtomicFile.write(file, result.inputs(), this::writePage);
    }

    /** Writes one page that works offline, and returns its path. */
    @CanIgnoreReturnValue
    public Path writeHtml(String file) {
        return writeHtml(Path.of(file));
    }

    /** Writes a CSV file for each table into a folder, under the rules of {@link #writeTo(Path)}. */
    public void writeCsv(Path folder) {
        ReportFolder.write(folder, tableFiles(), result.inputs());
    }

    /** Writes a CSV file for each table into a folder, under the rules of {@link #writeTo(Path)}. */
    public void writeCsv(String folder) {
        writeCsv(Path.of(folder));
    }

    /**
     * Writes {@code report.html}, the CSV files and the attachments into a folder, and returns the page's path.
     *
     * <p>It replaces only files that an earlier report wrote there and that nobody has changed since. Such tables as
     * this report lacks are removed. The folder's {@code .rankscope-files} keeps the record.
     *
     * @throws InputException naming the files, and before anything is written, if any other file would be replaced
     */
    @CanIgnoreReturnValue
    public Path writeTo(Path folder) {
        Map<String, AtomicFile.Content> files = tableFiles();
        attachments.forEach((name, content) -> files.put(name, content::writeTo));
        files.put(PAGE, this::writePage);
        ReportFolder.write(folder, files, result.inputs());
        return folder.resolve(PAGE);
    }

    /** Writes {@code report.html} and the CSV files into a folder, and returns the page's path. */
    @CanIgnoreReturnValue
    public Path writeTo(String folder) {
        return writeTo(Path.of(folder));
    }

    /** Streams the result as one JSON object with every row of every table. The writer stays open. */
    public void writeJson(Writer out) {
        ResultJson.write(result, out);
    }

    /** Returns the result as one JSON object with every row of every table. */
    public String toJson() {
        StringWriter out = new StringWriter();
        writeJson(out);
        return out.toString();
    }

    /** Returns the result as Markdown, with the hundred rows that matter most of each table. */
    public String toMarkdown() {
        return Markdown.of(result, title);
    }

    /** Returns the conclusion, the findings and warnings, and the rows that matter most of the named tables, or of all. */
    public String toText(String... tables) {
        return PlainText.of(result, List.of(tables));
    }

    @Override
    public String toString() {
        return result.toString();
    }

    private void writePage(Writer out) throws IOException {
        HtmlPage.write(result, title, out);
    }

    private Map<String, AtomicFile.Content> tableFiles() {
        Map<String, AtomicFile.Content> files = new LinkedHashMap<>();
        result.tables().forEach(table -> files.put(table.name() + ".csv", out -> Csv.write(table, out)));
        return files;
    }
}
