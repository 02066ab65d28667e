package dev.rankscope.core.data;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The loaded ranks of one job. Immutable. */
public final class Ranks {
    private final ImmutableList<RankData> list;
    private final ImmutableList<String> warnings;
    private final ImmutableSet<Path> inputs;
    private final ImmutableListMultimap<Integer, Place> places;
    private final ImmutableSortedSet<Integer> absent;
    private final LocalPeers peers;

    /** Where a window of a rank was found: the number of the capture, its source, and how many before it had that source. */
    record Place(int capture, String source, int repeat) {}

    Ranks(
            ImmutableList<RankData> list,
            ImmutableList<String> warnings,
            ImmutableSet<Path> inputs,
            ImmutableListMultimap<Integer, Place> places) {
        peers = new LocalPeers(list);
        this.list = list.stream().map(peers::resolve).collect(toImmutableList());
        this.warnings = warnings;
        this.inputs = inputs;
        this.places = places;
        absent = absentAmong(list);
    }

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

    /** Returns an entry for each rank that could be read, by ascending rank. */
    public ImmutableList<RankData> list() {
        return list;
    }

    /** Returns every loss, repair and inference of the loading. */
    public ImmutableList<String> warnings() {
        return warnings;
    }

    /** Returns the files that were read. */
    public ImmutableSet<Path> inputs() {
        return inputs;
    }

    /** Returns the ranks that the job is known to have and the profile lacks. */
    public ImmutableSortedSet<Integer> absent() {
        return absent;
    }

    /**
     * Reads one rank again, from its own captures alone.
     *
     * @param reader reads the captures with the given numbers, counted as in {@link #of}
     * @throws IllegalArgumentException if there is no such rank
     * @throws InputException if its files can no longer be read
     */
    public RankData reread(int rank, Function<List<Integer>, List<Capture.Outcome>> reader) {
        List<Place> where = places.get(rank);
        checkArgument(!where.isEmpty(), "The profile has no rank %s; it has %s", rank, this);
        List<Capture.Outcome> outcomes = reader.apply(Lists.transform(where, Place::capture));
        List<RankData> windows = new ArrayList<>();
        for (int i = 0; i < where.size(); i++) {
            Capture.Outcome outcome = outcomes.get(i);
            Place place = where.get(i);
            List<RankData> named = outcome.ranks().stream()
                    .filter(window -> window.origin().source().equals(place.source))
                    .toList();
            if (place.repeat >= named.size()) {
                throw requireNonNullElse(
                        outcome.failure(),
                        new InputException("The file of rank " + rank + " has changed. Open the profile again."));
            }
            windows.add(named.get(place.repeat).numbered(rank));
        }
        return peers.resolve(windows.size() == 1 ? windows.get(0) : CaptureWindows.join(windows));
    }

    /** Returns the {@link Origin#source} of each of a rank's windows. */
    public ImmutableList<String> sources(int rank) {
        return places.get(rank).stream().map(Place::source).collect(toImmutableList());
    }

    static ImmutableSortedSet<Integer> absentAmong(List<RankData> list) {
        int size = 0;
        BitSet read = new BitSet();
        for (RankData rank : list) {
            read.set(rank.rank());
            size = Math.max(
                    size, Math.max(rank.rank() + 1, rank.origin().worldSize().orElse(0)));
            size = Math.max(size, rank.facts().leastSize());
            // A link's ends are positions in a group, which is no larger than the job.
            int named = IntStream.concat(
                            rank.links().stream().mapToInt(link -> Math.max(link.from(), link.to())),
                            rank.calls().kinds().stream().flatMapToInt(kind -> kind.peer().stream()))
                    .max()
                    .orElse(0);
            size = Math.max(
                    size, rank.origin().worldSize().isPresent() ? 0 : Math.min(named, RankRecorder.MAX_RANKS - 1) + 1);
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
