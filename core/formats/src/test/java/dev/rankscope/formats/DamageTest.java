package dev.rankscope.formats;

import static dev.rankscope.formats.Traces.allReduce;
import static dev.rankscope.formats.Traces.document;
import static dev.rankscope.formats.Traces.read;
import static dev.rankscope.formats.Traces.slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.data.Slices;
import dev.rankscope.testkit.Cluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"blocks per SM\": inf",
                "\"occupancy\": -nan(ind), \"list\": [inf, 1]",
                "\"file\": \"C:\\Users\\xavier\\\"",
                "\"name\": \"say \"hello\", twice\"",
                "\"name\": \"two\nlines\"",
                "\"name\": \"raw \u0001 and \u00ff\"",
                "\"Process Group Description\": ",
                "\"Process Group Description\": default_pg",
                "\"list\": [\"a \"b\" c\", \"d\"]"
            })
    void anEventWhoseNeededFieldsAreIntactIsKept(String damage) throws IOException {
        String damaged = allReduce(20, damage + ", \"Seq\": 2");
        for (List<String> events : List.of(
                List.of(allReduce(10, ""), damaged, allReduce(30, "")),
                List.of(allReduce(10, ""), allReduce(30, ""), damaged))) {
            RankData rank = read(folder, document(3, events.toArray(String[]::new)));
            assertThat(rank.calls().size()).isEqualTo(3);
            assertThat(rank.calls().sequence(1)).isEqualTo(2);
            assertThat(rank.calls().start(0))
                    .as("the base time behind the events")
                    .isEqualTo(11_000);
            assertThat(rank.warnings()).singleElement().asString().contains("a.pt.trace.json", "repaired 1 event");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, zero start",
        "20, -5, impossible",
        "20, 1e15, impossible",
        "inf, 5, dropped 1",
        "20, '\"soon\"', dropped 1"
    })
    void anEventWithoutUsableTimesCostsOnlyItself(String start, String duration, String warning) throws IOException {
        RankData rank = read(
                folder,
                document(
                        0,
                        allReduce(10, ""),
                        slice("kernel", "ncclKernel_AllReduce", 7, start, duration, ""),
                        allReduce(30, "")));
        assertThat(rank.calls().size()).isEqualTo(2);
        assertThat(rank.warnings()).singleElement().asString().contains(warning);
    }

    @Test
    void aRepeatedKeyIsHarmless() throws IOException {
        assertThat(read(folder, document(3, allReduce(10, "")).replace("\"rank\": 3", "\"rank\": 3, \"rank\": 3"))
                        .rank())
                .isEqualTo(3);
    }

    @Test
    void damageOutsideTheEventsIsSkipped() throws IOException {
        RankData rank = read(
                folder,
                "{\"INFO\": [\"a \"quoted\"\nline\"], "
                        + document(3, allReduce(10, "")).substring(1));
        assertThat(List.of(rank.rank(), rank.calls().size())).containsExactly(3, 1);
        assertThat(rank.warnings()).singleElement().asString().contains("outside the events");
    }

    @Test
    void aKernelWithoutAGroupTakesThatOfItsStreamAndALocalPeerIsNotTrusted() throws IOException {
        RankData rank = read(
                folder,
                document(
                        0,
                        allReduce(10, "\"Process Group Name\": \"4\""),
                        allReduce(20, "\"correlation\": 1"),
                        slice("cuda_runtime", "launch", 1, 16, 1, "\"correlation\": 1"),
                        slice("user_annotation", "nccl:recv 1<-0", 1, 15, 3, "")));
        assertThat(rank.calls().kind(1))
                .extracting(CallKind::group, CallKind::type, CallKind::peer)
                .containsExactly(Optional.of("4"), "receive", OptionalInt.empty());
    }

    @Test
    void aCalleeThatOutlastsItsCallerIsStillInsideIt() throws IOException {
        Slices slices = read(
                        folder,
                        document(
                                0,
                                slice("cpu_op", "aten::linear", 1, 10, 10, ""),
                                slice("cpu_op", "aten::mm", 1, 12, 9, "")))
                .slices();
        assertThat(List.of(slices.isOutermostOperator(0), slices.isOutermostOperator(1)))
                .containsExactly(true, false);
    }

    @Test
    void ranksThatShareAFileAreSeparatedOrRefused() throws IOException {
        Files.writeString(folder.resolve("both.json"), document(0, allReduce(10, "")) + document(1, allReduce(11, "")));
        assertThat(Profile.open(folder).load(Needs.ALL).list())
                .extracting(RankData::rank)
                .containsExactly(0, 1);
        String step = slice("user_annotation", "ProfilerStep#1", 1, 0, 9, "");
        Files.writeString(
                folder.resolve("both.json"),
                document(0, step, step.replace("\"pid\": 1", "\"pid\": 2").replace("9", "8")));
        assertThat(Profile.open(folder).load(Needs.ALL).list()).hasSize(2);
        Files.delete(folder.resolve("both.json"));
        assertThatThrownBy(() ->
                        read(folder, document(0, allReduce(1, ""), step, step.replace("\"pid\": 1", "\"pid\": 2"))))
                .hasMessageContaining("2 processes");
    }

    @Property(seed = "11", tries = 100)
    void aCutAnywhereKeepsTheCompleteEvents(@ForAll @IntRange(min = 300, max = 1200) int length) throws IOException {
        String whole = document(
                0,
                IntStream.range(1, 11)
                        .mapToObj(start -> allReduce(10 * start, ""))
                        .toArray(String[]::new));
        Path scratch = Files.createTempDirectory("cut");
        RankData rank = read(scratch, whole.substring(0, length));
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        assertThat(rank.calls().size())
                .isEqualTo(Pattern.compile("\\{}}")
                        .matcher(whole.substring(0, length))
                        .results()
                        .count());
        assertThat(rank.warnings()).singleElement().asString().contains("cut off");
    }

    @Test
    void aCutGzipStreamAndAnUnreadableRankLeaveTheRest() throws IOException {
        Cluster.of(1, 1, 3).steps(50).simulate().writeKineto(folder);
        byte[] whole = Files.readAllBytes(folder.resolve("rank1.pt.trace.json.gz"));
        Files.write(folder.resolve("rank1.pt.trace.json.gz"), Arrays.copyOf(whole, whole.length / 2));
        Files.writeString(folder.resolve("rank2.pt.trace.json.gz"), "");
        Ranks ranks = Profile.open(folder).load(Needs.ALL);
        assertThat(ranks.list().get(1).calls().size()).isBetween(80, 120);
        assertThat(ranks.absent()).containsExactly(2);
        assertThat(ranks.warnings())
                .anyMatch(warning -> warning.matches(".*rank1.*cut off.*"))
                .anyMatch(warning -> warning.matches(".*rank2.*absent.*"));
    }

    @Test
    void pastALimitItRefuses() {
        assertThatThrownBy(() -> read(folder, document(0, allReduce(1, "\"a\": " + "[".repeat(300)))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("200 levels");
        assertThatThrownBy(() -> read(folder, document(2_000_000, allReduce(1, ""))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("limit");
    }

    @Test
    void anInterruptedReadLeavesNoFileOpen() throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        assumeTrue(Files.exists(descriptors), "needs Linux");
        Cluster.of(2, 1, 4).simulate().writeAscend(folder);
        Thread caller = Thread.currentThread();
        assertThatThrownBy(() -> Profile.open(folder)
                        .progress((task, done, total) -> caller.interrupt())
                        .load(Needs.ALL))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        for (File descriptor : descriptors.toFile().listFiles()) {
            assertThat(descriptor.getCanonicalPath())
                    .doesNotStartWith(folder.toRealPath().toString());
        }
    }
}
