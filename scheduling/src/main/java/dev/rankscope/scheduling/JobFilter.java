package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Range;
import dev.rankscope.core.internal.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of a log's jobs a replay is about. An empty set keeps all. */
record JobFilter(
        Range<Long> submitted,
        ImmutableSet<String> partitions,
        ImmutableSet<String> accounts,
        ImmutableSet<String> qos) {
    static final JobFilter ALL = new JobFilter(Range.all(), ImmutableSet.of(), ImmutableSet.of(), ImmutableSet.of());

    /** Returns some names in lower case, and refuses one that no job has. */
    static ImmutableSet<String> names(
            String what, List<Job> jobs, Function<Job, Optional<String>> label, String... chosen) {
        checkArgument(chosen.length > 0, "Name at least one %s", what);
        Set<String> known = jobs.stream()
                .flatMap(job -> label.apply(job).stream())
                .distinct()
                .map(Ascii::toLowerCase)
                .collect(Collectors.toCollection(TreeSet::new));
        ImmutableSet<String> names =
                Stream.of(chosen).map(name -> Ascii.toLowerCase(name.strip())).collect(toImmutableSet());
        names.forEach(name -> checkArgument(
                known.contains(name),
                "No job has the %s %s; the log has %s",
                what,
                name,
                known.isEmpty() ? "no such column" : Text.some(known)));
        return names;
    }

    boolean isOnTime(Job job) {
        return submitted.contains(job.submit());
    }

    boolean hasLabels(Job job) {
        return has(partitions, job.partition()) && has(accounts, job.account()) && has(qos, job.qos());
    }

    private static boolean has(Set<String> chosen, Optional<String> label) {
        return chosen.isEmpty() || chosen.contains(Ascii.toLowerCase(label.orElse("")));
    }
}
