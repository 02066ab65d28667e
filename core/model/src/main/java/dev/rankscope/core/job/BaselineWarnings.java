package dev.rankscope.core.job;

import static com.google.common.collect.ImmutableSortedSet.toImmutableSortedSet;

import com.google.common.collect.Streams;
import dev.rankscope.core.internal.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says what makes a run and its baseline hard to compare. */
public final class BaselineWarnings {
    private BaselineWarnings() {}

    public static List<String> between(AlignedJob job, AlignedJob good) {
        return Streams.concat(
                        differ("hardware", models(job), models(good)).stream(),
                        differ("job's size", size(job), size(good)).stream(),
                        good.warnings().stream().map(warning -> "Baseline: " + warning))
                .toList();
    }

    private static Optional<String> differ(String what, String current, String baseline) {
        return current.isEmpty() || baseline.isEmpty() || current.equals(baseline)
                ? Optional.empty()
                : Optional.of("The " + what + " differs from the baseline's, which may explain any change: " + current
                        + " against " + baseline + ".");
    }

    private static String models(AlignedJob job) {
        return Text.some(job.ranks().stream()
                .flatMap(rank -> rank.origin().deviceModel().stream())
                .collect(toImmutableSortedSet(Comparator.naturalOrder())));
    }

    private static String size(AlignedJob job) {
        return Text.count(job.size() + job.absent().size(), "rank");
    }
}
