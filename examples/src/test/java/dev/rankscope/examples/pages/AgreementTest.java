package dev.rankscope.examples.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Iterables;
import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.Verdict;
import dev.rankscope.report.Report;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** No part of a report may say something other than its verdict. */
class AgreementTest {
    private static final Path RECORDED = Path.of(System.getProperty("rankscope.root"), "../shared/data/ours/recorded");

    @Property(tries = 25, seed = "20")
    void aHealthyReportHighlightsNoRank(@ForAll long seed) throws IOException {
        Profile profile = Cluster.of(2, 1 + (int) (seed & 1), 4)
                .seed(seed)
                .noise(0.02)
                .simulate()
                .profile();
        Diagnosis diagnosis = SlowRanks.in(profile).diagnose();
        Assume.that(diagnosis.verdict().equals(Optional.of(Verdict.HEALTHY)));
        Result all = diagnosis
                .and(SlowRanks.in(profile).vote())
                .and(CommStats.of(profile).summarize());
        assertThat(all.summary()).isEqualTo(diagnosis.summary());
        assertThat(all.charts()).noneMatch(chart -> chart instanceof Chart.Graph || chart instanceof Chart.Timeline);
        Path page = Report.of(all).writeHtml(Files.createTempFile("healthy", ".html"));
        String html = Files.readString(page);
        Files.delete(page);
        assertThat(html)
                .contains("{\"CULPRIT\":[],\"INVOLVED\":[],\"VICTIM\":[]}")
                .doesNotContain("id=\"culprits\"");
        assertThat(Report.of(all).toText()).doesNotContain("(culprit)", "(victim)", "(involved)");
    }

    @Test
    void aCulpritThatAnotherHidesHasVictimsAnArrowAndASaving() {
        Diagnosis diagnosis = SlowRanks.in(Cluster.of(1, 1, 512)
                        .steps(5)
                        .layers(2)
                        .slowRank(1, 1.8)
                        .slowRank(6, 1.5)
                        .simulate()
                        .profile())
                .diagnose();
        assertThat(diagnosis.culprit(6).victims()).hasSize(510);
        assertThat(diagnosis.culprit(6).finding().savingText().orElseThrow())
                .startsWith("Fixing it together with the others saves")
                .doesNotContain("0 ns");
        Chart.Graph graph = Iterables.getOnlyElement(Iterables.filter(diagnosis.charts(), Chart.Graph.class));
        assertThat(graph.nodes()).extracting(node -> node.ranks().size()).containsExactly(1, 1, 510);
        assertThat(graph.arrows()).extracting(Chart.Arrow::to).containsExactly(0, 1);
    }

    @Test
    void theVoteOfARealJobIsMarkedByTheDiagnosis() {
        assumeTrue(Files.isDirectory(RECORDED), "The shared recordings are absent");
        Profile profile = Profile.open(RECORDED.resolve("tp2dp4_slow"));
        Report report = Report.of(
                SlowRanks.in(profile).diagnose(),
                SlowRanks.in(profile).vote(),
                CommStats.of(profile).summarize());
        assertThat(report.toText("rank_stats"))
                .containsSubsequence("slow: rank 5.", "The classic vote", "5 (culprit)", "4 (victim)")
                .doesNotContainIgnoringCase("rank 4");
    }
}
