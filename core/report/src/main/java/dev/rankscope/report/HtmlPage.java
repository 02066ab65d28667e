package dev.rankscope.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.html.HtmlEscapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Section;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a result as one page that needs no network, by filling in {@code report.mustache}. */
final class HtmlPage {
    /** Characters for charts and tables. With its scripts and words, a page then stays under 5 MB, which mail takes. */
    private static final int DATA_ROOM = 2_700_000;

    private static final int LEAST_TABLE_ROOM = 300_000;
    private static final int MOST_WARNINGS = 50;
    private static final int OPEN_WARNINGS = 5;
    private static final int OPEN_ROWS = 8;

    /** The rows of a table in which terms are looked for, such as the names of policies. */
    private static final int GLOSSED_ROWS = 20;

    private final Result result;
    private final RankRoles roles;
    private final Glossary glossary;
    private final IdentityHashMap<Chart, Map<String, Object>> charts = new IdentityHashMap<>();
    private final Map<String, TableData> tables;
    private final List<Section> sections;

    private HtmlPage(Result result) {
        this.result = result;
        roles = new RankRoles(result);
        glossary = new Glossary(result);
        long room = DATA_ROOM;
        for (Chart chart : result.charts()) {
            ChartData data = ChartData.of(chart, roles);
            String json = PageJson.of(data.fields());
            room -= json.length();
            charts.put(
                    chart,
                    Map.of(
                            "title",
                            chart.labels().title(),
                            "caption",
                            (chart.labels().caption() + " " + data.omission()).strip(),
                            "json",
                            json));
        }
        Map<String, TableData> fitted = TableData.of(result.sections(), roles, Math.max(LEAST_TABLE_ROOM, room));
        tables = fitted;
        sections = result.sections().stream()
                .filter(section -> !section.charts().isEmpty()
                        || section.tables().stream().anyMatch(table -> fitted.containsKey(table.name())))
                .sorted(Comparator.comparing(Section::background))
                .toList();
    }

    static void write(Result result, String title, Writer out) throws IOException {
        Map<String, Object> page = new HtmlPage(result).content(title);
        String card = PageAssets.read("finding.mustache");
        try {
            Mustache.compiler()
                    .emptyStringIsFalse(true)
                    .withEscaper(HtmlEscapers.htmlEscaper()::escape)
                    .withLoader(name -> new StringReader(card))
                    .compile(PageAssets.read("report.mustache"))
                    .execute(page, out);
        } catch (MustacheException e) {
            Throwables.throwIfInstanceOf(requireNonNullElse(e.getCause(), e), IOException.class);
            throw e;
        }
    }

    private Map<String, Object> content(String title) throws IOException {
        Map<String, String> facts = new LinkedHashMap<>(result.facts());
        facts.put("Written", LocalDate.now(ZoneId.systemDefault()).toString());
        facts.put("Rankscope", PageAssets.read("version.txt").strip());
        return ImmutableMap.<String, Object>builder()
                .put("title", title)
                .put("style", PageAssets.read("report.css"))
                .put(
                        "facts",
                        facts.entrySet().stream()
                                .map(fact -> Map.of("label", fact.getKey(), "value", fact.getValue()))
                                .toList())
                .put("verdict", result.verdict().map(Verdict::toString).orElse(""))
                .put("summary", result.summary().lines().toList())
                .put(
                        "terms",
                        glossary.explain(Stream.concat(
                                Stream.of(result.summary()),
                                result.findings().stream().map(Finding::summary))))
                .put("culprits", FindingCards.culprits(result.findings()))
                .put("findings", FindingCards.of(result.findings(), sections))
                .put("warnings", warnings())
                .put(
                        "sections",
                        IntStream.range(0, sections.size())
                                .mapToObj(this::section)
                                .toList())
                .put(
                        "roles",
                        PageJson.of(
                                Maps.toMap(EnumSet.range(RankRoles.Role.CULPRIT, RankRoles.Role.VICTIM), roles::ranks)))
                .put("libraries", PageAssets.libraries(!charts.isEmpty(), !tables.isEmpty()))
                .put("importMap", PageAssets.importMap())
                .buildOrThrow();
    }

    private Map<String, Object> warnings() {
        List<Collection<String>> groups = WarningGroups.of(result.warnings());
        return Map.of(
                "any",
                !groups.isEmpty(),
                "open",
                groups.size() <= OPEN_WARNINGS,
                "count",
                Text.count(result.warnings().size(), "warning"),
                "groups",
                groups.stream()
                        .limit(MOST_WARNINGS)
                        .map(alike -> Map.of(
                                "line",
                                WarningGroups.line(alike),
                                "several",
                                alike.size() > 1,
                                "others",
                                alike.stream().skip(1).limit(MOST_WARNINGS).toList()))
                        .toList(),
                "cut",
                groups.size() > MOST_WARNINGS || groups.stream().anyMatch(alike -> alike.size() > MOST_WARNINGS + 1));
    }

    private Map<String, Object> section(int position) {
        Section section = sections.get(position);
        List<Table> filled = section.tables().stream()
                .filter(table -> tables.containsKey(table.name()))
                .toList();
        Stream<String> words = Streams.concat(
                Stream.of(section.title(), section.text()),
                section.charts().stream()
                        .flatMap(chart ->
                                Stream.of(chart.labels().title(), chart.labels().caption())),
                filled.stream().flatMap(HtmlPage::words));
        return Map.of(
                "id", position,
                "title", section.title(),
                "text", section.text(),
                "background", section.background(),
                "terms", glossary.explain(words),
                "charts", Lists.transform(section.charts(), chart -> requireNonNull(charts.get(chart))),
                "tables",
                        Lists.transform(
                                filled,
                                table -> table(
                                        table,
                                        !section.background()
                                                && (table.size() <= OPEN_ROWS
                                                        || table.name()
                                                                .equals(filled.get(0)
                                                                        .name())))));
    }

    private static Stream<String> words(Table table) {
        return Stream.concat(
                table.headings().stream().map(Heading::label),
                table.rows()
                        .limit(GLOSSED_ROWS)
                        .map(row -> row.getString(table.columns().get(0))));
    }

    private Map<String, Object> table(Table table, boolean open) {
        TableData data = requireNonNull(tables.get(table.name()));
        List<Heading> headings = data.shown().headings();
        boolean listing = headings.size() == 1 && headings.get(0).unit() == Unit.COMMAND;
        return Map.of(
                "title", table.title(),
                "name", table.name(),
                "count", Text.count(table.size(), listing ? "line" : "row"),
                "open", open,
                "listing",
                        listing
                                ? table.rows()
                                        .map(row ->
                                                row.getString(headings.get(0).key()))
                                        .collect(Collectors.joining("\n"))
                                : "",
                "headings",
                        Lists.transform(
                                headings,
                                heading -> Map.of("label", heading.label(), "definition", heading.definition())),
                "defined",
                        headings.stream()
                                .anyMatch(heading -> !heading.definition().isEmpty()),
                "json", data.json(),
                "cut",
                        data.rows() == table.size()
                                ? ""
                                : "This page has the first " + data.rows() + " rows. The file " + table.name()
                                        + ".csv and the JSON have all.");
    }
}
