package dev.rankscope.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Bytes;
import dev.rankscope.advisor.Audit;
import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.Host;
import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.report.Report;
import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;

/**
 * Jazzer's target. The system property {@code target} picks the parsers, and an input's first byte picks the file's name.
 * Any outcome but a result or an {@code InputException} is a find.
 */
public final class Fuzz {
    private static final String TARGET = System.getProperty("target", "profiles");
    private static final ImmutableList<String> PROFILE_FILES = ImmutableList.of(
            "rank0.pt.trace.json",
            "trace_view.json",
            "communication.json",
            "communication_matrix.json",
            "profiler_metadata.json",
            "ascend_pytorch_profiler_0.db",
            "RLMstxConfig.json");
    private static final Cluster SMALL =
            Cluster.of(1, 2, 2).steps(2).layers(1).microBatches(1).framework(Cluster.Framework.UNMARKED);

    private Fuzz() {}

    /** Writes the seeds of the profile target that come from the simulator into a folder. */
    public static void main(String[] args) throws IOException {
        Path corpus = Path.of(args[0]);
        try (InputStream in = new GZIPInputStream(
                Files.newInputStream(Inputs.kineto("fuzz-kineto", SMALL).resolve("rank0.pt.trace.json.gz")))) {
            Files.write(corpus.resolve("kineto"), Bytes.concat(new byte[] {'0'}, in.readAllBytes()));
        }
        byte[] database = Files.readAllBytes(Inputs.ascend("fuzz-ascend", SMALL)
                .resolve("rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db"));
        Files.write(corpus.resolve("database"), Bytes.concat(new byte[] {'5'}, database));
    }

    /** Tries one input. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        Path folder = Files.createTempDirectory("fuzz");
        try {
            String name = TARGET.equals("profiles")
                    ? PROFILE_FILES.get(Math.floorMod(input[0] - '0', PROFILE_FILES.size()))
                    : "input";
            Path file = Files.write(
                    folder.resolve(name),
                    TARGET.equals("profiles") ? Arrays.copyOfRange(input, 1, input.length) : input);
            Report.of(analyse(file)).toJson();
        } catch (InputException expected) {
            checkState(!Strings.isNullOrEmpty(expected.getMessage()));
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static Result analyse(Path file) throws IOException {
        if (TARGET.equals("jobs")) {
            return Replay.of(JobLog.open(file))
                    .capacity(64)
                    .executor(task -> {})
                    .compare(Policy.easy());
        } else if (TARGET.equals("hosts")) {
            Audit audit = Bindings.on(Host.of(List.of(file))).audit();
            return Result.builder(audit.plan().suggestion().toMarkdown())
                    .build()
                    .and(audit);
        }
        // A good rank beside the fuzzed one lets matching and diagnosis see it too.
        Files.copy(
                Inputs.kineto("fuzz-kineto", SMALL).resolve("rank1.pt.trace.json.gz"),
                file.resolveSibling("rank1.pt.trace.json.gz"));
        if (file.endsWith("communication_matrix.json") || file.endsWith("profiler_metadata.json")) {
            Files.writeString(
                    file.resolveSibling("communication.json"),
                    "{\"step1\": {\"collective\": {\"hcom_allReduce__612_0_1@5862276093215481612\": {\"Communication Time Info\": {\"Start Timestamp(us)\": 5, \"Elapse Time(ms)\": 1}}}}}");
        }
        Profile profile = Profile.open(file.resolveSibling("")).executor(task -> {});
        MicroBatches passes = file.endsWith("RLMstxConfig.json")
                ? MicroBatches.in(profile).tasksFrom(file)
                : MicroBatches.in(profile);
        profile.load(SlowRanks.NEEDS.and(passes.needs()));
        return SlowRanks.in(profile)
                .diagnose()
                .and(CommStats.of(profile).summarize())
                .and(passes.segment());
    }
}
