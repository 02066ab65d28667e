package dev.rankscope.breakdown;

import com.google.common.base.Ascii;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Finds what holds a whole job back: the parts of a typical device's time that are not compute. */
final class Bottlenecks {
    /** Share of the time. Launch gaps of a tenth are usual in eager PyTorch, and rarely worth removing. */
    private static final double HOST_BOUND = 0.15;

    /** Share of the time. A loader that keeps up costs nearly nothing, and so does a loop that seldom synchronises. */
    private static final double AVOIDABLE = 0.05;

    /** Share of the time. Some collectives, such as the last gradients', can never be hidden. */
    private static final double COMMUNICATION_BOUND = 0.2;

    /** Share of the time. Each step copies its batch to the device. */
    private static final double COPY_BOUND = 0.1;

    /** Share of the time. With less compute than this and no finding, the losses are many or unexplained. */
    private static final double WELL_USED = 0.65;

    private static final int LISTED_NAMES = 3;
    private static final int LONGEST_NAME = 70;

    private final List<RankUse> ranks;
    private final List<Finding> findings = new ArrayList<>();

    Bottlenecks(List<RankUse> ranks) {
        this.ranks = ranks;
        if (ranks.isEmpty()) {
            return;
        }
        check(
                FindingKind.HOST_BOUND,
                split -> split.idle(IdleCause.HOST),
                HOST_BOUND,
                "waiting for the host to launch work",
                "Launch less often: use CUDA graphs or torch.compile, fuse small operators, or raise the batch size. Move other work out of the loop, and check the host for other load.",
                () -> top(
                                "Meanwhile, host time went mostly to",
                                DeviceUse.Section.GAP_SLICES,
                                name -> !Compute.isDataLoading(name))
                        + top(
                                " By named range, it went to",
                                DeviceUse.Section.GAP_RANGES,
                                name -> !Compute.isDataLoading(name) && !name.equals(DeviceUse.UNTRACED)));
        check(
                FindingKind.INPUT_BOUND,
                split -> split.idle(IdleCause.DATA_LOADING),
                AVOIDABLE,
                "waiting for the data loader",
                "Give the data loader more workers or prefetching, pin its memory, and check the storage that it reads.",
                () -> top("Meanwhile, host time went to", DeviceUse.Section.GAP_RANGES, Compute::isDataLoading)
                        + top(" Before the first kernel, it went to", DeviceUse.Section.FIRST_LOADING, name -> true));
        check(
                FindingKind.SYNC_BOUND,
                split -> split.idle(IdleCause.AFTER_SYNC),
                AVOIDABLE,
                "idle after the host has waited for it",
                "Remove synchronisations from the step: .item(), .cpu(), printing tensors and copies from pageable memory. Read the loss less often.",
                () -> "The queue runs dry at each synchronisation, and the device waits for the next launch."
                        + top(
                                " In all waits for a launch, host time went to",
                                DeviceUse.Section.GAP_SLICES,
                                name -> !name.equals(DeviceUse.BLOCKED) && !name.equals(DeviceUse.UNTRACED)));
        check(
                FindingKind.COMMUNICATION_BOUND,
                TimeSplit::exposedCommunication,
                COMMUNICATION_BOUND,
                "in communication that no compute hides",
                "Overlap communication with compute, accumulate gradients over more batches, or keep the busiest groups within a machine.",
                () -> top("The longest are", DeviceUse.Section.COMMUNICATION, name -> true) + waiting());
        check(
                FindingKind.COPY_BOUND,
                TimeSplit::memory,
                COPY_BOUND,
                "in copies that nothing hides",
                "Copy from pinned memory with non_blocking=True on a stream of its own, and keep tensors on the device.",
                () -> top("The longest are", DeviceUse.Section.COPIES, name -> true));
        findings.sort(Comparator.comparing(
                        (Finding finding) -> (Double) finding.details().getOrDefault("share", 0.0))
                .reversed());
    }

    private double typical(ToDoubleFunction<RankUse> value) {
        return Quantile.of(ranks.stream().mapToDouble(value).toArray(), 0.5);
    }

    private static double share(RankUse rank, Function<TimeSplit, Duration> part) {
        return (double) part.apply(rank.judged).toNanos() / rank.judged.span().toNanos();
    }

    private double share(Function<TimeSplit, Duration> part) {
        return typical(rank -> share(rank, part));
    }

    private void check(
            FindingKind kind,
            Function<TimeSplit, Duration> part,
            double least,
            String doing,
            String remedy,
            Supplier<String> evidence) {
        double share = share(part);
        if (share > least) {
            Finding finding = Finding.of(
                            kind,
                            ranks.stream()
                                    .filter(rank -> share(rank, part) > least)
                                    .map(rank -> rank.rank)
                                    .toList(),
                            (ranks.size() == 1 ? "The device" : "A typical device") + " spends " + Text.percent(share)
                                    + " of its time " + doing + ".",
                            remedy)
                    .withEvidence(evidence.get().strip())
                    .withDetail("share", share);
            // Without marks there is no step to state a saving for.
            findings.add(
                    ranks.stream().anyMatch(rank -> rank.data().steps().isEmpty())
                            ? finding
                            : finding.withSaving(Duration.ofNanos(Math.round(typical(rank -> rank.inMeanStep(part))))));
        }
    }

    private String top(String opening, DeviceUse.Section section, Predicate<String> names) {
        List<String> listed = NameTables.sum(ranks, section).stream()
                .filter(entry -> names.test(entry.getKey()))
                .limit(LISTED_NAMES)
                .map(entry -> Ascii.truncate(entry.getKey(), LONGEST_NAME, "...") + " ("
                        + Text.duration(entry.getValue().sum() / ranks.size()) + ")")
                .toList();
        return listed.isEmpty() ? "" : opening + " " + String.join(", ", listed) + ".";
    }

    private String waiting() {
        double[] shares = ranks.stream()
                .mapToDouble(RankUse::waitingShare)
                .filter(Double::isFinite)
                .toArray();
        return shares.length == 0
                ? " That includes waiting for other ranks, which one rank's profile cannot tell from transfer."
                : " " + Text.percent(Quantile.of(shares, 0.5))
                        + " of the time in collectives is waiting for other ranks"
                        + (Quantile.of(shares, 0.5) > 0.5 ? ", so start with a diagnosis." : ".");
    }

    List<Finding> findings() {
        return findings;
    }

    Verdict verdict() {
        return !findings.isEmpty()
                ? Verdict.PROBLEMS
                : !ranks.isEmpty() && share(TimeSplit::compute) >= WELL_USED ? Verdict.HEALTHY : Verdict.INCONCLUSIVE;
    }

    String summary() {
        if (ranks.isEmpty()) {
            return "The profile has no device work in these steps, so there is no device time to split. For a job on GPUs or NPUs, record their activity too.";
        }
        double unknown = share(split -> split.idle(IdleCause.UNKNOWN, IdleCause.AFTER_EVENT_WAIT));
        return (ranks.size() == 1 ? "The device computes " : "Of " + ranks.size() + " devices, a typical one computes ")
                + Text.percent(share(TimeSplit::compute)) + " of the time; exposed communication takes "
                + Text.percent(share(TimeSplit::exposedCommunication)) + ", copies "
                + Text.percent(share(TimeSplit::memory)) + ", and it idles " + Text.percent(share(TimeSplit::idle))
                + "."
                + (unknown <= HOST_BOUND
                        ? ""
                        : " For " + Text.percent(unknown) + " of the time, the trace does not show why it idles"
                                + (2 * share(split -> split.idle(IdleCause.AFTER_EVENT_WAIT)) > unknown
                                        ? "; the next launch follows a wait for an event, so it probably waits for work that was not recorded."
                                        : "."));
    }
}
