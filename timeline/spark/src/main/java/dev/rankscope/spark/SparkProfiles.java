package dev.rankscope.spark;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Capture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;

/** Opens profiles that are too large for one machine to parse. */
public final class SparkProfiles {
    private SparkProfiles() {}

    /**
     * Opens a folder, a file or an archive on any Hadoop file system. Whenever an analysis needs more, each capture is parsed by a task on the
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
            Path base = Path.of(root.toUri().getPath());
            if ("file".equals(root.toUri().getScheme())) {
                // Hadoop's own listing of local folders fails on names with a colon, as in a time of day.
                try (Stream<Path> found = Files.find(
                        base, Integer.MAX_VALUE, (file, is) -> is.isRegularFile(), FileVisitOption.FOLLOW_LINKS)) {
                    found.forEach(files::add);
                }
            } else {
                for (RemoteIterator<LocatedFileStatus> listing = system.listFiles(root, true); listing.hasNext(); ) {
                    files.add(Path.of(listing.next().getPath().toUri().getPath()));
                }
            }
            root = files.contains(base) ? root.getParent() : root;
        } catch (IOException | UncheckedIOException e) {
            throw new InputException(folder + " cannot be listed (" + e + "). Check the path and its permissions.", e);
        }
        URI qualified = root.toUri();
        Set<Path> names =
                files.stream().map(Path.of(qualified.getPath())::relativize).collect(toImmutableSet());
        Capture.Found found = Capture.among(names);
        List<RemoteCapture> captures = found.captures().stream()
                .map(capture -> RemoteCapture.of(qualified, capture, names))
                .toList();
        if (captures.isEmpty()) {
            throw new InputException(
                    folder
                            + " holds no profile. Point at the folder that the profiler wrote; docs/formats.md lists what is supported.");
        }
        return Profile.from(folder, found.usual(), captures.size() - found.usual(), (chosen, needs, reading) -> {
            // As bytes, the columns do not depend on which serializer Spark is set to use.
            List<byte[]> packed = spark.parallelize(
                            chosen.stream().map(captures::get).toList(), chosen.size())
                    .map(capture -> Wire.pack(capture.read(needs, hadoop.value())))
                    .collect();
            return Lists.transform(packed, Wire::unpack);
        });
    }
}
