package dev.rankscope.core.data;

import com.google.common.base.Strings;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.Optional;
import java.util.OptionalInt;

/** Where a rank's data comes from, as far as its file states that. Immutable. */
public final class Origin implements Serializable {
    private static final long serialVersionUID = 2;

    private final String source;
    private final int rank;
    private final int worldSize;
    private final String hostId;
    private final String hostName;
    private final int device;
    private final String deviceModel;

    Origin(String source, int rank, int worldSize, String hostId, String hostName, int device, String deviceModel) {
        this.deviceModel = deviceModel;
        this.source = source;
        this.rank = rank;
        this.worldSize = worldSize;
        this.hostId = hostId;
        this.hostName = hostName;
        this.device = device;
    }

    /** Returns the file, named from the folder that was opened. */
    public String source() {
        return source;
    }

    /** Returns the global rank. Every rank of a profile has one; a capture that was just read may not. */
    public OptionalInt rank() {
        return rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
    }

    /** Returns the number of ranks in the job. */
    public OptionalInt worldSize() {
        return worldSize <= 0 ? OptionalInt.empty() : OptionalInt.of(worldSize);
    }

    /** Returns what the ranks of one machine share. */
    public Optional<String> hostId() {
        return Optional.ofNullable(Strings.emptyToNull(hostId));
    }

    /** Returns the machine's name, which need not be unique. */
    public Optional<String> host() {
        return Optional.ofNullable(Strings.emptyToNull(hostName));
    }

    /** Returns the machine's name for a reader: {@link #host}, or the word {@code unknown}. */
    public String hostName() {
        return host().orElse("unknown");
    }

    /** Returns the device's number on its machine. */
    public OptionalInt device() {
        return device < 0 ? OptionalInt.empty() : OptionalInt.of(device);
    }

    /** Returns the device's model. */
    public Optional<String> deviceModel() {
        return Optional.ofNullable(Strings.emptyToNull(deviceModel));
    }

    Origin with(String newSource, int newRank) {
        return new Origin(newSource, newRank, worldSize, hostId, hostName, device, deviceModel);
    }

    @Override
    public String toString() {
        return Text.line(source + host().map(name -> " on " + name).orElse(""));
    }
}
