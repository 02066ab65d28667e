package dev.rankscope.scheduling.log;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a log with columns: CSV, or {@code sacct}'s delimited and fixed-width forms. */
final class TableLog {
    private static final int HEADER_WITHIN = 50;
    private static final int MOST_SPARE = 16;
    private static final Pattern DASHES = Pattern.compile("-++");
    private static final ImmutableSet<String> FREE_TEXT =
            ImmutableSet.of("jobname", "submitline", "comment", "constraints", "workdir");

    private final Dates dates;
    private final LogBuilder log;
    private final Layout layout;

    /** {@code skip} lines come before the rows; {@code edges} are a fixed-width table's column ends. */
    private record Layout(RowMapper mapper, String delimiter, int skip, List<Integer> edges) {}

    TableLog(LogHints options, String start, Dates dates, LogBuilder log) {
        this.dates = dates;
        this.log = log;
        List<String> lines = start.lines().limit(HEADER_WITHIN).toList();
        List<String> delimiters =
                options.delimiter().isEmpty() ? List.of(",", ";", "\t", "|") : List.of(options.delimiter());
        List<Layout> layouts = new ArrayList<>();
        if (options.header().isEmpty()) {
            for (int i = 0; i < lines.size(); i++) {
                String line = lines.get(i);
                if (i + 1 < lines.size() && lines.get(i + 1).matches(" *+-[- ]*+")) {
                    layouts.add(new Layout(
                            new RowMapper(words(line), options, false),
                            "",
                            i + 2,
                            DASHES.matcher(lines.get(i + 1))
                                    .results()
                                    .map(dashes -> dashes.end())
                                    .toList()));
                }
                for (String delimiter : delimiters) {
                    layouts.add(new Layout(
                            new RowMapper(Splitter.on(delimiter).splitToList(line), options, delimiter.equals(";")),
                            delimiter,
                            i + 1,
                            List.of()));
                }
            }
        } else {
            String first =
                    lines.stream().filter(line -> !line.isBlank()).findFirst().orElse("");
            String delimiter = delimiters.stream()
                    .filter(each -> Splitter.on(each).splitToList(first).size()
                            >= options.header().size())
                    .reduce((earlier, later) -> later)
                    .orElse(options.delimiter());
            // Columns after the last one that matters need no name.
            List<String> names = new ArrayList<>(options.header());
            int width = delimiter.isEmpty()
                    ? 0
                    : lines.stream()
                            .filter(line -> !line.isBlank())
                            .mapToInt(line ->
                                    Splitter.on(delimiter).splitToList(line).size())
                            .min()
                            .orElse(0);
            names.addAll(Collections.nCopies(Math.max(0, width - names.size()), ""));
            layouts.add(new Layout(new RowMapper(names, options, delimiter.equals(";")), delimiter, 0, List.of()));
        }
        layout = layouts.stream()
                .filter(each -> each.mapper.missing().isEmpty())
                .findFirst()
                .orElseThrow(() -> noHeader(layouts));
        options.columns().values().stream()
                .filter(name -> !layout.mapper.headers.contains(ColumnNames.normalised(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw new InputException(
                            log.file + " has no column " + name + ". Check the name against its header.");
                });
        log.gpus = layout.mapper.countsGpus();
        log.unmodelled = layout.mapper.requests.unmodelled();
        log.warnings.addAll(layout.mapper.assumptions(log.file.getFileName()));
    }

    private InputException noHeader(List<Layout> layouts) {
        return new InputException(
                layouts.stream()
                        .filter(each -> each.mapper.known() >= 2)
                        .max(Comparator.comparingInt(each -> each.mapper.known()))
                        .map(best -> log.file + " has no column for " + Text.some(best.mapper.missing())
                                + (best.mapper.slurm
                                        ? ". Export it with: sacct -a -X -P -o JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,ElapsedRaw,Timelimit,NCPUS,ReqTRES,AllocTRES"
                                        : ". Say which it is with JobLog.reader().column(Column."
                                                + best.mapper.missing().get(0).name() + ", name)."))
                        .orElse(
                                log.file
                                        + " is no job log that is known: it is not SWF or JSON, and has no header that names a submit time, run time and size. Name its columns with JobLog.reader().column, or with JobLog.reader().header if it has no header row."));
    }

    void read(BufferedReader in) throws IOException {
        for (int i = 0; i < layout.skip; i++) {
            in.readLine();
        }
        if (layout.delimiter.length() == 1 && ",;\t".contains(layout.delimiter)) {
            readCsv(in);
            return;
        }
        int width = layout.mapper.headers.size();
        boolean breaks = layout.mapper.headers.contains("submitline");
        Splitter splitter = Splitter.on(layout.delimiter.isEmpty() ? " " : layout.delimiter);
        long number = layout.skip;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            long first = ++number;
            List<String> cells =
                    layout.delimiter.isEmpty() ? fixedWidth(line) : Lists.newArrayList(splitter.split(line));
            // A submit line can hold line breaks, and nothing is quoted.
            while (breaks
                    && !layout.delimiter.isEmpty()
                    && cells.size() > 1
                    && cells.size() < width
                    && (line = in.readLine()) != null) {
                number++;
                List<String> more = splitter.splitToList(line);
                cells.addAll(more.subList(1, more.size()));
            }
            row(first, cells, cells.size() > width && !layout.delimiter.isEmpty());
        }
    }

    private void readCsv(BufferedReader in) throws IOException {
        long line = layout.skip;
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .fieldSeparator(layout.delimiter)
                .allowExtraCharsAfterClosingQuote(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(in)) {
            for (CsvRecord record : csv) {
                line = layout.skip + record.getStartingLineNumber();
                List<String> cells = record.getFields();
                int width = layout.mapper.headers.size();
                if (cells.size() > width
                        && !String.join("", cells.subList(width, cells.size())).isBlank()) {
                    log.malformed(
                            line,
                            new LogBuilder.Malformed(
                                    String.join(layout.delimiter, cells), "has more cells than the header"));
                } else if (cells.stream()
                        .anyMatch(cell -> cell.length() > 200
                                && cell.lines()
                                                .filter(part -> Splitter.on(layout.delimiter)
                                                                .splitToList(part)
                                                                .size()
                                                        == width)
                                                .count()
                                        > 1)) {
                    throw new InputException(log.file + " line " + line
                            + " opens a quote that swallows the rows after it. Close or remove it.");
                } else {
                    row(line, cells, false);
                }
            }
        } catch (CsvParseException e) {
            throw new InputException(
                    log.file + " is not valid CSV after line " + line + ": "
                            + Throwables.getRootCause(e).getMessage() + ". Check its quotes.",
                    e);
        }
    }

    private void row(long line, List<String> cells, boolean overflows) {
        List<String> headers = layout.mapper.headers;
        try {
            if (!cells.stream().allMatch(String::isBlank)
                    && !(overflows && cells.size() - headers.size() <= MOST_SPARE && readSharingOut(cells, 0))) {
                layout.mapper.read(cells, dates, log);
            }
        } catch (LogBuilder.Malformed e) {
            // Files that were joined repeat their header.
            if (!Lists.transform(cells, ColumnNames::normalised).equals(headers)
                    && !cells.stream().allMatch(DASHES.asMatchPredicate())) {
                log.malformed(line, e);
            }
        }
    }

    /** With cells to spare, the delimiter stood in free text. Ways to share them out are tried until one reads. */
    private boolean readSharingOut(List<String> cells, int from) {
        List<String> headers = layout.mapper.headers;
        int spare = cells.size() - headers.size();
        if (spare == 0) {
            try {
                boolean aligned = layout.mapper.isAligned(cells);
                if (aligned) {
                    layout.mapper.read(cells, dates, log);
                }
                return aligned;
            } catch (LogBuilder.Malformed e) {
                return false;
            }
        }
        int free = IntStream.range(from, headers.size())
                .filter(i -> FREE_TEXT.contains(headers.get(i)) && headers.indexOf(headers.get(i)) == i)
                .findFirst()
                .orElse(-1);
        for (int taken = spare; free >= 0 && taken >= 0; taken--) {
            List<String> attempt = new ArrayList<>(cells);
            attempt.subList(free + 1, free + 1 + taken).clear();
            if (readSharingOut(attempt, free + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Blanks split a row that has drifted off its dashes; the dashes split one whose cells are empty or hold blanks. */
    private List<String> fixedWidth(String line) {
        List<String> words = words(line);
        boolean drifted = layout.edges.stream().anyMatch(edge -> edge < line.length() && line.charAt(edge) != ' ');
        if (layout.edges.isEmpty()
                || (words.size() == layout.edges.size()
                        && (drifted || line.length() < layout.edges.get(layout.edges.size() - 1)))) {
            return words;
        }
        return IntStream.range(0, layout.edges.size())
                .mapToObj(i -> line.substring(
                                Math.min(line.length(), i == 0 ? 0 : layout.edges.get(i - 1)),
                                Math.min(line.length(), layout.edges.get(i)))
                        .strip())
                .toList();
    }

    private static List<String> words(String line) {
        return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(line);
    }
}
