package dev.rankscope.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkProfilesTest {
    @TempDir
    Path folder;

    /** Builds a Spark home from the test's own class path, from which the workers start their executors. */
    private static SparkConf cluster() throws IOException {
        Path home = Path.of(System.getenv("SPARK_HOME"));
        if (Files.exists(home)) {
            MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Path jars = Files.createDirectories(home.resolve("jars"));
        Files.createFile(home.resolve("RELEASE"));
        List<String> folders = new ArrayList<>();
        int count = 0;
        for (String entry :
                Splitter.on(File.pathSeparator).omitEmptyStrings().split(System.getProperty("java.class.path"))) {
            if (Files.isDirectory(Path.of(entry))) {
                folders.add(entry);
            } else {
                Files.createSymbolicLink(jars.resolve(count++ + ".jar"), Path.of(entry));
            }
        }
        return new SparkConf()
                .setMaster("local-cluster[2,1,1024]")
                .setAppName("test")
                .set("spark.executor.extraClassPath", String.join(File.pathSeparator, folders))
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.master.rest.enabled", "false");
    }

    @Test
    void executorsGiveTheLocalResultAlsoWhenATaskIsRetried() throws IOException {
        Simulation run = Cluster.of(2, 2, 2).slowRank(5, 1.2).simulate();
        Path ascend = run.writeAscend(folder.resolve("ascend run"));
        Path kineto = run.writeKineto(folder.resolve("kineto 12:30"));
        Path nsight = run.writeNsight(folder.resolve("nsight/12:30"));
        Path zip = folder.resolve("run.zip");
        try (var packed = FileSystems.newFileSystem(zip, Map.of("create", true))) {
            for (File file : nsight.toFile().listFiles()) {
                Files.copy(file.toPath(), packed.getPath(file.getName()));
            }
        }
        Files.writeString(kineto.resolve("rank7.pt.trace.json.gz"), "damaged");
        Path marker = folder.resolve("failed-once");
        try (JavaSparkContext spark = new JavaSparkContext(cluster()
                .set("spark.hadoop.fs.flaky.impl", FlakyFileSystem.class.getName())
                .set("spark.hadoop.flaky.marker", marker.toString()))) {
            Map.of(
                            "flaky:" + ascend,
                            ascend,
                            "file:" + kineto,
                            kineto,
                            nsight.getParent().toString(),
                            nsight.getParent(),
                            "flaky:" + nsight,
                            nsight,
                            "flaky:" + zip,
                            zip)
                    .forEach((address, local) -> {
                        Diagnosis remote =
                                SlowRanks.in(SparkProfiles.open(spark, address)).diagnose();
                        Diagnosis expected = SlowRanks.in(Profile.open(local)).diagnose();
                        assertThat(remote.culprits()).containsExactly(5);
                        assertThat(List.of(remote.findings(), remote.tables(), remote.warnings()))
                                .isEqualTo(List.of(expected.findings(), expected.tables(), expected.warnings()));
                    });
            assertThat(marker).exists();
            assertThatThrownBy(() -> SparkProfiles.open(spark, "file:" + folder.resolve("absent")))
                    .isInstanceOf(InputException.class);
        }
    }

    /** The sizes in docs/spark.md. */
    @Test
    void fewBytesTravel(@TempDir Path scratch) throws IOException {
        Cluster job = Cluster.of(8, 1, 1).steps(20).layers(40).microBatches(12);
        double[] bytes = new double[2];
        for (int i = 0; i < 2; i++) {
            RankData rank = Profile.open((i == 0 ? job.withoutCompute() : job)
                            .missing(1, 2, 3, 4, 5, 6, 7)
                            .simulate()
                            .writeAscend(scratch.resolve("job" + i)))
                    .load(Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE))
                    .list()
                    .get(0);
            bytes[i] = (double) Wire.pack(Capture.Outcome.of(ImmutableList.of(rank))).length
                    / rank.calls().size();
        }
        System.out.println("Bytes per call, without and with a kernel before each: " + Arrays.toString(bytes));
        assertThat(bytes[0]).isLessThan(14);
        assertThat(bytes[1] - bytes[0]).isLessThan(12);
    }
}
