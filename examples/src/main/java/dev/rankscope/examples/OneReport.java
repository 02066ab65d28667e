package dev.rankscope.examples;

import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.Host;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.data.RankData;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * One report from a diagnosis, the micro-batch timeline and the binding audit of the slow rank's host. The arguments are
 * the profile, a folder with a subfolder of descriptions for each host, and the page to write.
 */
public final class OneReport {
    private OneReport() {}

    public static void main(String[] args) throws IOException {
        Profile profile = Profile.open(args[0]);
        MicroBatches microBatches = MicroBatches.in(profile);
        // Asking for both at once reads each file once.
        profile.load(SlowRanks.NEEDS.and(microBatches.needs()));

        Diagnosis diagnosis = SlowRanks.in(profile).diagnose();
        Result all = diagnosis.and(microBatches.segment());
        for (RankData rank : profile.load(SlowRanks.NEEDS).list()) {
            if (!diagnosis.culprits().isEmpty()
                    && rank.rank() == diagnosis.culprits().first()) {
                try (Stream<Path> descriptions =
                        Files.list(Path.of(args[1], rank.origin().hostName()))) {
                    all = all.and(
                            Bindings.on(Host.of(descriptions.sorted().toList())).audit());
                }
            }
        }
        Report.of(all).writeHtml(args[2]);
    }
}
