package dev.rankscope.scheduling.log;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Tree;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.jr.ob.JSON;

/** Reads {@code sacct --json}, one job at a time. */
final class SacctJson {
    /** A job's other fields, such as its thousands of steps, are skipped without being kept. */
    private static final ImmutableSet<String> FIELDS = ImmutableSet.of("job_id", "user", "qos", "time", "tres");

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
        if (start <= 0 || end <= 0) {
            log.skip("not started or not finished");
            return;
        }
        long untyped = 0;
        long typed = 0;
        for (Tree resource : job.get("tres").get("allocated").items()) {
            String name =
                    resource.get("type").text() + "/" + resource.get("name").text();
            untyped += name.equals(gpus ? "gres/gpu" : "cpu/") ? number(resource.get("count")) : 0;
            typed += gpus && name.startsWith("gres/gpu:") ? number(resource.get("count")) : 0;
        }
        long run = time.get("elapsed").exists() ? number(time.get("elapsed")) : end - start;
        log.add(LogBuilder.job(
                job.get("job_id").text(),
                log.shared(job.get("user").text()),
                number(time.get("submission")),
                run,
                Ints.saturatedCast(Math.max(untyped, typed)),
                LogBuilder.checked(60 * Math.max(0, minutes(time.get("limit")))),
                start,
                log.shared(job.get("qos").text())));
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
