package dev.rankscope.spark;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files under another scheme, of which rank 1's fails the first time that any process opens it. */
public final class FlakyFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
        return URI.create("flaky:///");
    }

    @Override
    public String getScheme() {
        return "flaky";
    }

    @Override
    public org.apache.hadoop.fs.FileStatus[] listStatus(Path folder) throws IOException {
        // Local statuses look their permissions up by a file: address.
        return Arrays.stream(super.listStatus(folder))
                .map(status -> new org.apache.hadoop.fs.FileStatus(
                        status.getLen(), status.isDirectory(), 1, 1 << 20, 0, status.getPath()))
                .toArray(org.apache.hadoop.fs.FileStatus[]::new);
    }

    @Override
    public FSDataInputStream open(Path file, int buffer) throws IOException {
        if (file.getName().endsWith("_1.db") && new File(getConf().get("flaky.marker")).createNewFile()) {
            throw new IOException("The first attempt fails");
        }
        return super.open(file, buffer);
    }
}
