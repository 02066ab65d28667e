package dev.rankscope.collectives;

import dev.rankscope.core.Finding;
import dev.rankscope.core.internal.Text;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A finding before it is priced.
 *
 * @param delay roughly what it adds to a step, in nanoseconds
 * @param sources the positions of the ranks from which the delay spreads
 */
record Suspect(Finding finding, Fix fix, double delay, Set<Integer> sources) {
    static final String SLOW_RANK = "slow-rank";
    static final String SLOW_HOST = "slow-host";
    static final String STALL = "stall";

    boolean isCulprit() {
        return finding.kind().equals(SLOW_RANK) || finding.kind().equals(SLOW_HOST);
    }

    /** Returns whether it is the same in all of so many steps. */
    boolean isSteady(int steps) {
        return !finding.kind().equals(STALL)
                && !finding.kind().equals("data-imbalance")
                && finding.details().get("steps") instanceof List<?> seen
                && seen.size() == steps;
    }

    /** Starts a finding with the details that all kinds share. {@code steps} tests the ledger's columns. */
    static Finding finding(
            Ledger ledger,
            String kind,
            Collection<Integer> ranks,
            IntPredicate steps,
            boolean confirmed,
            String summary,
            String remedy) {
        Set<Integer> named = Set.copyOf(ranks);
        List<String> hosts = ledger.matching.ranks.stream()
                .filter(rank -> named.contains(rank.rank()))
                .map(rank -> rank.origin().hostName())
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        List<Integer> numbers = IntStream.range(0, ledger.steps.length)
                .filter(steps)
                .mapToObj(step -> ledger.steps[step])
                .toList();
        String confidence = confirmed ? "confirmed" : "likely";
        return Finding.of(kind, ranks, summary, remedy)
                .withDetail("confidence", confidence)
                .withDetail("hosts", hosts)
                .withDetail("steps", numbers)
                .withEvidence(Text.capitalised(confidence) + "; seen in " + Text.numbered("step", numbers)
                        + (hosts.isEmpty() ? "" : ", on " + Text.some(hosts)) + ".");
    }

    static String time(double nanos) {
        return Text.duration(Math.round(nanos));
    }
}
