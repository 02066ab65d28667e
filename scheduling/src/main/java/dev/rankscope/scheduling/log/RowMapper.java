package dev.rankscope.scheduling.log;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.rankscope.scheduling.Column;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Request;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the cells of a row into jobs, by the columns that a header names. */
final class RowMapper {

    private static final Pattern ARRAY = Pattern.compile("([^\\[]*+)\\[([\\d,:-]++)(?:%\\d++)?]");
    private static final Pattern TASKS = Pattern.compile("(\\d{1,8})(?:-(\\d{1,8})(?::([1-9]\\d{0,7}))?)?");
    private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('"'));
    private static final int MOST_ARRAY_TASKS = 1_000_000;

    /** Whether the header is {@code sacct}'s, whose rows include job steps and arrays. */
    final boolean slurm;

    final List<String> headers;
    final SacctRequests requests;

    private final EnumMap<Column, Integer> positions = new EnumMap<>(Column.class);
    private final boolean european;
    private final boolean startIsSubmit;
    private final Column size;
    private long rows;
    private long arrayTasks;

    RowMapper(List<String> header, LogHints options, boolean european) {
        this.european = european;
        headers = header.stream().map(ColumnNames::normalised).toList();
        requests = new SacctRequests(headers);
        for (Column column : Column.values()) {
            String named = options.columns().get(column);
            int position =
                    named == null ? ColumnNames.find(column, headers) : headers.indexOf(ColumnNames.normalised(named));
            if (position >= 0
                    && (named != null
                            || options.columns().values().stream()
                                    .noneMatch(other ->
                                            ColumnNames.normalised(other).equals(headers.get(position))))) {
                positions.put(column, position);
            }
        }
        slurm = (headers.contains("jobid") || headers.contains("jobidraw"))
                && !Collections.disjoint(headers, Set.of("ncpus", "alloccpus", "reqcpus", "alloctres", "elapsedraw"));
        if (slurm && !has(Column.CORES) && headers.contains("alloctres")) {
            positions.put(Column.CORES, headers.indexOf("alloctres"));
        }
        startIsSubmit = !slurm && !has(Column.SUBMIT) && has(Column.START) && has(Column.RUN_TIME);
        if (startIsSubmit) {
            positions.put(Column.SUBMIT, positions.remove(Column.START));
        }
        size = options.gpus()
                        || options.columns().containsKey(Column.GPUS)
                        || (!has(Column.CORES) && !slurm && has(Column.GPUS))
                ? Column.GPUS
                : Column.CORES;
    }

    boolean countsGpus() {
        return size == Column.GPUS;
    }

    int known() {
        return positions.size();
    }

    /** Returns the needed columns that the header lacks. */
    List<Column> missing() {
        return Stream.of(Column.SUBMIT, Column.RUN_TIME, size)
                .filter(column -> !has(column) && !(column == Column.RUN_TIME && has(Column.START) && has(Column.END)))
                .toList();
    }

    /** Returns whether the id and the submit time look as they should, which they do not once cells have shifted. */
    boolean isAligned(List<String> cells) {
        return Stream.of(Column.ID, Column.SUBMIT)
                        .filter(this::has)
                        .map(column -> cell(cells, column))
                        .allMatch(cell -> cell.matches("\\d[\\w.:+,%\\[\\]-]*+"))
                && (!has(Column.ID) || !cell(cells, Column.ID).contains("T"));
    }

    /** Returns what a reader should know about how the columns were taken. */
    List<String> assumptions(Path file) {
        return startIsSubmit ? List.of(file + " has no submit time, so its start time is taken for that.") : List.of();
    }

    /** Adds a row's jobs to the log, or nothing at all if it is malformed. */
    void read(List<String> cells, Dates dates, LogBuilder log) {
        String id = has(Column.ID) ? cell(cells, Column.ID) : Long.toString(++rows);
        if (slurm && isStep(id, cells)) {
            log.steps++;
            return;
        }
        long submit = dates.seconds(cell(cells, Column.SUBMIT), european);
        long start = has(Column.START) ? dates.seconds(cell(cells, Column.START), european) : -1;
        boolean needsEnd = has(Column.END) && (slurm || !has(Column.RUN_TIME));
        long end = needsEnd ? dates.seconds(cell(cells, Column.END), european) : -1;
        long eligible = has(Column.ELIGIBLE) ? dates.seconds(cell(cells, Column.ELIGIBLE), european) : submit;
        boolean unfinished =
                (needsEnd && end < 0) || (has(Column.START) && start < 0 && (slurm || !has(Column.RUN_TIME)));
        if (unfinished && (!slurm || (start < 0 && eligible < 0))) {
            log.unfinished(List.of());
            return;
        }
        long run = has(Column.RUN_TIME)
                ? Numbers.duration(cell(cells, Column.RUN_TIME), european, slurm)
                : unfinished ? 0 : end - start;
        long queued = LogBuilder.queuedFrom(submit, eligible, start);
        long limit = limit(cell(cells, Column.LIMIT));
        int count = Ints.saturatedCast(count(cell(cells, size)));
        Optional<Request> request = slurm ? requests.of(cells, start >= 0 || !unfinished) : Optional.empty();
        List<Job> jobs = new ArrayList<>(1);
        for (String task : slurm && id.endsWith("]") ? tasks(id) : List.of(id)) {
            Job job = LogBuilder.job(
                            task,
                            log.shared(cell(cells, Column.USER)),
                            queued,
                            run,
                            count,
                            limit,
                            start,
                            log.shared(cell(cells, Column.QOS)))
                    .withAccount(log.shared(cell(cells, Column.ACCOUNT)))
                    .withPartition(log.shared(cell(cells, Column.PARTITION)));
            job = request.isPresent() ? job.withRequest(request.get()) : job;
            jobs.add(slurm && end > start + run ? job.withRecordedEnd(end) : job);
        }
        if (unfinished) {
            log.unfinished(jobs);
        } else {
            jobs.forEach(log::add);
        }
    }

    /** Fixed-width output cuts a long id before its dot. A step then shows by having neither user nor limit. */
    private boolean isStep(String id, List<String> cells) {
        if (id.endsWith("+")
                && Stream.of(Column.USER, Column.LIMIT, Column.PARTITION).noneMatch(this::has)) {
            throw new LogBuilder.Malformed(id, "is cut short, and may be a job or a step; export with sacct -X -P");
        }
        return id.indexOf('.') >= 0
                || (id.endsWith("+")
                        && Stream.of(Column.USER, Column.LIMIT, Column.PARTITION)
                                .allMatch(column -> cell(cells, column).isEmpty()));
    }

    private long limit(String cell) {
        long limit = Math.max(0, Numbers.duration(cell, european, slurm));
        return LogBuilder.checked(
                limit > 0 && headers.get(position(Column.LIMIT)).equals("timelimitraw") ? 60 * limit : limit);
    }

    private long count(String cell) {
        if ((size == Column.GPUS && cell.endsWith("+")) || ((slurm || size == Column.GPUS) && cell.indexOf('=') >= 0)) {
            try {
                return Math.max(0, Tres.amount(Tres.split(cell), size == Column.GPUS ? "gres/gpu" : "cpu"));
            } catch (IllegalArgumentException e) {
                throw new LogBuilder.Malformed(cell, String.valueOf(e.getMessage()));
            }
        }
        return slurm && cell.endsWith("K") && cell.matches("[\\d.]++K")
                ? Math.round(1024 * requireNonNullElse(Doubles.tryParse(cell.substring(0, cell.length() - 1)), 0.0))
                : Numbers.of(cell, european);
    }

    private List<String> tasks(String id) {
        Matcher array = ARRAY.matcher(id);
        List<String> tasks = new ArrayList<>();
        for (String range : array.matches() ? Splitter.on(',').split(array.group(2)) : List.of("")) {
            Matcher bounds = TASKS.matcher(range);
            if (!bounds.matches()) {
                throw new LogBuilder.Malformed(id, "is not a job id");
            }
            int last = Integer.parseInt(requireNonNullElse(bounds.group(2), bounds.group(1)));
            for (int task = Integer.parseInt(bounds.group(1));
                    task <= last;
                    task += Integer.parseInt(requireNonNullElse(bounds.group(3), "1"))) {
                if (++arrayTasks > MOST_ARRAY_TASKS || id.length() > 1_000) {
                    throw new LogBuilder.Malformed(
                            id, "is past the limit of a million tasks in ranges; use sacct --array");
                }
                tasks.add(array.group(1) + task);
            }
        }
        return tasks;
    }

    private boolean has(Column column) {
        return positions.containsKey(column);
    }

    private int position(Column column) {
        return positions.getOrDefault(column, -1);
    }

    private String cell(List<String> cells, Column column) {
        int position = position(column);
        if (position >= cells.size() && (column == Column.SUBMIT || column == Column.RUN_TIME || column == size)) {
            throw new LogBuilder.Malformed(
                    String.join(" ", cells), "has " + cells.size() + " of the " + headers.size() + " cells");
        }
        String cell = position < 0 || position >= cells.size() ? "" : PADDING.trimFrom(cells.get(position));
        return CharMatcher.ascii().matchesAllOf(cell) ? cell : Normalizer.normalize(cell, Normalizer.Form.NFKC);
    }
}
