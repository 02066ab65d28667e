package dev.rankscope.scheduling;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;

/** A queue order combined with a start rule. */
public record Policy(String name, QueueOrder order, StartRule rule) {
    private static final Priority ONES = Priority.sevenFactors(1, 1, 1, 1, 1, 1, 1);
    private static final ImmutableMap<String, Policy> NAMED = Maps.uniqueIndex(
            List.of(
                    fcfs(),
                    easy(),
                    conservative(),
                    new Policy("seven-ones", ONES, StartRule.STRICT),
                    new Policy(
                            "seven-mixed", Priority.sevenFactors(0.5, 0.2, 0.5, 0.5, 0.1, 0.3, 0.1), StartRule.STRICT),
                    easy("easy-seven-ones", ONES),
                    new Policy("easy-sjbf", QueueOrder.ARRIVAL, StartRule.easy(QueueOrder.SHORTEST)),
                    easy("easy-sjf", QueueOrder.SHORTEST),
                    easy("easy-saf", QueueOrder.SMALLEST_AREA),
                    easy("easy-saf-guard", QueueOrder.SMALLEST_AREA.guarded(Duration.ofSeconds(200_000))),
                    easy("easy-wfp3", QueueOrder.WFP3),
                    easy("easy-f1", QueueOrder.F1),
                    easy("easy-multifactor", Priority.multifactor(1, 1, 1))),
            Policy::name);

    /** Returns first come, first served, with no backfilling. */
    public static Policy fcfs() {
        return new Policy("fcfs", QueueOrder.ARRIVAL, StartRule.STRICT);
    }

    /** Returns EASY backfilling in arrival order. */
    public static Policy easy() {
        return easy("easy", QueueOrder.ARRIVAL);
    }

    /** Returns EASY backfilling in any order. */
    public static Policy easy(String name, QueueOrder order) {
        return new Policy(name, order, StartRule.EASY);
    }

    /** Returns conservative backfilling in arrival order. */
    public static Policy conservative() {
        return new Policy("conservative", QueueOrder.ARRIVAL, StartRule.conservative());
    }

    /**
     * Returns a built-in policy, such as {@code easy-saf} or {@code threshold-30}, in any letter case.
     *
     * @throws IllegalArgumentException if there is none; the message lists them all
     */
    public static Policy named(String name) {
        String key = Ascii.toLowerCase(name.strip());
        if (key.matches("threshold-\\d{1,9}")) {
            return new Policy(
                    key,
                    QueueOrder.ARRIVAL,
                    StartRule.threshold(Duration.ofSeconds(Long.parseLong(key.substring("threshold-".length())))));
        }
        Policy found = NAMED.get(key);
        if (found == null) {
            throw new IllegalArgumentException("No policy " + name + "; there are " + String.join(", ", NAMED.keySet())
                    + " and threshold-SECONDS");
        }
        return found;
    }

    @Override
    public String toString() {
        return name;
    }
}
