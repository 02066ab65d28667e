package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedMap;
import dev.rankscope.collectives.vote.VoteCount;
import dev.rankscope.core.Result;

/**
 * The classic slow-rank vote: in each matched collective of four or more, a member whose duration is an outlier on the
 * short side arrived last, and gets a vote.
 *
 * <p>It has no verdict, since healthy runs collect votes too, and so do a culprit's victims.
 */
public final class Vote extends Result {
    private final ImmutableSortedMap<Integer, Integer> votes;

    Vote(VoteCount.Ballot ballot) {
        super(ballot.content());
        votes = ballot.votes();
    }

    /** Returns the {@code slowAffectCount} of each rank that has a vote. */
    public ImmutableSortedMap<Integer, Integer> votes() {
        return votes;
    }
}
