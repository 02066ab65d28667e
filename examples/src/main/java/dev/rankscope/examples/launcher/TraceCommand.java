package dev.rankscope.examples.launcher;

import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.Fault;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.InputException;
import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.core.data.RankData;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "trace",
        description = "Writes trace.json for Perfetto, with several ranks on one clock. It needs --out.",
        sortOptions = false)
final class TraceCommand implements Analysis {
    /** A viewer has room for about this many ranks. */
    private static final int MOST_RANKS = 8;

    @Mixin
    ProfileOptions input = new ProfileOptions();

    @Option(
            names = "--ranks",
            split = ",",
            paramLabel = "RANK",
            description = "By default, the culprits and a normal peer of each.")
    List<Integer> ranks = new ArrayList<>();

    @Override
    public boolean needsFolder() {
        return true;
    }

    @Override
    public Answer answer(Progress progress) {
        Profile profile = input.open(progress);
        MicroBatches passes = MicroBatches.in(profile);
        List<RankData> all = profile.load(SlowRanks.NEEDS.and(passes.needs())).list();
        List<Integer> chosen = ranks.isEmpty()
                ? interesting(
                        input.inSteps(SlowRanks.in(profile), SlowRanks::steps).diagnose(), all)
                : ranks;
        MergedTrace trace = passes.segment()
                .addTo(input.inSteps(MergedTrace.of(profile).ranks(chosen), MergedTrace::steps), Set.copyOf(chosen));
        try {
            return Answer.of(Report.of(trace.describe())
                    .title("Trace of " + input.path.getFileName())
                    .attach("trace.json", trace::write));
        } catch (IllegalArgumentException e) {
            throw new InputException(e.getMessage() + ". Check --ranks and --steps.", e);
        }
    }

    private static List<Integer> interesting(Diagnosis diagnosis, List<RankData> all) {
        Stream<Integer> chosen = diagnosis.culprits().isEmpty()
                ? all.stream().map(RankData::rank)
                : diagnosis.faults().stream()
                        .filter(Fault::isCulprit)
                        .flatMap(fault -> fault.finding().ranks().stream())
                        .flatMap(rank -> IntStream.concat(IntStream.of(rank), diagnosis.normalPeer(rank).stream())
                                .boxed());
        return chosen.distinct().limit(MOST_RANKS).toList();
    }
}
