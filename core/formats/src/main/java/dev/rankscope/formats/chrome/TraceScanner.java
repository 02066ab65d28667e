package dev.rankscope.formats.chrome;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.json.Decimals;
import dev.rankscope.formats.json.Gzip;
import dev.rankscope.formats.json.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.zip.ZipException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;

/**
 * Streams the events of a Chrome trace, be it an object or a bare array.
 *
 * <p>Clean input goes straight through one parser. Where that fails, the damaged event is cut out and repaired alone,
 * and a new parser takes over behind it.
 */
public final class TraceScanner {
    private static final String EVENTS = "traceEvents";
    private static final ImmutableSet<String> HEADERS =
            ImmutableSet.of(EVENTS, "distributedInfo", "baseTimeNanoseconds", "host_name", "deviceProperties");
    private static final ImmutableList<String> FIRST_KEYS =
            ImmutableList.of("ph", "name", "cat", "pid", "tid", "ts", "dur", "args", "bp", "id");

    /** Takes what a trace holds. */
    public interface Sink {
        /** Takes a metadata event, or a slice whose times are numbers. */
        void event(TraceEvent event);

        default void header(String key, Tree value) {}

        /** Hears of a top-level key whose value is skipped. */
        default void otherHeader(String key) {}

        /** Hears that a top-level object has ended; several processes may have written to one file. */
        default void endOfDocument() {}
    }

    private final Path file;
    private final Reading reading;
    private final Sink sink;
    private final TraceWindow window;
    private final TraceEvent event = new TraceEvent(new RecentStrings());
    private boolean inEvents;
    private boolean eventBegun;
    private boolean bareArray;
    private boolean hasEvents;
    private boolean cutOff;
    private long shift;

    /** The offset from which to see whether other threads can help, and whether the parser has stopped so that they do. */
    private long shareFrom = TraceBlocks.ROUND_BYTES;

    private boolean sharing;

    private long repaired;
    private long lost;
    private long unpaired;
    private long badHeaders;

    private TraceScanner(Path file, InputStream in, Reading reading, Sink sink) {
        this.file = file;
        this.reading = reading;
        this.sink = sink;
        this.window = new TraceWindow(in);
    }

    /** Reads a plain or gzipped file to its end. The sink gets the events in order, though not always on one thread. */
    public static TraceScanner scan(Path file, Reading reading, Sink sink) throws IOException {
        try (InputStream in = Gzip.open(file)) {
            TraceScanner scanner = new TraceScanner(file, in, reading, sink);
            scanner.run();
            return scanner;
        } catch (ZipException | EOFException e) {
            throw new InputException(file + " has a damaged gzip header. Copy it again.", e);
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    /** Returns whether the file has a list of events at all. */
    public boolean hasEvents() {
        return hasEvents;
    }

    /** Returns a sentence for each sort of loss or repair. */
    public List<String> damage() {
        List<String> damage = new ArrayList<>();
        if (cutOff || window.isBroken()) {
            damage.add("the file is cut off or corrupt; its complete events are kept.");
        }
        if (repaired > 0) {
            damage.add("repaired " + Text.count(repaired, "event") + " with invalid JSON.");
        }
        if (lost > 0) {
            damage.add("dropped " + Text.count(lost, "event") + " damaged beyond repair.");
        }
        if (unpaired > 0 && hasEvents) {
            damage.add("skipped " + Text.count(unpaired, "slice")
                    + " written as separate begin and end events, which are not read.");
        }
        if (badHeaders > 0) {
            damage.add("skipped " + Text.count(badHeaders, "damaged part") + " outside the events.");
        }
        return damage;
    }

    private void run() throws IOException {
        resume("", window.at(0) == 0xef ? 3 : 0);
        int opening = window.at(skipBlanks(window.kept()));
        if (opening != '{' && opening != '[') {
            cutOff = true;
            return;
        }
        bareArray = opening == '[';
        boolean more = true;
        while (more) {
            try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), window)) {
                readDocuments(parser);
                more = sharing;
                if (sharing) {
                    share();
                }
            } catch (StreamConstraintsException e) {
                throw new InputException(
                        file + " is past the limits of " + Json.MAX_DEPTH + " levels of nesting, " + Json.MAX_TOKEN
                                + " characters in a string, 1000 in a number, " + Json.MAX_HEADER_ITEMS
                                + " items in a header and " + Json.MAX_ARGUMENT_ITEMS
                                + " in an argument. Check that it is a trace.",
                        e);
            } catch (StreamReadException e) {
                more = inEvents ? recoverEvent() : recoverHeader();
            }
        }
    }

    private void readDocuments(JsonParser parser) {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            bareArray = token == JsonToken.START_ARRAY;
            if (bareArray) {
                readEvents(parser);
            } else if (token == JsonToken.START_OBJECT) {
                readHeaders(parser);
                if (!sharing) {
                    sink.endOfDocument();
                }
            }
            if (sharing) {
                return;
            }
            keepToken(parser);
        }
    }

    private void share() throws IOException {
        sharing = false;
        long stopped = new TraceBlocks(window, reading, this::isBetweenEvents, this::deliver).readFrom(window.kept());
        shareFrom = stopped + TraceBlocks.ROUND_BYTES;
        resumeEvents(stopped);
    }

    private void resumeEvents(long offset) {
        resume(bareArray ? "[" : "{\"" + EVENTS + "\":[", offset);
    }

    private boolean isBetweenEvents(long brace) throws IOException {
        return window.at(brace) == '{' && startsEvent(brace) && before(brace, window.kept()) == ',';
    }

    private void readHeaders(JsonParser parser) {
        for (String key = parser.nextName(); key != null; key = sharing ? null : parser.nextName()) {
            JsonToken token = parser.nextToken();
            keepToken(parser);
            if (key.equals(EVENTS) && token == JsonToken.START_ARRAY) {
                readEvents(parser);
            } else if (HEADERS.contains(key)) {
                sink.header(key, Json.tree(parser));
            } else {
                sink.otherHeader(key);
                parser.skipChildren();
            }
        }
    }

    private void readEvents(JsonParser parser) {
        inEvents = true;
        hasEvents |= !bareArray;
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            if (token == JsonToken.START_OBJECT) {
                keepToken(parser);
                if (window.kept() >= shareFrom) {
                    shareFrom = window.kept() + TraceBlocks.ROUND_BYTES;
                    sharing = reading.hasIdleThread();
                    if (sharing) {
                        return;
                    }
                }
                eventBegun = true;
                event.read(parser);
                eventBegun = false;
                deliver(event);
            } else {
                parser.skipChildren();
            }
        }
        keepToken(parser);
        inEvents = false;
    }

    private void keepToken(JsonParser parser) {
        window.keepFrom(
                Math.max(window.kept(), shift + parser.currentTokenLocation().getByteOffset()));
    }

    private void deliver(TraceEvent event) {
        if (event.phase == 'X' && (event.start == Decimals.NONE || event.duration == Decimals.NONE)) {
            lost++;
        } else if (event.phase == 'B') {
            unpaired++;
        } else if (event.phase == 'X' || event.phase == 'M') {
            hasEvents = true;
            sink.event(event);
        }
    }

    /** Deals with the event at the window's start, and returns whether anything follows. */
    private boolean recoverEvent() throws IOException {
        long from = window.kept();
        boolean pending = eventBegun;
        eventBegun = false;
        for (long at = pending ? from + 1 : from; window.at(at) >= 0; at++) {
            if (window.at(at) == '{' && at > from && startsEvent(at) && followsEvent(at, from)) {
                mend(pending, from, at);
                resumeEvents(at);
                return true;
            }
            if (window.at(at) == '}' && endsEvents(at + 1)) {
                mend(pending, from, at + 1);
                resumeEvents(skipBlanks(at + 1));
                return true;
            }
        }
        cutOff = true;
        return false;
    }

    private void mend(boolean pending, long from, long to) {
        if (!pending) {
            repaired++; // The damage lies between two events.
            return;
        }
        String text = TraceRepair.of(CharMatcher.anyOf(", \t\r\n").trimTrailingFrom(window.text(from, to)));
        try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                lost++;
                return;
            }
            event.read(parser);
        } catch (JacksonException e) {
            lost++;
            return;
        }
        long lostBefore = lost;
        deliver(event);
        repaired += lost == lostBefore ? 1 : 0;
    }

    /** Skips to the next top-level key that matters, and returns whether there is one. */
    private boolean recoverHeader() throws IOException {
        for (long at = window.kept() + 1; window.at(at) >= 0; at++) {
            if (window.at(at) == '"' && isKey(at, HEADERS)) {
                badHeaders++;
                bareArray = false;
                resume("{", at);
                return true;
            }
        }
        cutOff = true;
        return false;
    }

    private void resume(String prefix, long offset) {
        window.resume(prefix, offset);
        shift = offset - prefix.length();
        inEvents = false;
    }

    private boolean startsEvent(long brace) throws IOException {
        return isKey(skipBlanks(brace + 1), FIRST_KEYS);
    }

    /** An object after a colon is an argument, and one after a bracket is a list's first item. */
    private boolean followsEvent(long brace, long from) throws IOException {
        return before(brace, from) != ':' && before(brace, from) != '[';
    }

    private int before(long brace, long from) throws IOException {
        long at = brace - 1;
        while (at > from && Character.isWhitespace(window.at(at))) {
            at--;
        }
        return window.at(at);
    }

    private boolean endsEvents(long from) throws IOException {
        long bracket = skipBlanks(from);
        if (window.at(bracket) != ']') {
            return false;
        }
        long next = skipBlanks(bracket + 1);
        if (window.at(next) == '}') {
            return window.at(skipBlanks(next + 1)) < 0;
        }
        return window.at(next) < 0 || (window.at(next) == ',' && window.at(skipBlanks(next + 1)) == '"');
    }

    private boolean isKey(long quote, Collection<String> keys) throws IOException {
        for (String key : keys) {
            int matched = 0;
            while (matched < key.length() && window.at(quote + 1 + matched) == key.charAt(matched)) {
                matched++;
            }
            if (matched == key.length()
                    && window.at(quote) == '"'
                    && window.at(quote + 1 + matched) == '"'
                    && window.at(skipBlanks(quote + 2 + matched)) == ':') {
                return true;
            }
        }
        return false;
    }

    private long skipBlanks(long from) throws IOException {
        long at = from;
        while (Character.isWhitespace(window.at(at))) {
            at++;
        }
        return at;
    }
}
