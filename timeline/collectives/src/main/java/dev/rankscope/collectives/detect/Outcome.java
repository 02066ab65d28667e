package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.rankscope.collectives.whatif.Intervention;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * What a detector answers: suspects, "cannot tell", both, or neither, which means that it looked and found nothing.
 *
 * @param doubts why it could not look everywhere
 * @param accountedFor the positions of the ranks whose excess needs no further finding
 * @param inherited waiting for absent ranks, which ends when the culprits that hold those up are fixed
 */
public record Outcome(
        ImmutableList<Suspect> suspects,
        ImmutableList<Doubt> doubts,
        ImmutableSet<Integer> accountedFor,
        Intervention inherited) {
    public static final Outcome CLEAR = found(List.of());

    static Outcome found(Collection<Suspect> suspects) {
        return new Outcome(ImmutableList.copyOf(suspects), ImmutableList.of(), ImmutableSet.of(), Intervention.NONE);
    }

    static Outcome found(Suspect suspect) {
        return found(List.of(suspect));
    }

    static Outcome cannotTell(Collection<Doubt> doubts) {
        return new Outcome(ImmutableList.of(), ImmutableList.copyOf(doubts), ImmutableSet.of(), Intervention.NONE);
    }

    static Outcome cannotTell(Doubt doubt) {
        return cannotTell(List.of(doubt));
    }

    Outcome accountingFor(Collection<Integer> positions) {
        return and(
                new Outcome(ImmutableList.of(), ImmutableList.of(), ImmutableSet.copyOf(positions), Intervention.NONE));
    }

    public Outcome and(Outcome other) {
        return new Outcome(
                ImmutableList.copyOf(Iterables.concat(suspects, other.suspects)),
                ImmutableList.copyOf(Iterables.concat(doubts, other.doubts)),
                Sets.union(accountedFor, other.accountedFor).immutableCopy(),
                Intervention.of(List.of(inherited, other.inherited)));
    }

    /** Returns the positions of the ranks that are blamed. */
    ImmutableSet<Integer> culprits() {
        return suspects.stream()
                .filter(Suspect::isCulprit)
                .flatMap(suspect -> suspect.sources().stream())
                .collect(toImmutableSet());
    }

    /** Returns the largest delay among some of the suspects, or 0. */
    double worstDelay(Predicate<Suspect> which) {
        return suspects.stream().filter(which).mapToDouble(Suspect::delay).max().orElse(0);
    }
}
