package dev.rankscope.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long trace is parsed on several threads, which must give what one thread gives. */
class LongTraceTest {
    private static final int EVENTS = 110_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"clean", "damaged", "cut off", "misleading"})
    void severalThreadsReadWhatOneReads(String form) throws IOException {
        // Lists of objects and texts that look like events invite a cut in the wrong place.
        String decoy = "\"list\": [{\"name\": 1}, {\"name\": 2}, {\"ph\": 3}], \"text\": \"}, {\\\"ph\\\": \", ";
        String text = Traces.document(
                0,
                IntStream.range(0, EVENTS)
                        .mapToObj(i -> Traces.allReduce(
                                10 + 10 * i,
                                (form.equals("misleading") && i > EVENTS / 2 ? decoy : "")
                                        + (form.equals("damaged") && i % 35_000 == 34_999 ? "\"blocks\": inf, " : "")
                                        + "\"Seq\": " + i))
                        .toArray(String[]::new));
        Path file = Files.writeString(
                folder.resolve("a.pt.trace.json"),
                form.equals("cut off") ? text.substring(0, text.length() - 1_000) : text);
        AtomicInteger borrowed = new AtomicInteger();
        RankData alone =
                Profile.open(file).parallelism(1).load(Needs.ALL).list().get(0);
        RankData shared = Profile.open(file)
                .parallelism(3)
                .executor(task -> {
                    borrowed.incrementAndGet();
                    new Thread(task).start();
                })
                .load(Needs.ALL)
                .list()
                .get(0);
        assertThat(borrowed).hasPositiveValue();
        assertThat(shared.warnings()).isEqualTo(alone.warnings());
        assertThat(shared.calls().size()).isEqualTo(alone.calls().size()).isGreaterThan(EVENTS - 10);
        assertThat(IntStream.range(0, alone.calls().size())
                        .filter(call ->
                                shared.calls().start(call) != alone.calls().start(call)
                                        || shared.calls().sequence(call) != call))
                .isEmpty();
    }
}
