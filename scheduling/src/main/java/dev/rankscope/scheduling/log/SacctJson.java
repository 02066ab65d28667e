package dev.rankscope.scheduling.log;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.Resources;
import dev.rankscope.scheduling.engine.Workload;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.jr.ob.JSON;

/** Reads {@code sacct --json}, one job at a time. */
final class SacctJson {
    /** A job's other fields, such as its thousands of steps, are skipped without being kept. */
    private static final ImmutableSet<String> FIELDS =
            ImmutableSet.of("job_id", "user", "account", "partition", "qos", "nodes", "time", "tres");

    /** A thousand times what those fields take in a real export, and little enough to hold as objects. */
    private static final int MAX_FIELD_CHARS = 1 << 20;

    private SacctJson() {}

    /** Stops a parser that is building one field, before that fills the memory. */
    private static final class FieldLimit extends FilterReader {
        private final Path file;
        long left = Long.MAX_VALUE;

        FieldLimit(Reader in, Path file) {
            super(in);
            this.file = file;
        }

        @Override
        public int read(char[] target, int offset, int wanted) throws IOException {
            int count = in.read(target, offset, wanted);
            left -= count;
            if (left < 0) {
                throw new InputException(
                        file + " has a field past the limit of 1 MB, which no job has. Check the path.");
            }
            return count;
        }
    }

    private static Tree fields(JsonParser parser, FieldLimit in) {
        Map<String, @Nullable Object> fields = new HashMap<>();
        if (!parser.isExpectedStartObjectToken()) {
            parser.skipChildren();
            return new Tree(fields);
        }
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            parser.nextToken();
            if (FIELDS.contains(key)) {
                in.left = MAX_FIELD_CHARS;
                fields.put(key, JSON.std.anyFrom(parser));
                in.left = Long.MAX_VALUE;
            } else {
                parser.skipChildren();
            }
        }
        return new Tree(fields);
    }

    static void read(Reader in, boolean gpus, LogBuilder log) throws IOException {
        boolean found = false;
        FieldLimit limited = new FieldLimit(in, log.file);
        try (JsonParser parser = JSON.std.createParser(limited)) {
            parser.nextToken();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                boolean jobs = parser.nextToken() == JsonToken.START_ARRAY && key.equals("jobs");
                found |= jobs;
                while (jobs && parser.nextToken() != JsonToken.END_ARRAY) {
                    long line = parser.currentTokenLocation().getLineNr();
                    try {
                        job(fields(parser, limited), gpus, log);
                    } catch (LogBuilder.Malformed e) {
                        log.malformed(line, e);
                    }
                }
                parser.skipChildren();
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            throw new InputException(
                    log.file + " is not valid JSON"
                            + (e.getLocation() == null
                                    ? ""
                                    : " at line " + e.getLocation().getLineNr()) + ": " + e.getOriginalMessage()
                            + ". Export it again.",
                    e);
        }
        if (!found) {
            throw new InputException(log.file + " is JSON without a list of jobs. Export it with sacct --json.");
        }
    }

    private static void job(Tree job, boolean gpus, LogBuilder log) {
        Tree time = job.get("time");
        long start = number(time.get("start"));
        long end = number(time.get("end"));
        start = start > 0 ? start : -1;
        long eligible = number(time.get("eligible"));
        Optional<Resources> allocated = resources(job.get("tres").get("allocated"));
        long run = time.get("elapsed").exists() ? number(time.get("elapsed")) : Math.max(0, end - start);
        Job read = LogBuilder.job(
                        job.get("job_id").text(),
                        log.shared(job.get("user").text()),
                        LogBuilder.queuedFrom(number(time.get("submission")), eligible, start),
                        run,
                        Ints.saturatedCast(allocated
                                .map(gpus ? Resources::gpus : Resources::cpus)
                                .orElse(0L)),
                        LogBuilder.checked(60 * Math.max(0, minutes(time.get("limit")))),
                        start,
                        log.shared(job.get("qos").text()))
                .withAccount(log.shared(job.get("account").text()))
                .withPartition(log.shared(job.get("partition").text()));
        Optional<Resources> requested =
                resources(job.get("tres").get("requested")).or(() -> allocated);
        if (requested.isPresent()) {
            read = read.withRequest(new Request(
                    requested.get(),
                    allocated,
                    false,
                    allocated.map(any -> job.get("nodes").text()).filter(list -> !list.isEmpty())));
        }
        read = end > Math.max(0, start + run) ? read.withRecordedEnd(end) : read;
        if (start < 0 || end <= 0) {
            log.unfinished(start < 0 && eligible <= 0 ? List.of() : List.of(read));
        } else {
            log.add(read);
        }
    }

    private static Optional<Resources> resources(Tree list) {
        Map<String, String> amounts = new HashMap<>();
        for (Tree resource : list.items()) {
            String name = resource.get("name").text();
            amounts.put(
                    resource.get("type").text() + (name.isEmpty() ? "" : "/" + name),
                    Long.toString(Math.max(
                            0,
                            Math.min(
                                    Workload.LARGEST_TIME, resource.get("count").number(0)))));
        }
        return amounts.isEmpty() ? Optional.empty() : Optional.of(Tres.resources(amounts));
    }

    /** Older versions write an unset or infinite limit as one of the largest 32-bit numbers. */
    private static long minutes(Tree limit) {
        long minutes = number(limit);
        return minutes >= Integer.MAX_VALUE - 1 ? 0 : minutes;
    }

    /** From version 23.02 a number may be an object that says whether it is set. */
    private static long number(Tree value) {
        if (value.get("set").text().equals("false")
                || value.get("infinite").text().equals("true")) {
            return -1;
        }
        return LogBuilder.checked(value.get("number").number(value.number(-1)));
    }
}
