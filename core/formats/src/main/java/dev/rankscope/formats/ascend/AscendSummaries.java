package dev.rankscope.formats.ascend;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.json.Decimals;
import dev.rankscope.formats.json.Json;
import dev.rankscope.formats.sqlite.Database;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;

/** Reads what Ascend derives from a capture: calls by step, and traffic by link. Each comes as JSON or as a database. */
final class AscendSummaries {
    private final RankRecorder recorder;
    private final AscendMetadata metadata;
    private final HcclNames names = new HcclNames();

    /** The first start and last end of each step's calls. */
    private final SortedMap<Integer, long[]> steps = new TreeMap<>();

    private int entries;
    private long lost;

    /** Takes one entry of a JSON file: its step, its key before and after the {@code @}, and its value. */
    private interface EntryReader {
        void read(String step, String name, String hash, Tree value);
    }

    AscendSummaries(RankRecorder recorder, AscendMetadata metadata) {
        this.recorder = recorder;
        this.metadata = metadata;
    }

    static boolean isJson(Path file) {
        return Ascii.toLowerCase(file.toString()).endsWith(".json");
    }

    /** Reads {@code communication.json} or {@code analysis.db}. */
    void calls(Path file) throws IOException {
        if (isJson(file)) {
            entries(file, (step, name, hash, value) -> {
                Tree time = value.get("Communication Time Info");
                call(
                        step,
                        name,
                        hash,
                        time.get("Start Timestamp(us)").text(),
                        time.get("Elapse Time(ms)").text());
                transit(name, hash, time.get("Transit Time(ms)").text());
            });
        } else {
            Database.read(
                    file,
                    recorder::warn,
                    database -> database.eachOf(
                            "CommAnalyzerTime",
                            "SELECT " + (database.columns("CommAnalyzerTime").containsKey("step") ? "step" : "''")
                                    + ", hccl_op_name, group_name, start_timestamp, elapse_time FROM CommAnalyzerTime",
                            row -> call(row.text(0), row.text(1), row.text(2), row.text(3), row.text(4))));
        }
        finish(file);
    }

    /** Records the steps, once all calls are in. */
    void finish(Path file) {
        if (steps.isEmpty()) {
            throw new InputException(
                    file
                            + " lists no communication call. Profile at level 1, or keep the capture's main database or trace_view.json.");
        }
        // These files have no step bounds, so a step is taken to run from the end of the one before to its last call.
        steps.forEach((number, span) -> {
            long[] before = number > 0 ? steps.get(number - 1) : null;
            if (number >= 0) {
                recorder.step(number, before != null && before[1] < span[0] ? before[1] + 1 : span[0], span[1]);
            }
        });
        if (lost > 0) {
            recorder.warn("dropped " + Text.count(lost, "call") + " without a time.");
        }
    }

    /** Reads {@code communication_matrix.json} or its twin in {@code analysis.db}. */
    void links(Path file) throws IOException {
        if (isJson(file)) {
            entries(
                    file,
                    (step, name, hash, value) -> value.fields()
                            .forEach((ends, link) -> link(
                                    name,
                                    hash,
                                    ends,
                                    link.get("Transport Type").text(),
                                    link.get("Transit Size(MB)").text(),
                                    link.get("Transit Time(ms)").text())));
        } else {
            Database.read(file, recorder::warn, this::links);
        }
    }

    /** The framework's file has rows of totals, and samples of them. msprof's has a row for each call, and no totals. */
    private void links(Database database) throws SQLException {
        String totals = "SELECT 1 FROM CommAnalyzerMatrix WHERE hccl_op_name LIKE '%total'";
        database.eachOf(
                "CommAnalyzerMatrix",
                "SELECT 'total', group_name, src_rank || '-' || dst_rank, transport_type, sum(transit_size), sum(transit_time) FROM CommAnalyzerMatrix"
                        + " WHERE hccl_op_name LIKE '%total' OR (hccl_op_name LIKE 'hcom%' AND NOT EXISTS (" + totals
                        + ")) GROUP BY 2, 3, 4",
                row -> link(row.text(0), row.text(1), row.text(2), row.text(3), row.text(4), row.text(5)));
        if (database.columns("CommAnalyzerTime").containsKey("transit_time")) {
            database.each(
                    "SELECT group_name, sum(transit_time) FROM CommAnalyzerTime WHERE hccl_op_name NOT LIKE 'Total%' GROUP BY 1",
                    row -> transit("", row.text(0), row.text(1)));
        }
    }

    void transit(String name, String hash, String millis) {
        long nanos = Decimals.scaled(millis, 6);
        if (nanos > 0 && !name.startsWith("Total") && !hash.isEmpty()) {
            recorder.transit(metadata.ofHash(hash), Duration.ofNanos(nanos));
        }
    }

    void call(String step, String name, String hash, String startMicros, String elapsedMillis) {
        if (name.startsWith("Total")) {
            return;
        }
        long start = Decimals.scaled(startMicros, 3);
        long duration = Decimals.scaled(elapsedMillis, 6);
        if (start <= 0 || duration < 0) {
            lost++;
            return;
        }
        CallKind kind = names.parse(name);
        long end = LongMath.saturatedAdd(start, duration);
        recorder.call(
                kind.inGroup(hash.isEmpty() ? metadata.ofTag(kind.group().orElse("")) : metadata.ofHash(hash)),
                names.sequence(),
                Launch.UNKNOWN,
                start,
                end);
        long[] span = steps.computeIfAbsent(
                requireNonNullElse(Ints.tryParse(step.replace("step", "")), -1), number -> new long[] {start, end});
        span[0] = Math.min(span[0], start);
        span[1] = Math.max(span[1], end);
    }

    void link(String label, String hash, String ends, String transport, String megabytes, String millis) {
        String group = metadata.ofHash(hash);
        List<Integer> members = Splitter.on('-')
                .splitToStream(ends)
                .map(Ints::tryParse)
                .filter(Objects::nonNull)
                .toList();
        long bytes = Decimals.scaled(megabytes, 6);
        long nanos = Decimals.scaled(millis, 6);
        // The other labels are samples of the total.
        if (label.endsWith("total")
                && members.size() == 2
                && !members.get(0).equals(members.get(1))
                && bytes > 0
                && nanos > 0) {
            recorder.link(new Link(group, members.get(0), members.get(1), transport, bytes, nanos));
        }
    }

    /** Streams the entries, which lie under a step and then under {@code p2p} or {@code collective}. */
    private void entries(Path file, EntryReader reader) throws IOException {
        entries = 0;
        try (InputStream in = Files.newInputStream(file);
                JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), in)) {
            String step = "";
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int depth = parser.streamReadContext().getNestingDepth();
                if (token == JsonToken.PROPERTY_NAME && depth == 1) {
                    step = parser.currentName();
                } else if (token == JsonToken.PROPERTY_NAME && depth == 3) {
                    List<String> key = Splitter.on('@').splitToList(parser.currentName());
                    parser.nextToken();
                    reader.read(step, key.get(0), key.size() > 1 ? key.get(1) : "", Json.tree(parser));
                    entries++;
                }
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            if (entries == 0) {
                throw new InputException(
                        file + " is not valid JSON: " + e.getOriginalMessage() + ". Export or copy it again.", e);
            }
            recorder.warn(file.getFileName() + " is cut off or corrupt; its first " + entries + " entries are kept.");
        }
    }
}
