package dev.rankscope.scheduling;

import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Tree;
import java.io.IOException;
import java.io.Reader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.jr.ob.JSON;

/** Reads {@code sacct --json}, one job at a time. */
final class SacctJson {
    private SacctJson() {}

    static void read(Reader in, boolean gpus, LogBuilder log) throws IOException {
        boolean found = false;
        try (JsonParser parser = JSON.std.createParser(in)) {
            parser.nextToken();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                boolean jobs = parser.nextToken() == JsonToken.START_ARRAY && key.equals("jobs");
                found |= jobs;
                while (jobs && parser.nextToken() != JsonToken.END_ARRAY) {
                    long line = parser.currentTokenLocation().getLineNr();
                    try {
                        job(new Tree(JSON.std.anyFrom(parser)), gpus, log);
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
        log.add(new Job(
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
