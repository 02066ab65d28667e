package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;

/**
 * The loaded ranks of one job.
 *
 * @param list one entry for each rank that could be read, by ascending rank
 * @param warnings every loss, repair and inference of the loading
 * @param inputs the files that were read
 */
public record Ranks(ImmutableList<RankData> list, ImmutableList<String> warnings, ImmutableSet<Path> inputs) {

    /**
     * Puts captures together: numbers ranks that state no number, drops copies, joins the windows of one rank and
     * reports unreadable ones.
     *
     * @param name the profile, for messages
     * @throws InputException if no rank is readable, or if they come from different jobs
     */
    public static Ranks of(String name, List<Capture.Outcome> outcomes) {
        return new RankAssembly(name).assemble(outcomes);
    }

    /** Returns the ranks that the job is known to have and the profile lacks. */
    public ImmutableSortedSet<Integer> absent() {
        int size = 0;
        BitSet read = new BitSet();
        for (RankData rank : list) {
            read.set(rank.rank());
            size = Math.max(size, Math.max(rank.rank() + 1, rank.origin().worldSize()));
            for (Group group : rank.groups()) {
                size = Math.max(
                        size,
                        group.ranks().isEmpty() ? 0 : Math.min(group.ranks().last(), RankRecorder.MAX_RANKS) + 1);
            }
        }
        read.flip(0, size);
        return ImmutableSortedSet.copyOf(read.stream().iterator());
    }

    @Override
    public String toString() {
        return Text.numbered("rank", Lists.transform(list, RankData::rank));
    }
}
