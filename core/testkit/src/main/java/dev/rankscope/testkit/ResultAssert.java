package dev.rankscope.testkit;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.assertj.core.api.AbstractAssert;

/** Assertions on any result. A failure prints the result, evidence included. */
public final class ResultAssert extends AbstractAssert<ResultAssert, Result> {
    ResultAssert(Result actual) {
        super(actual, ResultAssert.class);
    }

    /** Checks that the {@code slow-rank} and {@code slow-host} findings name these ranks and no others. */
    @CanIgnoreReturnValue
    public ResultAssert blamesExactly(int... ranks) {
        return blamesExactly(Ints.asList(ranks));
    }

    /** Checks that the {@code slow-rank} and {@code slow-host} findings name these ranks and no others. */
    @CanIgnoreReturnValue
    public ResultAssert blamesExactly(Collection<Integer> ranks) {
        if (ranks.isEmpty()) {
            return blamesNobody();
        }
        return expect(
                blamed().equals(Set.copyOf(ranks)),
                "blame on exactly " + new TreeSet<>(ranks) + ", but it is on " + blamed());
    }

    /** Checks that no rank is called slow. A result that cannot tell fails. */
    @CanIgnoreReturnValue
    public ResultAssert blamesNobody() {
        return expect(blamed().isEmpty(), "no blame, but it is on " + blamed()).isConclusive();
    }

    /** Checks that the verdict is healthy. */
    @CanIgnoreReturnValue
    public ResultAssert isHealthy() {
        return hasVerdict(Verdict.HEALTHY);
    }

    /** Checks the verdict. */
    @CanIgnoreReturnValue
    public ResultAssert hasVerdict(Verdict verdict) {
        return expect(
                result().verdict().equals(Optional.of(verdict)),
                "the verdict " + verdict + ", but it is " + verdictName());
    }

    /** Checks that there is a finding of this kind and, where ranks are given, that such findings name exactly those. */
    @CanIgnoreReturnValue
    public ResultAssert hasFinding(String kind, int... ranks) {
        return expect(!result().findings(kind).isEmpty(), "a finding of kind " + kind)
                .expect(
                        ranks.length == 0 || named(kind).equals(Set.copyOf(Ints.asList(ranks))),
                        kind + " on " + Arrays.toString(ranks) + ", but it is on " + named(kind));
    }

    /** Checks that there is a finding of a built-in kind, as {@link #hasFinding(String, int...)} does. */
    @CanIgnoreReturnValue
    public ResultAssert hasFinding(FindingKind kind, int... ranks) {
        return hasFinding(kind.toString(), ranks);
    }

    /** Checks that there is no finding of a built-in kind. A result that cannot tell fails. */
    @CanIgnoreReturnValue
    public ResultAssert hasNoFinding(FindingKind kind) {
        return hasNoFinding(kind.toString());
    }

    /**
     * Checks that there is no finding of this kind. A result that cannot tell fails.
     *
     * @throws IllegalArgumentException if no analysis declares the kind; see {@link Result#findings(String)}
     */
    @CanIgnoreReturnValue
    public ResultAssert hasNoFinding(String kind) {
        return expect(result().findings(kind).isEmpty(), "no finding of kind " + kind)
                .isConclusive();
    }

    /** Checks that a warning contains this text. */
    @CanIgnoreReturnValue
    public ResultAssert hasWarning(String text) {
        return expect(
                result().warnings().stream().anyMatch(warning -> warning.contains(text)),
                "a warning with \"" + text + "\"");
    }

    /** Checks that nothing was lost, repaired or inferred. */
    @CanIgnoreReturnValue
    public ResultAssert hasNoWarnings() {
        return expect(result().warnings().isEmpty(), "no warnings");
    }

    /** Checks that every value in a column is below a limit. An empty table or cell fails. */
    @CanIgnoreReturnValue
    public ResultAssert hasValuesBelow(String table, String column, double limit) {
        Table all = result().table(table);
        Table failing = all.where(row -> !(row.get(column) instanceof Number value && value.doubleValue() < limit));
        return expect(all.size() > 0, "rows in " + table)
                .expect(failing.size() == 0, column + " below " + limit + ", but found\n" + failing);
    }

    private ResultAssert isConclusive() {
        return expect(
                result().verdict()
                        .filter(verdict -> verdict != Verdict.INCONCLUSIVE)
                        .isPresent(),
                "a conclusive verdict, but it is " + verdictName());
    }

    private String verdictName() {
        return result().verdict().map(Verdict::toString).orElse("absent");
    }

    private Set<Integer> blamed() {
        return new TreeSet<>(
                Sets.union(named(FindingKind.SLOW_RANK.toString()), named(FindingKind.SLOW_HOST.toString())));
    }

    private Set<Integer> named(String kind) {
        return ImmutableSortedSet.copyOf(Iterables.concat(Lists.transform(result().findings(kind), Finding::ranks)));
    }

    private Result result() {
        isNotNull();
        return actual;
    }

    private ResultAssert expect(boolean holds, String expectation) {
        if (!holds) {
            throw failure("%nExpected %s%n%n%s", expectation, actual);
        }
        return this;
    }
}
