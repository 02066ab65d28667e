package dev.rankscope.testkit;

import dev.rankscope.core.Result;

/** The entry point of the assertions. Import it statically, beside AssertJ's own. */
public final class RankscopeAssertions {
    private RankscopeAssertions() {}

    /** Starts assertions on the result of any analysis. */
    public static ResultAssert assertThat(Result result) {
        return new ResultAssert(result);
    }
}
