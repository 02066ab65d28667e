package dev.rankscope.report;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Ordering;
import com.google.common.primitives.Ints;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Verdict;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the findings say of each rank. Every form of a report marks ranks by this alone, so none can contradict the verdict. */
final class RankRoles {
    private static final ImmutableSet<String> BLAMING = kinds(FindingKind.SLOW_RANK, FindingKind.SLOW_HOST);

    /** The other kinds name all ranks of a job, or the local ranks of a host. */
    private static final ImmutableSet<String> NAMING = kinds(
            FindingKind.STALL,
            FindingKind.SLOW_LINK,
            FindingKind.STAGE_IMBALANCE,
            FindingKind.EXPERT_IMBALANCE,
            FindingKind.SLOW_PASSES,
            FindingKind.ROLLOUT_TAIL);

    /** A rank's part in the findings. An earlier constant outranks a later one. */
    enum Role {
        CULPRIT,
        INVOLVED,
        VICTIM,
        NONE;

        String label() {
            return Ascii.toLowerCase(name());
        }
    }

    private final Map<Integer, Role> roles = new TreeMap<>();

    RankRoles(Result result) {
        if (result.verdict().equals(Optional.of(Verdict.PROBLEMS))) {
            for (Finding finding : result.findings()) {
                if (blames(finding) || NAMING.contains(finding.kind())) {
                    give(finding.ranks(), blames(finding) ? Role.CULPRIT : Role.INVOLVED);
                    give(listed(finding, "victims"), Role.VICTIM);
                }
            }
        }
    }

    private static ImmutableSet<String> kinds(FindingKind... kinds) {
        return Arrays.stream(kinds).map(FindingKind::toString).collect(toImmutableSet());
    }

    static boolean blames(Finding finding) {
        return BLAMING.contains(finding.kind());
    }

    /** Returns a detail that is a list; an empty one if the finding has none. */
    static Collection<?> listed(Finding finding, String detail) {
        return finding.details().get(detail) instanceof Collection<?> items ? items : List.of();
    }

    private void give(Collection<?> ranks, Role role) {
        for (Integer rank : Iterables.filter(ranks, Integer.class)) {
            roles.merge(rank, role, Comparators::min);
        }
    }

    boolean isEmpty() {
        return roles.isEmpty();
    }

    Role of(int rank) {
        return roles.getOrDefault(rank, Role.NONE);
    }

    /** Returns the foremost role among the ranks in a cell. */
    Role ofCell(@Nullable Object cell) {
        Integer single =
                cell instanceof Number rank ? Integer.valueOf(rank.intValue()) : Ints.tryParse(String.valueOf(cell));
        return single != null
                ? of(single)
                : Splitter.on(CharMatcher.inRange('0', '9').negate())
                        .splitToStream(String.valueOf(cell))
                        .map(Ints::tryParse)
                        .filter(Objects::nonNull)
                        .map(this::of)
                        .reduce(Role.NONE, Comparators::min);
    }

    List<Integer> ranks(Role role) {
        return List.copyOf(Maps.filterValues(roles, role::equals).keySet());
    }

    /**
     * Chooses the ranks that a chart has room for: the marked ones, those with extreme values, and an even sample.
     * Returns their positions in order.
     */
    int[] choose(List<Integer> ranks, IntToDoubleFunction value, int room) {
        Set<Integer> chosen = new TreeSet<>();
        spread(ranks.size(), at -> of(ranks.get(at)) == Role.CULPRIT, room / 2, chosen);
        spread(ranks.size(), at -> of(ranks.get(at)) == Role.INVOLVED, room / 8, chosen);
        spread(ranks.size(), at -> of(ranks.get(at)) == Role.VICTIM, room / 8, chosen);
        double[] values = IntStream.range(0, ranks.size()).mapToDouble(value).toArray();
        List<Integer> known = IntStream.range(0, values.length)
                .filter(at -> !Double.isNaN(values[at]))
                .boxed()
                .toList();
        Ordering<Integer> byValue = Ordering.from(Comparator.comparingDouble(at -> values[at]));
        chosen.addAll(byValue.leastOf(known, room / 8));
        chosen.addAll(byValue.greatestOf(known, room / 8));
        spread(ranks.size(), at -> !chosen.contains(at), room - chosen.size(), chosen);
        return Ints.toArray(chosen);
    }

    private static void spread(int size, IntPredicate wanted, int most, Set<Integer> chosen) {
        int[] all = IntStream.range(0, size).filter(wanted).toArray();
        int count = Math.min(most, all.length);
        IntStream.range(0, count).forEach(i -> chosen.add(all[(int) ((long) i * all.length / count)]));
    }
}
