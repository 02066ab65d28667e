package dev.rankscope.scheduling.log;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.scheduling.Job;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Standard Workload Format of the Parallel Workloads Archive. */
final class Swf {
    private static final int FIELDS = 18;
    private static final Pattern HEADER =
            Pattern.compile("(?i);\\s*+(MaxProcs|MaxNodes|UnixStartTime)\\s*+:\\s*+(\\d{1,10})\\b");
    private static final Pattern ROW = Pattern.compile("\\s*+(?:-?[\\d.]++\\s++){9}(?:\\S++\\s++){8}\\S");

    private Swf() {}

    static boolean recognises(String start) {
        return start.lines()
                .filter(line -> !line.stripLeading().startsWith(";") && !line.isBlank())
                .limit(20)
                .anyMatch(line -> ROW.matcher(line).lookingAt());
    }

    static void read(BufferedReader in, boolean gpus, LogBuilder log) throws IOException {
        if (gpus) {
            throw new InputException(
                    log.file + " is in Standard Workload Format, which has no GPUs. Replay its processors.");
        }
        Map<String, Long> headers = new HashMap<>();
        int[] starts = new int[FIELDS];
        int[] ends = new int[FIELDS];
        long number = 0;
        long origin = 0;
        boolean summarised = false;
        String latest = "";
        boolean latestIsPart = false;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            number++;
            int count = split(line, starts, ends);
            if (count > 0 && line.charAt(starts[0]) == ';') {
                summarised |= line.matches("(?i)\\s*;\\s*Preemption\\s*:\\s*Double\\b.*");
                Matcher header = HEADER.matcher(line);
                if (header.find()) {
                    headers.put(Ascii.toLowerCase(header.group(1)), Long.valueOf(header.group(2)));
                    origin = headers.getOrDefault("unixstarttime", 0L);
                }
            } else if (count > 0) {
                try {
                    if (count < FIELDS) {
                        throw new LogBuilder.Malformed(line, "has " + count + " of the 18 fields");
                    }
                    Job job = job(line, starts, ends, origin, log);
                    // Statuses 2 to 4 mark the parts of a preempted job, which may have a line of its own too.
                    boolean part = ends[10] == starts[10] + 1
                            && line.charAt(starts[10]) >= '2'
                            && line.charAt(starts[10]) <= '4';
                    if (!part || !(summarised || job.id().equals(latest))) {
                        log.add(job);
                        latest = job.id();
                        latestIsPart = part;
                    } else if (latestIsPart) {
                        log.extendLatest(job.runTime());
                    }
                } catch (LogBuilder.Malformed e) {
                    log.malformed(number, e);
                }
            }
        }
        long capacity = headers.getOrDefault("maxprocs", headers.getOrDefault("maxnodes", 0L));
        log.capacity = capacity > 0 ? OptionalInt.of(Ints.saturatedCast(capacity)) : OptionalInt.empty();
    }

    private static Job job(String line, int[] starts, int[] ends, long origin, LogBuilder log) {
        IntToLongFunction field = n -> LogBuilder.checked(Numbers.whole(line, starts[n - 1], ends[n - 1]));
        long submit = field.applyAsLong(2);
        long wait = field.applyAsLong(3);
        long allocated = field.applyAsLong(5);
        String user = line.substring(starts[11], ends[11]);
        return LogBuilder.job(
                line.substring(starts[0], ends[0]),
                user.equals("-1") ? "" : log.shared(user),
                submit < 0 ? -1 : LogBuilder.checked(origin + submit),
                field.applyAsLong(4),
                Ints.saturatedCast(allocated > 0 ? allocated : field.applyAsLong(8)),
                Math.max(0, field.applyAsLong(9)),
                submit < 0 || wait < 0 ? -1 : LogBuilder.checked(origin + submit + wait),
                "");
    }

    private static int split(String line, int[] starts, int[] ends) {
        int count = 0;
        int at = 0;
        while (count < FIELDS) {
            while (at < line.length() && line.charAt(at) <= ' ') {
                at++;
            }
            if (at == line.length()) {
                break;
            }
            starts[count] = at;
            while (at < line.length() && line.charAt(at) > ' ') {
                at++;
            }
            ends[count++] = at;
        }
        return count;
    }
}
