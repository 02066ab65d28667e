package dev.rankscope.core.data;

import dev.rankscope.core.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A profiler's file format. {@link java.util.ServiceLoader} finds implementations, which must be stateless.
 *
 * <p>Finding goes by names alone and reading by content, so that the two can happen on different machines.
 */
public interface ProfileFormat {
    /** Returns a name for messages. */
    String name();

    /** Among formats that claim one file, the highest priority gets it. The bundled ones use 0 and below. */
    default int priority() {
        return 1;
    }

    /**
     * Picks this format's files, without opening any.
     *
     * @param files every file below the profile's folder that no other format has claimed, sorted
     * @return the files of each capture, its main file first; side files may belong to several captures
     */
    List<List<Path>> find(List<Path> files);

    /**
     * Picks the files that are read only if those of {@link #find} hold no rank: archives, summaries, and files whose
     * content may be a profile although their name does not say so.
     */
    default List<List<Path>> findReserves(List<Path> files) {
        return List.of();
    }

    /**
     * Reads one capture, which may be called for several at once.
     *
     * @return the ranks in it: usually one, and none if the files turn out to be strays
     * @throws InputException if a file is not what its name says
     */
    List<RankData> read(List<Path> capture, Needs needs) throws IOException;

    /** Reads one capture. A format whose captures hold many ranks can use what the caller lends. */
    default List<RankData> read(List<Path> capture, Needs needs, Reading reading) throws IOException {
        return read(capture, needs);
    }
}
