package dev.rankscope.report;

import com.google.common.base.Joiner;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Section;
import dev.rankscope.core.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The findings as the page's template takes them. */
final class FindingCards {
    private static final int MOST_CARDS = 200;
    private static final int OPEN_CARDS = 4;
    private static final int MOST_COMMANDS = 20;

    private FindingCards() {}

    /** {@code sections} are those on the page, whose anchors are their positions. */
    static Map<String, Object> of(List<Finding> findings, List<Section> sections) {
        List<Map<String, Object>> cards = findings.stream()
                .limit(MOST_CARDS)
                .map(finding -> card(finding, sections))
                .toList();
        int open = cards.size() <= OPEN_CARDS + 1 ? cards.size() : OPEN_CARDS;
        return Map.of(
                "any",
                !cards.isEmpty(),
                "open",
                cards.subList(0, open),
                "folded",
                cards.subList(open, cards.size()),
                "more",
                open == cards.size() ? "" : Text.count(findings.size() - open, "more finding"),
                "cut",
                cards.size() == findings.size()
                        ? ""
                        : "These are the first " + MOST_CARDS + " findings. The JSON has all.");
    }

    private static Map<String, Object> card(Finding finding, List<Section> sections) {
        List<String> commands = RankRoles.listed(finding, "commands").stream()
                .map(String::valueOf)
                .toList();
        return Map.of(
                "kind", finding.kind(),
                "blames", RankRoles.blames(finding),
                "summary", finding.summary(),
                "saving", finding.savingText().orElse(""),
                "evidence", finding.evidence(),
                "remedy",
                        finding.remedy().equals(String.join("; ", commands))
                                ? "Run this on the host."
                                : finding.remedy(),
                "commands", commands.size() > MOST_COMMANDS ? "" : String.join("\n", commands),
                "links",
                        IntStream.range(0, sections.size())
                                .filter(at -> sections.get(at).supports().contains(finding.kind()))
                                .mapToObj(at -> Map.of(
                                        "id", at, "title", sections.get(at).title()))
                                .toList());
    }

    /** Lists every culprit by host, however many there are: it is what the person who drains a node needs. */
    static Map<String, Object> culprits(List<Finding> findings) {
        Map<String, Set<Integer>> byHost = new LinkedHashMap<>();
        findings.stream()
                .filter(RankRoles::blames)
                .forEach(finding -> byHost.computeIfAbsent(
                                Joiner.on(',').join(RankRoles.listed(finding, "hosts")), unseen -> new TreeSet<>())
                        .addAll(finding.ranks()));
        List<String> hosts =
                byHost.keySet().stream().filter(host -> !host.isEmpty()).toList();
        return Map.of(
                "any",
                !byHost.isEmpty(),
                "open",
                byHost.size() <= 2 * OPEN_CARDS,
                "count",
                hosts.isEmpty() ? "" : " on " + Text.count(hosts.size(), "host"),
                "hosts",
                Text.line(String.join(",", hosts)),
                "lines",
                byHost.entrySet().stream()
                        .map(host -> Map.of(
                                "host",
                                host.getKey(),
                                "ranks",
                                (host.getValue().size() == 1 ? "rank " : "ranks ")
                                        + String.join(", ", Text.runs(host.getValue()))))
                        .toList());
    }
}
