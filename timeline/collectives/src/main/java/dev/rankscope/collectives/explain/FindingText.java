package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.Fault;
import dev.rankscope.collectives.detect.Observation;
import dev.rankscope.collectives.detect.Suspect;
import dev.rankscope.collectives.measure.MeasuredLinks;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.Communicator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts a suspect into words. It does no arithmetic beyond rounding. */
final class FindingText {
    private static final int LISTED_NAMES = 3;
    private static final int LISTED_STAGES = 16;
    private static final int LONGEST_NAME = 70;
    private static final String LINK_REMEDY =
            "Check the cables, ports and retransmission counters of these ranks, and run a bandwidth test between them.";

    private final StepTimes times;
    private final Suspect suspect;
    private final ImmutableList<String> hosts;
    private final ImmutableSortedSet<Integer> steps;

    private FindingText(StepTimes times, Suspect suspect) {
        this.times = times;
        this.suspect = suspect;
        hosts = suspect.ranks().stream()
                .map(rank -> times.job().rank(Math.max(0, times.job().positionOf(rank))))
                .filter(rank -> suspect.ranks().contains(rank.rank()))
                .flatMap(rank -> rank.origin().host().stream())
                .distinct()
                .collect(toImmutableList());
        steps = ImmutableSortedSet.copyOf(
                suspect.steps().stream().map(times::number).iterator());
    }

    /** {@code spread} has the edges by which the delay reaches its victims, and {@code joint} is there if other findings are. */
    static Fault of(
            StepTimes times,
            Suspect suspect,
            List<WaitGraph.Edge> spread,
            Optional<Duration> saving,
            Optional<Duration> joint) {
        FindingText text = new FindingText(times, suspect);
        ImmutableSortedSet<Integer> victims = times.job().global(Lists.transform(spread, WaitGraph.Edge::waiter));
        List<Communicator> through =
                spread.stream().map(WaitGraph.Edge::group).distinct().toList();
        ImmutableList<String> groups = through.stream().map(Communicator::name).collect(toImmutableList());
        Finding finding = text.finding().withDetail("victims", victims).withDetail("through", groups);
        if (!victims.isEmpty()) {
            finding = finding.withEvidence("It holds up " + Text.numbered("rank", victims)
                    + ". The delay spreads through " + labels(through) + ".");
        }
        if (saving.isPresent() && joint.isPresent()) {
            finding = finding.withDetail(Finding.SAVED_TOGETHER, joint.get().toNanos());
        }
        return new Fault(
                suspect.kind(),
                saving.map(finding::withSaving).orElse(finding),
                suspect.seen() instanceof Observation.SlowRank slow
                        ? Optional.of(slow.why().cause())
                        : Optional.empty(),
                suspect.confidence(),
                text.hosts,
                text.steps,
                victims,
                groups);
    }

    static String time(double nanos) {
        return Text.duration(Math.round(nanos));
    }

    static String labels(List<Communicator> groups) {
        return (groups.size() == 1 ? "group " : "groups ") + Text.some(Lists.transform(groups, Communicator::label));
    }

    private Finding finding() {
        Observation seen = suspect.seen();
        if (seen instanceof Observation.SlowRank slow) {
            return slowRank(slow);
        } else if (seen instanceof Observation.Stalls stalls) {
            return stalls(stalls);
        } else if (seen instanceof Observation.HeavyStages stages) {
            return heavyStages(stages);
        } else if (seen instanceof Observation.VaryingWork work) {
            return varyingWork(work);
        } else if (seen instanceof Observation.VaryingInput input) {
            return start(
                            "Ranks wait for data in turn, and the laggard changes from step to step.",
                            "Give the data loaders more workers or prefetching, and check the storage that they read. No single machine is at fault.")
                    .withEvidence("In a usual step, the last rank waits " + time(input.excess())
                            + " longer for data than the mean.");
        } else if (seen instanceof Observation.HotExperts experts) {
            return start(
                            suspect.confidence() == Confidence.CONFIRMED
                                    ? "Experts are unevenly loaded: all-to-alls bring more tokens to " + ranks() + "."
                                    : "Experts seem unevenly loaded: only some kernels take longer on " + ranks()
                                            + ", where a slow device would slow all.",
                            "Raise the weight of the load-balancing loss, cap the experts' capacity, or place the busy experts apart. No machine is at fault.")
                    .withEvidence("The busiest rank of each layer works " + time(experts.excess()) + " per step ("
                            + Text.percent(experts.share()) + ") on tokens beyond its share.");
        } else if (seen instanceof Observation.Uneven uneven) {
            return uneven(uneven);
        } else if (seen instanceof Observation.SlowGroups groups) {
            return slowGroups(groups);
        } else if (seen instanceof Observation.MeasuredLink link) {
            return start(describe(link), LINK_REMEDY);
        } else if (seen instanceof Observation.AbsentRank absent) {
            return absentRank(absent);
        }
        return regression((Observation.Regression) seen);
    }

    /** Starts a finding with what all kinds share. */
    private Finding start(String summary, String remedy) {
        return Finding.of(suspect.kind(), suspect.ranks(), summary, remedy)
                .withDetail("confidence", suspect.confidence().toString())
                .withDetail("hosts", hosts)
                .withDetail("steps", steps)
                .withEvidence(Text.capitalised(suspect.confidence().toString()) + "; seen in "
                        + Text.numbered("step", steps) + (hosts.isEmpty() ? "" : ", on " + Text.some(hosts)) + ".");
    }

    private String ranks() {
        return Text.numbered("rank", suspect.ranks());
    }

    private String candidates() {
        return (suspect.ranks().size() > 1 ? "one of " : "") + ranks();
    }

    private static <K> Finding withGrowth(
            Finding finding, List<Differences.Change<K>> grown, Function<K, String> name) {
        return grown.isEmpty()
                ? finding
                : finding.withEvidence(grown.stream()
                        .limit(LISTED_NAMES)
                        .map(change ->
                                name.apply(change.name()) + " +" + time(change.growth()) + " (" + change.reason() + ")")
                        .collect(Collectors.joining("; ", "What grew, per step: ", ".")));
    }

    private static String shortened(String name) {
        return Ascii.truncate(name, LONGEST_NAME, "...");
    }

    private Finding slowRank(Observation.SlowRank slow) {
        boolean host = suspect.kind() == FindingKind.SLOW_HOST;
        Cause cause = slow.why().cause();
        String who = host
                ? "Host " + times.job().rank(slow.position()).origin().hostName() + " (" + ranks() + ")"
                : Text.capitalised(ranks());
        Finding finding = start(
                        who + " is slow " + phrase(cause) + ": " + time(slow.excess()) + " ("
                                + Text.percent(slow.share()) + ") more than "
                                + switch (slow.reference()) {
                                    case PEERS -> "its peers";
                                    case STAGES -> "other stages";
                                    case BASELINE -> "in the baseline";
                                }
                                + ", in " + steps.size() + " of "
                                + Text.count(slow.judgedSteps(), "step") + ".",
                        (host
                                        ? "Most ranks of this machine are slow, so check its cooling, power and CPU load, or replace it. "
                                        : "")
                                + remedy(cause))
                .withDetail("cause", cause.toString())
                .withDetail("excessNs", Math.round(slow.excess()));
        return withGrowth(finding, slow.why().grown(), FindingText::shortened);
    }

    /** Ends the sentence "Rank 5 is slow". */
    private static String phrase(Cause cause) {
        return switch (cause) {
            case KERNELS -> "in its kernels";
            case DATA_LOADING -> "at loading data";
            case GARBAGE_COLLECTION -> "because of garbage collection";
            case IDLE_DEVICE -> "because its host leaves the device idle";
            case OPERATORS -> "in its operators";
            case UNTRACED -> "between its operators";
            case UNKNOWN -> "between its communication calls";
        };
    }

    private static String remedy(Cause cause) {
        return switch (cause) {
            case KERNELS ->
                "Check the device for throttling, errors and other processes, and that the rank gets no more data than its peers.";
            case DATA_LOADING ->
                "Give its data loader more workers or prefetching, and check the storage that it reads.";
            case GARBAGE_COLLECTION ->
                "Turn off automatic collection, and call gc.collect() at the same step on all ranks.";
            case IDLE_DEVICE -> "Look for CPU contention on the host, and audit the process's CPU binding.";
            case OPERATORS ->
                "Check the host for other load and throttling, and that the rank gets no more data than its peers. Then audit the process's CPU binding.";
            case UNTRACED -> "Profile again with stacks and garbage collection recorded, to see what runs in the gaps.";
            case UNKNOWN -> "Profile again with kernels and host activity recorded, to see where the time goes.";
        };
    }

    private Finding stalls(Observation.Stalls stalls) {
        Finding finding = start(
                (stalls.count() == 1
                                ? Text.capitalised(ranks()) + " stalled once, for "
                                : "There were " + stalls.count() + " one-off stalls on " + ranks() + ", of up to ")
                        + time(stalls.worst().get(0).excess()) + ".",
                "Profile more steps to see whether stalls recur. Usual causes are garbage collection, checkpoints, logging and other jobs on the host.");
        for (Observation.Stall stall : stalls.worst()) {
            finding = finding.withEvidence("Step " + times.number(stall.step()) + ": rank "
                    + times.job().rank(stall.position()).rank() + " lost " + time(stall.excess()) + " "
                    + phrase(stall.cause()) + ".");
        }
        return finding;
    }

    private Finding heavyStages(Observation.HeavyStages heavy) {
        Finding finding = start(
                        "Pipeline " + Text.numbered("stage", heavy.stages()) + " (" + ranks() + ") "
                                + (heavy.stages().size() == 1 ? "works " : "work up to ") + Text.percent(heavy.share())
                                + " longer than a usual stage.",
                        "Move layers from it to lighter stages. The saving assumes the same work, evenly spread.")
                .withEvidence(heavy.work().stream()
                        .limit(LISTED_STAGES)
                        .mapToObj(FindingText::time)
                        .collect(Collectors.joining(", ", "Work per step, by stage: ", ".")));
        return heavy.alone()
                ? finding.withEvidence(
                        "The stage has no replica elsewhere, so a slow machine would look the same; a baseline run tells them apart.")
                : finding;
    }

    private Finding varyingWork(Observation.VaryingWork work) {
        Finding finding = start(
                        "Work varies by " + Text.percent(work.share())
                                + " from rank to rank"
                                + (!work.alwaysBusier().isEmpty()
                                        ? ", and the sizes show more of it on "
                                                + Text.numbered("rank", work.alwaysBusier()) + "."
                                        : times.completeSteps() > 1
                                                ? ", and the laggard changes from step to step."
                                                : "."),
                        "Balance tokens across ranks, by packing sequences or batching them by length. No machine is at fault.")
                .withEvidence("A step's busiest rank works " + time(work.excess()) + " longer than the mean.");
        return work.alwaysBusier().isEmpty() || work.elasticity() < Thresholds.STEEP_WORK
                ? finding
                : finding.withEvidence(
                        "Time grows " + Text.number(Math.rint(10 * work.elasticity()) / 10)
                                + " times as fast as the sizes do. Attention can do that, but so can a device that is slow as well; give the rank another's data to tell.");
    }

    private Finding uneven(Observation.Uneven uneven) {
        String cost = Text.percent(uneven.share()) + " of a step";
        return uneven.inWork()
                ? start(
                        "Work is uneven between collectives, and waiting for the busiest rank takes " + cost + ".",
                        "Balance tokens across ranks and experts. Record shapes to see which work differs; no rank is slow throughout.")
                : start(
                        "Ranks wait for each other for " + cost + ", and no single rank or known cause explains it.",
                        "Look for noise on the hosts: other load, CPU binding, garbage collection and logging. Profile more steps, with kernels and host activity.");
    }

    private Finding slowGroups(Observation.SlowGroups slow) {
        Finding finding = start(
                        "Transfers in " + labels(slow.groups()) + " take "
                                + Text.number(Math.rint(10 + 10 * slow.extra() / Math.max(1, slow.expected())) / 10)
                                + " times as long as in groups that make the same calls; the link is at " + candidates()
                                + ".",
                        LINK_REMEDY)
                .withEvidence("Even the last member to arrive spends " + time(slow.expected() + slow.extra())
                        + " per step in them, against " + time(slow.expected()) + " elsewhere.")
                .withDetail("groups", Lists.transform(slow.groups(), Communicator::name));
        return slow.measured()
                .map(FindingText::describe)
                .map(finding::withEvidence)
                .orElse(finding);
    }

    private static String describe(Observation.MeasuredLink slow) {
        MeasuredLinks.Pair pair = slow.pair();
        return "The " + pair.transport() + " link from rank " + pair.from() + " to rank " + pair.to() + " carries "
                + Text.number(pair.gbPerS()) + " GB/s, against " + Text.number(slow.usual()) + " on comparable links.";
    }

    private Finding absentRank(Observation.AbsentRank absent) {
        String who = "Every captured member of group " + absent.group().label() + " waits ";
        String whom = "for " + candidates() + ", which the profile lacks.";
        return absent.waiting().isPresent()
                ? start(
                                who + (suspect.fix().isEmpty() ? "at least " : "")
                                        + time(absent.waiting().getAsDouble()) + " per step " + whom,
                                "Profile the absent " + (suspect.ranks().size() > 1 ? "ranks" : "rank")
                                        + " too. If all is well there, suspect the group's link.")
                        .withEvidence(
                                "That is summed over the group's calls, including those that compute hides. No captured rank can see when an absent one arrives, so part of it shows as transfer in their steps.")
                        .withDetail("groups", List.of(absent.group().name()))
                : start(who + whom, "Profile the absent ranks too.")
                        .withEvidence(
                                "Its collectives end no later when the last captured member comes late. With no other group that makes the same calls, the cost is not known.");
    }

    private Finding regression(Observation.Regression slower) {
        Finding finding = start(
                "Steps are " + Text.percent(slower.share())
                        + " slower than in the baseline, and a typical rank shares the slowdown.",
                "Compare code, settings and drivers with the baseline's, starting with what grew most.");
        return withGrowth(finding, slower.grown(), part -> part.sort() + " " + shortened(part.name()))
                .withDetail("changeNsPerStep", Math.round(slower.growth()));
    }
}
