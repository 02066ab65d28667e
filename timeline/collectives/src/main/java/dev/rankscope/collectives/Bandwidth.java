package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.Result;

/** Algorithm and bus bandwidth, by type, group and message size. */
public final class Bandwidth extends Result {
    private final ImmutableList<Row> rows;

    /**
     * The calls of one type in one group, with messages of about one size.
     *
     * @param upToBytes a power of two; the messages are larger than half of it. A gather's or a scatter's size is that of all shards
     * @param calls how many there are, counted on each captured member
     * @param bytesPerSecond size over the shortest member's duration
     * @param busBytesPerSecond the same, times the factor of nccl-tests for so many members
     * @param isLowerBound whether members are absent, so that the shortest duration may hold waiting
     */
    public record Row(
            String type,
            String group,
            int members,
            long upToBytes,
            long calls,
            double bytesPerSecond,
            double busBytesPerSecond,
            boolean isLowerBound) {}

    Bandwidth(Builder content, ImmutableList<Row> rows) {
        super(content);
        this.rows = rows;
    }

    /** Returns the rows by type, group and size. */
    public ImmutableList<Row> rows() {
        return rows;
    }
}
