package dev.rankscope.formats.chrome;

import static java.util.Objects.requireNonNull;

import dev.rankscope.core.data.Reading;
import dev.rankscope.formats.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * Parses a long run of clean events on several threads. It cuts the text where events seem to begin, and a block that
 * parses exactly to its end proves the next cut right. The first that does not, be it for damage, a wrong cut or the end
 * of the list, is left to the caller.
 */
final class TraceBlocks {
    /** A quarter of a millisecond of work, which is how long a thread may idle at the end of a round. */
    private static final int BLOCK_BYTES = 64 << 10;

    private static final int BLOCKS = 24;
    static final int ROUND_BYTES = BLOCKS * BLOCK_BYTES;

    /** Says whether an event seems to begin at an offset. */
    interface Cut {
        boolean isAt(long offset) throws IOException;
    }

    private final TraceWindow window;
    private final Reading reading;
    private final Cut cut;
    private final Consumer<TraceEvent> sink;

    /** Its buffers serve round after round. */
    private static final class Block {
        final RecentStrings strings = new RecentStrings();
        List<TraceEvent> events = List.of();
        final byte[] text = new byte[2 * BLOCK_BYTES + 2];
        long from;
        int length;

        boolean parse() { // New events die young. Reused ones would make the collector track each name that is stored
            // in them.
            List<TraceEvent> read = new ArrayList<>(events.size() + 16);
            events = read;
            try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), text, 0, length)) {
                parser.nextToken();
                while (parser.nextToken() == JsonToken.START_OBJECT) {
                    TraceEvent event = new TraceEvent(strings);
                    event.read(parser);
                    read.add(event);
                }
                return parser.currentToken() == JsonToken.END_ARRAY
                        && parser.currentTokenLocation().getByteOffset() == length - 1;
            } catch (JacksonException e) {
                return false;
            }
        }
    }

    TraceBlocks(TraceWindow window, Reading reading, Cut cut, Consumer<TraceEvent> sink) {
        this.window = window;
        this.reading = reading;
        this.cut = cut;
        this.sink = sink;
    }

    /** Passes on the events from one that begins at an offset, and returns where the first that it has not passed on begins. */
    long readFrom(long start) throws IOException {
        List<Block> pool = new ArrayList<>();
        List<Block> parsed = List.of();
        long next = start;
        for (int round = 0; ; round++) {
            window.keepFrom(next);
            List<Block> blocks = new ArrayList<>();
            for (OptionalLong end = cutAfter(next); end.isPresent() && blocks.size() < BLOCKS; end = cutAfter(next)) {
                int slot = 2 * blocks.size() + round % 2;
                while (pool.size() <= slot) {
                    pool.add(new Block());
                }
                blocks.add(fill(pool.get(slot), next, end.getAsLong()));
                next = end.getAsLong();
            }
            int failed = work(parsed, blocks, next + ROUND_BYTES).indexOf(false);
            parsed = failed < 0 ? blocks : blocks.subList(0, failed);
            if (parsed.size() < BLOCKS) {
                deliver(parsed);
                return failed < 0 ? next : blocks.get(failed).from;
            }
        }
    }

    private OptionalLong cutAfter(long from) throws IOException {
        for (long at = from + BLOCK_BYTES; at < from + 2 * BLOCK_BYTES && window.at(at) >= 0; at++) {
            if (cut.isAt(at)) {
                return OptionalLong.of(at);
            }
        }
        return OptionalLong.empty();
    }

    private Block fill(Block block, long from, long to) {
        block.from = from;
        block.length = (int) (to - from) + 2;
        block.text[0] = '[';
        window.copy(from, to, block.text, 1);
        block.text[block.length - 1] = ']';
        return block;
    }

    /** Passes on the last round's events, reads the next round's text and parses this round's, all at once. Returns which blocks are clean. */
    private List<Boolean> work(List<Block> earlier, List<Block> blocks, long readUpTo) throws IOException {
        try {
            return reading.map(2 + blocks.size(), task -> {
                        if (task == 0) {
                            deliver(earlier);
                        } else if (task == 1) {
                            readAhead(readUpTo);
                        }
                        return task < 2 || blocks.get(task - 2).parse();
                    })
                    .subList(2, 2 + blocks.size());
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private void readAhead(long offset) {
        try {
            window.at(offset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void deliver(List<Block> blocks) {
        blocks.forEach(block -> block.events.forEach(sink));
    }
}
