package dev.rankscope.core.data;

import java.io.Serializable;

/**
 * Where a rank's data comes from.
 *
 * @param source the file, for messages
 * @param rank the global rank, or -1 where the file does not tell
 * @param worldSize the number of ranks in the job, or 0 if not stated
 * @param hostId what ranks of one machine share; empty if not stated
 * @param hostName the machine's name, which need not be unique; empty if not stated
 * @param device the device's number on its machine, or -1
 */
public record Origin(String source, int rank, int worldSize, String hostId, String hostName, int device)
        implements Serializable {}
