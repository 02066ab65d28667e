package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Turns what the captures yielded into the ranks of one job. */
final class RankAssembly {
    /** Captures further apart than this are other jobs; clocks that differ by a time zone stay within it. */
    private static final long APART = Duration.ofDays(2).toNanos();

    private final String name;
    private final List<String> warnings = new ArrayList<>();
    private final IdentityHashMap<RankData, Ranks.Place> places = new IdentityHashMap<>();
    private final ImmutableListMultimap.Builder<Integer, Ranks.Place> sources = ImmutableListMultimap.builder();

    RankAssembly(String name) {
        this.name = name;
    }

    Ranks assemble(List<Capture.Outcome> outcomes) {
        List<RankData> captures = new ArrayList<>();
        List<InputException> failures = new ArrayList<>();
        for (int index = 0; index < outcomes.size(); index++) {
            Capture.Outcome outcome = outcomes.get(index);
            Multiset<String> seen = HashMultiset.create();
            for (RankData capture : outcome.ranks()) {
                String source = capture.origin().source();
                places.put(capture, new Ranks.Place(index, source, seen.add(source, 1)));
            }
            captures.addAll(outcome.ranks());
            if (outcome.failure() != null) {
                failures.add(outcome.failure());
                outcome.warning().ifPresent(warnings::add);
            }
        }
        if (captures.isEmpty()) {
            throw failures.isEmpty()
                    ? new InputException(
                            name
                                    + " holds no profile: none of its files is a trace. Point at the folder that the profiler wrote; docs/formats.md lists what is supported.")
                    : new InputException(
                            name + " holds no readable profile: "
                                    + failures.get(0).getMessage(),
                            failures.get(0));
        }
        captures.sort(Comparator.comparing(capture -> capture.origin().source()));
        dropMergedCopies(captures);
        captures.forEach(capture -> warnings.addAll(capture.warnings()));
        checkOneJob(captures);
        Map<Integer, List<RankData>> byRank = new TreeMap<>();
        numbered(captures)
                .forEach(capture -> byRank.computeIfAbsent(capture.rank(), rank -> new ArrayList<>())
                        .add(capture));
        ImmutableList<RankData> list =
                byRank.values().stream().map(this::joined).collect(toImmutableList());
        Set<Integer> absent = Ranks.absentAmong(list);
        if (!absent.isEmpty()) {
            warnings.add("The profile lacks " + Text.numbered("rank", absent)
                    + "; collectives are matched among the others.");
        }
        return new Ranks(
                list,
                ImmutableList.copyOf(warnings),
                outcomes.stream()
                        .flatMap(outcome -> outcome.files().stream())
                        .map(Path::of)
                        .collect(toImmutableSet()),
                sources.build());
    }

    /** A merged file may have moved its ranks to one clock, so times need not agree with the ranks' own files. */
    private void dropMergedCopies(List<RankData> captures) {
        if (captures.stream().noneMatch(capture -> capture.facts().kin().merged())) {
            return;
        }
        Function<RankData, List<Object>> marks = capture -> List.of(
                capture.facts().kin().lengths(),
                List.of(capture.origin().rank(), Lists.transform(capture.steps(), Step::number)));
        Set<Object> own = captures.stream()
                .filter(capture -> !capture.facts().kin().merged())
                .flatMap(capture -> marks.apply(capture).stream()
                        .limit(capture.origin().rank().isPresent() ? 2 : 1))
                .collect(toImmutableSet());
        List<RankData> copies = captures.stream()
                .filter(capture -> capture.facts().kin().merged() && !Collections.disjoint(own, marks.apply(capture)))
                .toList();
        if (captures.removeAll(Set.copyOf(copies))) {
            warnings.add("Merged copies of ranks that have files of their own are ignored: "
                    + Text.some(sources(copies)) + ".");
        }
    }

    private void checkOneJob(List<RankData> captures) {
        Map<Integer, RankData> bySize = new TreeMap<>();
        captures.stream()
                .filter(capture -> capture.origin().worldSize().isPresent())
                .forEach(capture ->
                        bySize.putIfAbsent(capture.origin().worldSize().getAsInt(), capture));
        if (bySize.size() > 1) {
            throw unrelated(
                    bySize.values().stream()
                            .map(capture -> capture.origin().source() + " ("
                                    + Text.count(capture.origin().worldSize().getAsInt(), "rank") + ")")
                            .toList(),
                    "their sizes differ");
        }
        // Clocks are not trusted to the second, but dates tell last week's run from today's.
        long year2001 = Duration.ofDays(365L * 31).toNanos();
        List<RankData> dated = captures.stream()
                .filter(capture -> CaptureWindows.start(capture) > year2001)
                .sorted(Comparator.comparingLong(CaptureWindows::start))
                .toList();
        for (int i = 1; i < dated.size(); i++) {
            if (CaptureWindows.start(dated.get(i)) - CaptureWindows.end(dated.get(i - 1)) > APART
                    && !sameRanks(dated.subList(0, i), dated.subList(i, dated.size()))) {
                throw unrelated(sources(dated.subList(i - 1, i + 1)), "they were recorded days apart");
            }
        }
    }

    private static boolean sameRanks(List<RankData> some, List<RankData> others) {
        Set<OptionalInt> ranks =
                Set.copyOf(Lists.transform(some, capture -> capture.origin().rank()));
        return !ranks.contains(OptionalInt.empty())
                && ranks.equals(Set.copyOf(
                        Lists.transform(others, capture -> capture.origin().rank())));
    }

    /** Gives the captures that state no rank the lowest free numbers, by host and device. */
    private List<RankData> numbered(List<RankData> captures) {
        List<RankData> all = new ArrayList<>(captures.stream()
                .filter(capture -> capture.origin().rank().isPresent())
                .toList());
        Set<Integer> taken = new HashSet<>(Lists.transform(all, RankData::rank));
        List<RankData> nameless = withoutCopies(captures.stream()
                .filter(capture -> capture.origin().rank().isEmpty())
                .sorted(Comparator.comparingInt((RankData capture) ->
                                capture.facts().kin().process().machine())
                        .thenComparing(capture ->
                                Text.naturalKey(capture.origin().hostId().orElse("")))
                        .thenComparingInt(capture -> capture.origin().device().orElse(-1))
                        .thenComparing(
                                capture -> Text.naturalKey(capture.origin().source())))
                .toList());
        Map<Object, Integer> byProcess = new HashMap<>();
        int next = 0;
        for (RankData capture : nameless) {
            Origin was = capture.origin();
            long process = capture.facts().kin().process().id();
            Object key = process < 0 ? capture : List.of(was.hostId(), was.device(), process);
            if (!byProcess.containsKey(key)) {
                while (!taken.add(next)) {
                    next++;
                }
                byProcess.put(key, next);
                warnings.add(was.source() + " states no rank; it is called rank " + next
                        + ", by order of host, device and file name.");
            }
            RankData numbered = capture.numbered(requireNonNull(byProcess.get(key)));
            places.put(numbered, places.get(capture));
            all.add(numbered);
        }
        return all;
    }

    private RankData joined(List<RankData> captures) {

        List<RankData> windows = new ArrayList<>(withoutCopies(captures));
        windows.sort(Comparator.comparingLong(CaptureWindows::start));
        Set<Integer> steps = new HashSet<>();
        for (int i = 0; i < windows.size(); i++) {
            // A process that is captured again may count its steps anew.
            ProcessFacts process = windows.get(i).facts().kin().process();
            boolean repeats = !(process.countsSteps()
                            && process.equals(windows.get(0).facts().kin().process()))
                    && !Collections.disjoint(
                            steps, Lists.transform(windows.get(i).steps(), Step::number));
            if (i > 0 && (repeats || CaptureWindows.start(windows.get(i)) < CaptureWindows.end(windows.get(i - 1)))) {
                throw unrelated(
                        sources(windows.subList(0, i + 1)),
                        "each is rank " + windows.get(i).rank()
                                + (repeats ? " with the same step numbers" : " at the same time"));
            }
            windows.get(i).steps().forEach(step -> steps.add(step.number()));
        }
        windows.forEach(window -> sources.put(window.rank(), requireNonNull(places.get(window))));
        return windows.size() == 1 ? windows.get(0) : CaptureWindows.join(windows);
    }

    private List<RankData> withoutCopies(List<RankData> captures) {
        Map<CaptureWindows.Identity, RankData> distinct = new LinkedHashMap<>();
        for (RankData capture : captures) {
            RankData first = distinct.putIfAbsent(CaptureWindows.Identity.of(capture), capture);
            if (first != null) {
                warnings.add(capture.origin().source() + " is a copy of "
                        + first.origin().source() + " and is ignored.");
            }
        }
        return List.copyOf(distinct.values());
    }

    private static List<String> sources(List<RankData> captures) {
        return Lists.transform(captures, capture -> capture.origin().source());
    }

    private InputException unrelated(List<String> sources, String reason) {
        return new InputException(name + " holds more than one job: " + Text.some(sources)
                + " do not belong together, as " + reason + ". Put each job in a folder of its own.");
    }
}
