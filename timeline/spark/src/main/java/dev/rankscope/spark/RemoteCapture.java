package dev.rankscope.spark;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.internal.TemporaryFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * A capture as an executor gets it. Names are relative to {@code folder}.
 *
 * @param logs the write-ahead logs and rollback journals beside its databases
 */
record RemoteCapture(URI folder, String format, ImmutableList<String> files, ImmutableList<String> logs)
        implements Serializable {

    static RemoteCapture of(URI folder, Capture capture, Set<Path> all) {
        ImmutableList<String> files =
                capture.files().stream().map(Path::toString).collect(toImmutableList());
        return new RemoteCapture(
                folder,
                capture.format().name(),
                files,
                files.stream()
                        .flatMap(file -> Stream.of(file + "-wal", file + "-journal"))
                        .filter(log -> all.contains(Path.of(log)))
                        .collect(toImmutableList()));
    }

    /** A failure to fetch is thrown, so that Spark tries the task again; bad content is part of the outcome. */
    Capture.Outcome read(Needs needs, Configuration hadoop) throws IOException {
        org.apache.hadoop.fs.Path root = new org.apache.hadoop.fs.Path(folder);
        if ("file".equals(root.toUri().getScheme())) {
            return readBelow(Path.of(root.toUri().getPath()), needs);
        }
        // SQLite needs a real file.
        try (TemporaryFolder temporary = TemporaryFolder.create()) {
            Path copy = temporary.path();
            for (String name : Iterables.concat(files, logs)) {
                MoreFiles.createParentDirectories(copy.resolve(name));
                try (InputStream in = root.getFileSystem(hadoop)
                        .open(new org.apache.hadoop.fs.Path(
                                folder.getScheme(), folder.getAuthority(), folder.getPath() + "/" + name))) {
                    Files.copy(in, copy.resolve(name));
                }
            }
            Capture.Outcome outcome = readBelow(copy, needs);
            return new Capture.Outcome(outcome.ranks(), outcome.failure(), ImmutableList.of());
        }
    }

    private Capture.Outcome readBelow(Path local, Needs needs) {
        ProfileFormat reader = Capture.formats().stream()
                .filter(each -> each.name().equals(format))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "This executor lacks the reader for " + format + ". Ship its jar with the job."));
        return new Capture(reader, files.stream().map(local::resolve).collect(toImmutableList()))
                .read(needs, local, Reading.PLAIN);
    }
}
