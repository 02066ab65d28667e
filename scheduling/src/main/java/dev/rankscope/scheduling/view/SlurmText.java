package dev.rankscope.scheduling.view;

import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Spread;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.slurm.Replays;
import dev.rankscope.scheduling.slurm.SlurmConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Words what replays on a Slurm cluster show. */
public final class SlurmText {
    private static final int LISTED_GROUPS = 4;

    /** A share of the capacity. A smaller loss would print as the same percentage. */
    private static final double NOTABLE_UTILISATION = 0.01;

    private SlurmText() {}

    /** Returns why the replay cannot be trusted, if it is far from the record. */
    public static Optional<String> doubt(Optional<Starts> recorded, Replays present) {
        double replayed = present.spread(Metrics::meanWait).mean();
        return recorded.map(real -> real.metrics().meanWait())
                .filter(real -> Fidelity.isFar(replayed, real))
                .map(real -> "Cannot tell what this cluster would do: its jobs really waited "
                        + Text.seconds(real) + " on average, and the replay gives "
                        + Text.seconds(replayed)
                        + (replayed < real
                                ? ". Something that the exports do not show may have held them, such as drained nodes or reservations."
                                : ". The cluster may have had more nodes or looser limits than the exports show."));
    }

    public static String present(Replays present, Optional<Starts> recorded) {
        SlurmConfig config = present.model.config;
        return "As configured, " + Text.count(present.typical().metrics().jobs(), "job") + " on "
                + Text.count(config.nodes.size(), "node") + " with " + present.model.work.capacity + " "
                + present.model.unit
                + " wait " + range(present.spread(Metrics::meanWait)) + " on average, over "
                + Text.count(present.all.size(), "replay")
                + recorded.map(real -> "; they really waited "
                                + Text.seconds(real.metrics().meanWait()))
                        .orElse("") + ".";
    }

    private static String range(Spread seconds) {
        return Text.seconds(seconds.mean()) + " (between " + Text.seconds(seconds.lowest()) + " and "
                + Text.seconds(seconds.highest()) + ")";
    }

    public static String change(Replays present, Replays changed) {
        Spread before = present.spread(Metrics::meanWait);
        Spread after = changed.spread(Metrics::meanWait);
        int barred = changed.model.barred.cardinality();
        if (barred == 0
                && IntStream.range(0, present.all.size())
                        .allMatch(i -> Arrays.equals(present.all.get(i).start, changed.all.get(i).start))) {
            return "The change alters no job's start.";
        } else if (barred == 0 && present.all.size() == 1) {
            return "With the change the mean wait is " + Text.seconds(after.mean())
                    + ", but one replay cannot tell a difference from chance.";
        }
        return (barred > 0
                        ? "With the change, " + Text.count(barred, "job")
                                + " could never start, and the figures leave them out. "
                        : "")
                + (after.differsFrom(before)
                        ? "The change " + (after.mean() < before.mean() ? "cuts" : "raises") + " the mean wait by "
                                + Text.percent(Math.abs(after.mean() - before.mean()) / Math.max(1, before.mean()))
                                + ", to " + range(after) + "."
                        : "The change makes no difference to the mean wait beyond chance: it is " + range(after) + ".")
                + added(present, changed)
                + backlog(present, changed)
                + worse(present, changed);
    }

    /** Returns, with a space before it, how well a machine of another size is used. */
    private static String added(Replays present, Replays changed) {
        return changed.model.work.capacity == present.model.work.capacity
                ? ""
                : " The cluster is then " + Text.percent(changed.metrics().utilisation()) + " used, against "
                        + Text.percent(present.metrics().utilisation()) + " now.";
    }

    /** A mean over the jobs that have started hides those that starve, so more of those are said, with a space before. */
    public static String backlog(Replays present, Replays changed) {
        return changed.stillWaiting.mean() > present.stillWaiting.mean()
                        && changed.stillWaiting.differsFrom(present.stillWaiting)
                ? " That leaves out " + Text.count(Math.round(changed.stillWaiting.mean()), "job")
                        + " that would still wait at the log's end, against " + Math.round(present.stillWaiting.mean())
                        + " now."
                : "";
    }

    /** Returns a sentence on what gets worse beyond chance, with a space before it; nothing if nothing does. */
    public static String worse(Replays before, Replays after) {
        List<String> losses = new ArrayList<>();
        Spread longest = after.spread(Metrics::maxWait);
        if (longest.mean() > before.spread(Metrics::maxWait).mean()
                && longest.differsFrom(before.spread(Metrics::maxWait))) {
            losses.add("the longest wait (from "
                    + Text.seconds(before.spread(Metrics::maxWait).mean()) + " to " + Text.seconds(longest.mean())
                    + ")");
        }
        Spread used = after.spread(Metrics::utilisation);
        // More nodes are less used, which is no loss.
        if (after.model.work.capacity == before.model.work.capacity
                && used.mean() < before.spread(Metrics::utilisation).mean() - NOTABLE_UTILISATION
                && used.differsFrom(before.spread(Metrics::utilisation))) {
            losses.add("utilisation (from "
                    + Text.percent(before.spread(Metrics::utilisation).mean()) + " to " + Text.percent(used.mean())
                    + ")");
        }
        List<String> groups = GroupWaits.worse(GroupWaits.of(before.all), GroupWaits.of(after.all), before.model.unit);
        losses.addAll(groups.subList(0, Math.min(LISTED_GROUPS, groups.size())));
        return losses.isEmpty()
                ? ""
                : " What gets worse: " + String.join(", ", losses)
                        + (groups.size() > LISTED_GROUPS
                                ? ", and " + Text.count(groups.size() - LISTED_GROUPS, "more group")
                                : "")
                        + ".";
    }
}
