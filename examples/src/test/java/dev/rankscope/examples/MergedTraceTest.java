package dev.rankscope.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.Profile;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

class MergedTraceTest {
    private static final Cluster JOB = Cluster.of(2, 1, 2)
            .ranksPerHost(1)
            .clockOffsets(Duration.ofSeconds(5))
            .hostsAhead(1)
            .framework(Cluster.Framework.DDP)
            .slowRank(1, 1.5);

    @TempDir
    Path folder;

    private static List<Tree> events(MergedTrace trace) throws IOException {
        StringWriter out = new StringWriter();
        trace.write(out);
        return new Tree(JSON.std.anyFrom(out.toString())).get("traceEvents").items();
    }

    private static List<Tree> named(List<Tree> events, String phase, String name) {
        return events.stream()
                .filter(event -> event.get("ph").text().equals(phase)
                        && event.get("name").text().equals(name))
                .toList();
    }

    private static double micros(Tree event, String key) {
        return Double.parseDouble(event.get(key).text());
    }

    @Test
    void theMembersOfACollectiveEndTogetherAndPointFromTheLast() throws IOException {
        List<Tree> events =
                events(MergedTrace.of(JOB.simulate().profile()).ranks(0, 1).steps(3, 3));
        List<Tree> gathers = named(events, "X", "allGather");
        assertThat(gathers)
                .hasSize(16)
                .allMatch(call -> call.get("args").get("lastRank").integer(-1) == 1);
        assertThat(micros(gathers.get(0), "ts") + micros(gathers.get(0), "dur"))
                .isCloseTo(micros(gathers.get(8), "ts") + micros(gathers.get(8), "dur"), within(3.0));
        assertThat(named(events, "X", "gemm_forward")).hasSize(16);
        assertThat(named(events, "s", "waits for"))
                .hasSize(16)
                .allMatch(arrow ->
                        arrow.get("pid").text().equals(gathers.get(8).get("pid").text()))
                .map(arrow -> arrow.get("id").text())
                .containsExactlyElementsOf(Lists.transform(
                        named(events, "f", "waits for"),
                        arrow -> arrow.get("id").text()));
    }

    @Test
    void slicesThatDoNotNestGetALaneOfTheirOwnAndNamesStayText() throws IOException {
        Profile.Builder builder = Profile.builder();
        builder.rank(0).step(1, 0, 100);
        String name = "a \"quoted\" \\ name\n";
        List<Tree> events = events(MergedTrace.of(builder.build())
                .track(
                        0,
                        "mine",
                        List.of(
                                new MergedTrace.Span(name, 0, 50),
                                new MergedTrace.Span(name, 10, 20),
                                new MergedTrace.Span(name, 40, 60))));
        assertThat(named(events, "X", name))
                .map(event -> event.get("tid").integer(0))
                .containsExactly(3, 3, 4);
    }

    @Test
    void aFileIsGzippedByItsNameAndNeverAnInput() throws IOException {
        Path input = JOB.simulate().writeKineto(folder.resolve("in"));
        MergedTrace trace = MergedTrace.of(Profile.open(input)).ranks(1);
        try (InputStream in = new GZIPInputStream(Files.newInputStream(trace.write(folder.resolve("trace.json.gz"))))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).contains("rank 1 on node1", "stream 7");
        }
        assertThatThrownBy(() -> trace.write(input.resolve("rank0.pt.trace.json.gz")))
                .isInstanceOf(InputException.class);
        assertThatThrownBy(() -> trace.ranks(9).describe()).hasMessageContaining("lacks rank 9");
        assertThatThrownBy(() -> trace.steps(50, 60).describe()).hasMessageContaining("none of steps 50-60");
    }
}
