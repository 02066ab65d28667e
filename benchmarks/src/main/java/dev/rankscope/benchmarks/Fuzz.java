package dev.rankscope.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Bytes;
import dev.rankscope.advisor.Audit;
import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.Host;
import dev.rankscope.breakdown.DeviceTime;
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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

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
            "RLMstxConfig.json",
            "unnamed");
    private static final Cluster SMALL =
            Cluster.of(1, 2, 2).steps(2).layers(1).microBatches(1).framework(Cluster.Framework.UNMARKED);

    private Fuzz() {}

    /** Writes the seeds of the profile target that come from the simulator into a folder. */
    public static void main(String[] args) throws IOException, SQLException {
        Path corpus = Path.of(args[0]);
        try (InputStream in = new GZIPInputStream(
                Files.newInputStream(Inputs.kineto("fuzz-kineto", SMALL).resolve("rank0.pt.trace.json.gz")))) {
            Files.write(corpus.resolve("kineto"), Bytes.concat(new byte[] {'0'}, in.readAllBytes()));
        }
        byte[] database = Files.readAllBytes(Inputs.ascend("fuzz-ascend", SMALL)
                .resolve("rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db"));
        Files.write(corpus.resolve("database"), Bytes.concat(new byte[] {'5'}, database));
        Path nsight = Inputs.made("fuzz-nsight", SMALL.simulate()::writeNsight);
        Files.write(
                corpus.resolve("nsight"),
                Bytes.concat(new byte[] {'7'}, Files.readAllBytes(nsight.resolve("rank0.sqlite"))));
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        ByteArrayOutputStream tar = new ByteArrayOutputStream();
        byte[] trace =
                "{\"traceEvents\": [{\"ph\": \"X\", \"cat\": \"kernel\", \"ts\": 1, \"dur\": 1}]}".getBytes(UTF_8);
        try (ZipOutputStream zipped = new ZipOutputStream(zip);
                TarArchiveOutputStream tarred = new TarArchiveOutputStream(tar, 512)) {
            zipped.putNextEntry(new ZipEntry("run/rank0.json"));
            zipped.write(trace);
            TarArchiveEntry entry = new TarArchiveEntry("run/rank0.json");
            entry.setSize(trace.length);
            tarred.putArchiveEntry(entry);
            tarred.write(trace);
            tarred.closeArchiveEntry();
        }
        Files.write(corpus.resolve("zip"), Bytes.concat(new byte[] {'7'}, zip.toByteArray()));
        Files.write(corpus.resolve("tar"), Bytes.concat(new byte[] {'7'}, tar.toByteArray()));
        Files.write(
                corpus.resolve("cluster"),
                Bytes.concat(new byte[] {'7'}, clusterDatabase(corpus.resolveSibling("cluster.db"))));
    }

    private static byte[] clusterDatabase(Path file) throws IOException, SQLException {
        Files.deleteIfExists(file);
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    PRAGMA page_size = 512;
                    CREATE TABLE ClusterCommAnalyzerTime (rank_set, step, rank_id, hccl_op_name, group_name, start_timestamp, elapsed_time, transit_time);
                    INSERT INTO ClusterCommAnalyzerTime VALUES ('(0,1)', 'step5', 0, 'hcom_allReduce__210_0_1', '9210', 1000.5, 3, 1),
                        ('(0,1)', 'step5', 1, 'hcom_allReduce__210_0_1', '9210', 3000.5, 1, 1);
                    CREATE TABLE ClusterCommAnalyzerMatrix (hccl_op_name, group_name, src_rank, dst_rank, transport_type, transit_size, transit_time);
                    INSERT INTO ClusterCommAnalyzerMatrix VALUES ('allreduce-total', '9210', 0, 1, 'RDMA', 4, 2);
                    CREATE TABLE ClusterStepTraceTime (step, type, "index", computing, overlapped, communication_not_overlapped, free);
                    INSERT INTO ClusterStepTraceTime VALUES ('5', 'rank', '0', 10, 1, 2, 3);
                    """);
        }
        return Files.readAllBytes(file);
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
        Profile profile = Profile.open(file.endsWith("unnamed") ? file : file.resolveSibling(""))
                .executor(task -> {});
        MicroBatches passes = file.endsWith("RLMstxConfig.json")
                ? MicroBatches.in(profile).tasksFrom(file)
                : MicroBatches.in(profile);
        profile.load(SlowRanks.NEEDS.and(passes.needs()).and(DeviceTime.NEEDS));
        return SlowRanks.in(profile)
                .diagnose()
                .and(CommStats.of(profile).summarize())
                .and(DeviceTime.of(profile).breakdown())
                .and(passes.segment());
    }
}
