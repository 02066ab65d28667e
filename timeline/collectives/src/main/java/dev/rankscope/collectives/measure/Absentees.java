package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out which members of a group were not captured. */
final class Absentees {
    private final AlignedJob job;
    private final Set<Integer> loaded;

    Absentees(AlignedJob job) {
        this.job = job;
        loaded = ImmutableSet.copyOf(Lists.transform(job.ranks(), RankData::rank));
    }

    /** Returns the absent global ranks of each of some sibling groups. */
    Map<Communicator, ImmutableSet<Integer>> of(List<Communicator> siblings) {
        ImmutableSortedSet<Integer> fullest = job.global(Collections.max(
                        siblings,
                        Comparator.comparingInt(group -> group.callers().size()))
                .callers());
        Set<Integer> taken = job.global(
                siblings.stream().flatMap(group -> group.callers().stream()).toList());
        return Maps.toMap(
                siblings,
                group -> group.declared().isEmpty()
                        ? inferred(job.global(group.callers()), fullest, taken)
                        : Sets.difference(group.declared(), loaded).immutableCopy());
    }

    /** A group that is not declared is taken to be shaped like its fullest sibling. */
    private ImmutableSet<Integer> inferred(
            ImmutableSortedSet<Integer> seen, ImmutableSortedSet<Integer> pattern, Set<Integer> taken) {
        Set<Integer> known = job.absent();
        if (seen.size() == loaded.size()) {
            return job.absent();
        }
        ImmutableSet<Integer> best = ImmutableSet.of();
        for (int anchor : seen.size() < pattern.size() ? pattern : Set.<Integer>of()) {
            Set<Integer> moved =
                    pattern.stream().map(rank -> rank - anchor + seen.first()).collect(toImmutableSet());
            ImmutableSet<Integer> added = Sets.difference(moved, seen).immutableCopy();
            boolean fits = moved.containsAll(seen)
                    && Collections.min(moved) >= 0
                    && Collections.disjoint(added, loaded)
                    && Collections.disjoint(added, taken);
            best = fits && (best.isEmpty() || (known.containsAll(added) && !known.containsAll(best))) ? added : best;
        }
        return best;
    }
}
