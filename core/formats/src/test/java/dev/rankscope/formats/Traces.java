package dev.rankscope.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Small Kineto traces, written as text. */
final class Traces {
    private Traces() {}

    static String slice(String category, String name, Object thread, Object start, Object duration, String arguments) {
        return String.format(
                "{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": 1, \"tid\": %s, \"ts\": %s, \"dur\": %s, \"args\": {%s}}",
                category, name, thread, start, duration, arguments);
    }

    static String allReduce(int start, String arguments) {
        return slice("kernel", "ncclDevKernel_AllReduce_Sum_f32", 7, start, 5, arguments);
    }

    static String document(int rank, String... events) {
        return "{\"distributedInfo\": {\"rank\": " + rank + "}, \"traceEvents\": [\n" + String.join(",\n", events)
                + "\n], \"baseTimeNanoseconds\": 1000}";
    }

    static RankData read(Path folder, String text) throws IOException {
        return Profile.open(Files.write(folder.resolve("a.pt.trace.json"), text.getBytes(ISO_8859_1)))
                .load(Needs.ALL)
                .list()
                .get(0);
    }
}
