package dev.rankscope.spark;

import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Capture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;

/** Opens profiles that are too large for one machine to parse. */
public final class SparkProfiles {
    private SparkProfiles() {}

    /**
     * Opens a folder on any Hadoop file system. Whenever an analysis needs more, each capture is parsed by a task on the
     * executors, and only its compact columns come back. The analyses themselves run on the driver.
     *
     * @throws InputException if the folder cannot be listed, or no file in it is named like a profile
     */
    public static Profile open(JavaSparkContext spark, String folder) {
        SerializableConfiguration hadoop = new SerializableConfiguration(spark.hadoopConfiguration());
        org.apache.hadoop.fs.Path root = new org.apache.hadoop.fs.Path(folder);
        Set<Path> files = new HashSet<>();
        try {
            var system = root.getFileSystem(hadoop.value());
            root = system.makeQualified(root);
            for (RemoteIterator<LocatedFileStatus> listing = system.listFiles(root, true); listing.hasNext(); ) {
                Path file = Path.of(root.toUri().getPath())
                        .relativize(Path.of(listing.next().getPath().toUri().getPath()));
                if (!file.getFileName().toString().startsWith("._")) {
                    files.add(file);
                }
            }
        } catch (IOException e) {
            throw new InputException(folder + " cannot be listed (" + e + "). Check the path and its permissions.", e);
        }
        String qualified = root.toString();
        List<RemoteCapture> captures = Capture.among(files).stream()
                .map(capture -> RemoteCapture.of(qualified, capture, files))
                .toList();
        if (captures.isEmpty()) {
            throw new InputException(
                    folder
                            + " holds no profile. Point at the folder that the profiler wrote; docs/formats.md lists what is supported.");
        }
        return Profile.from(folder, captures.size(), (chosen, needs) -> {
            // As bytes, the columns do not depend on which serializer Spark is set to use.
            List<byte[]> packed = spark.parallelize(
                            chosen.stream().map(captures::get).toList(), chosen.size())
                    .map(capture -> Wire.pack(capture.read(needs, hadoop.value())))
                    .collect();
            return Lists.transform(packed, Wire::unpack);
        });
    }
}
