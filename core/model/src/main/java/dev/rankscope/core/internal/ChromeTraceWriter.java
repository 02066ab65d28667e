package dev.rankscope.core.internal;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.base.Strings;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Streams a Chrome trace with a process for each rank, in the form that Perfetto imports without loss. */
public final class ChromeTraceWriter {
    private static final Escaper ESCAPER = escaper();

    private static final int FLUSHED_CHARS = 1 << 14;

    private final StringBuilder pending = new StringBuilder();
    private final Writer out;
    private final int digits;
    private boolean first = true;
    private int process;
    private int tracks;

    /** Viewers take thread ids as unique across processes, and 0 as the kernel's. */
    private int nextId = 1;

    /** {@code highestRank} sets how far ranks are padded, since older viewers sort by name. */
    public ChromeTraceWriter(Writer out, int highestRank) throws IOException {
        this.out = out;
        digits = Integer.toString(highestRank).length();
        out.write("{\"traceEvents\":[");
    }

    private static Escaper escaper() {
        Escapers.Builder escapes = Escapers.builder().addEscape('"', "\\\"").addEscape('\\', "\\\\");
        for (char control = 0; control < ' '; control++) {
            escapes.addEscape(control, "\\u" + HexFormat.of().toHexDigits(control));
        }
        return escapes.build();
    }

    /** Starts the tracks of a rank. */
    public void rank(int rank, Optional<String> host) throws IOException {
        process = nextId++;
        tracks = 0;
        describe(
                "process",
                process,
                "rank " + Strings.padStart(Integer.toString(rank), digits, '0')
                        + host.map(name -> " on " + name).orElse(""),
                rank);
    }

    private void describe(String what, int id, String name, int order) throws IOException {
        open("M", what + "_name", id)
                .append(",\"args\":{\"name\":\"")
                .append(ESCAPER.escape(name))
                .append("\"}}");
        open("M", what + "_sort_index", id)
                .append(",\"args\":{\"sort_index\":")
                .append(order)
                .append("}}");
    }

    /** Starts a track of the current rank. It is written once it gets a slice. */
    public Track track(String name) {
        return new Track(name, tracks++);
    }

    /** Slices must nest on a thread, so one that partly overlaps another goes to a further lane. */
    public final class Track {
        /** More lanes than this are unreadable, and a slice that fits none is cut where its parent ends. */
        private static final int MOST_LANES = 64;

        private final String name;
        private final int order;
        private final List<Lane> lanes = new ArrayList<>();

        private record Lane(int id, LongArrayList openEnds) {
            boolean fits(long start, long end) {
                while (!openEnds.isEmpty() && openEnds.get(openEnds.size() - 1) <= start) {
                    openEnds.removeLast();
                }
                return openEnds.isEmpty() || end <= openEnds.get(openEnds.size() - 1);
            }
        }

        private Track(String name, int order) {
            this.name = name;
            this.order = order;
        }

        /** Writes a slice, and returns its thread. Slices must come by start, the longer first. */
        @CanIgnoreReturnValue
        public int slice(String label, long start, long end, Map<String, ?> arguments) throws IOException {
            Lane lane = laneFor(start, end);
            long until = lane.fits(start, end) ? end : lane.openEnds.get(lane.openEnds.size() - 1);
            lane.openEnds.add(until);
            open("X", label, lane.id)
                    .append(",\"ts\":")
                    .append(micros(start))
                    .append(",\"dur\":")
                    .append(micros(until - start));
            String separator = ",\"args\":{\"";
            for (Map.Entry<String, ?> argument : arguments.entrySet()) {
                pending.append(separator)
                        .append(argument.getKey())
                        .append("\":")
                        .append(
                                argument.getValue() instanceof Number
                                        ? argument.getValue().toString()
                                        : '"'
                                                + ESCAPER.escape(
                                                        argument.getValue().toString())
                                                + '"');
                separator = ",\"";
            }
            pending.append(arguments.isEmpty() ? "}" : "}}");
            return lane.id;
        }

        private Lane laneFor(long start, long end) throws IOException {
            for (Lane lane : lanes) {
                if (lane.fits(start, end)) {
                    return lane;
                }
            }
            if (lanes.size() < MOST_LANES) {
                lanes.add(new Lane(nextId++, new LongArrayList()));
                describe(
                        "thread",
                        nextId - 1,
                        lanes.size() == 1 ? name : name + " (" + lanes.size() + ")",
                        order * MOST_LANES + lanes.size());
            }
            return lanes.get(lanes.size() - 1);
        }
    }

    /** Writes one end of an arrow, at a moment inside a slice of a thread. */
    public void arrow(boolean from, long id, int thread, long time) throws IOException {
        open(from ? "s" : "f", "waits for", thread)
                .append(",\"cat\":\"collective\",\"bp\":\"e\",\"id\":")
                .append(id)
                .append(",\"ts\":")
                .append(micros(time))
                .append('}');
    }

    private StringBuilder open(String phase, String name, int thread) throws IOException {
        // A writer locks for each call, so events are gathered first.
        if (pending.length() > FLUSHED_CHARS) {
            out.append(pending);
            pending.setLength(0);
        }
        pending.append(first ? "\n" : ",\n");
        first = false;
        return pending.append("{\"ph\":\"")
                .append(phase)
                .append("\",\"name\":\"")
                .append(ESCAPER.escape(name))
                .append("\",\"pid\":")
                .append(process)
                .append(",\"tid\":")
                .append(thread);
    }

    private static String micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3).toString();
    }

    /** Ends the document. The writer stays open. */
    public void finish() throws IOException {
        out.append(pending).append("\n]}\n");
    }
}
