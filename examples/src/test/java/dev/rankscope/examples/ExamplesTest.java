package dev.rankscope.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.report.Report;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("rankscope.root"), "examples");

    @TempDir
    Path folder;

    @Test
    void eventsFromMemoryAreDiagnosed() {
        assertThat(FromMemory.diagnose().summary())
                .isEqualTo("1 of 4 ranks is slow: rank 3. Fixing it saves 4 ms of a 15 ms step (27%).");
    }

    @Test
    void aFormatOfOnesOwnIsFoundAsAService() throws IOException {
        Files.writeString(folder.resolve("0.calls"), "allReduce dp 10 50\n");
        Files.writeString(folder.resolve("1.calls"), "allReduce dp 40 50\n");
        assertThat(CommStats.of(Profile.open(folder)).byRank().get(0).waiting()).isEqualTo(Duration.ofNanos(30));
    }

    @Test
    void oneReportHoldsThreeAnalyses() throws IOException {
        OneReport.main(new String[] {
            EXAMPLES.resolve("sample").toString(),
            EXAMPLES.resolve("data").toString(),
            folder.resolve("page.html").toString()
        });
        assertThat(Files.readString(folder.resolve("page.html")))
                .contains("Rank 2 is slow", "<h3>Timeline</h3>", "main-core-shared");
    }

    @Test
    void aReportOfAThousandRanksStaysUnderFiveMegabytes() throws IOException {
        Profile profile = Cluster.of(8, 1, 128)
                .steps(30)
                .layers(2)
                .microBatches(1)
                .slowRank(5, 1.3)
                .framework(Cluster.Framework.FSDP)
                .simulate()
                .profile();
        Path page = Report.of(
                        SlowRanks.in(profile).diagnose(),
                        SlowRanks.in(profile).vote(),
                        CommStats.of(profile).summarize(),
                        MicroBatches.in(profile).segment())
                .writeHtml(folder.resolve("page.html"));
        assertThat(Files.size(page)).isLessThan(5_000_000);
    }

    @ParameterizedTest
    @CsvSource({"1.05,0", "1.12,1", "1.3,1"})
    void theDiagnosisAndTheMicroBatchesAgreeOnAHeavyStageAndReportItOnce(double factor, int findings) {
        Profile profile = Cluster.of(1, 3, 2)
                .microBatches(8)
                .framework(Cluster.Framework.MEGATRON)
                .heavyStage(1, factor)
                .simulate()
                .profile();
        Result diagnosis = SlowRanks.in(profile).diagnose();
        Result passes = MicroBatches.in(profile).segment();
        for (Result result : List.of(diagnosis, passes, diagnosis.and(passes))) {
            assertThat(result.findings(FindingKind.STAGE_IMBALANCE)).hasSize(findings);
        }
    }
}
