package dev.rankscope.report;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.common.primitives.Ints;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Unit;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What the page's script needs to draw a chart, bounded whatever the size of the job.
 *
 * @param omission a sentence on what was left out, or nothing
 */
record ChartData(Map<String, Object> fields, String omission) {
    // How many ranks stay legible on a laptop's screen.
    private static final int MOST_BARS = 64;
    private static final int MOST_HEAT_ROWS = 40;
    private static final int MOST_TIMELINE_ROWS = 24;

    /** About a megabyte, which a browser draws within a second. */
    private static final int MOST_TIMELINE_BLOCKS = 20_000;

    static ChartData of(Chart chart, RankRoles roles) {
        if (chart instanceof Chart.Bars bars) {
            return start(chart, "bars", bars.unit(), "")
                    .with("categories", bars.categories())
                    .with("series", series(bars.series(), ImmutableDoubleArray::toArray));
        } else if (chart instanceof Chart.RankBars bars) {
            int[] shown = roles.choose(bars.ranks(), bars.series().get(0).values()::get, MOST_BARS);
            return ofRanks(chart, "bars", bars.unit(), bars.ranks(), shown, roles)
                    .with(
                            "series",
                            series(
                                    bars.series(),
                                    values -> Arrays.stream(shown)
                                            .mapToDouble(values::get)
                                            .toArray()));
        } else if (chart instanceof Chart.Lines lines) {
            return start(chart, "lines", lines.unit(), "")
                    .with("seconds", PageJson.shortened(lines.seconds().toArray()))
                    .with("series", series(lines.series(), ImmutableDoubleArray::toArray));
        } else if (chart instanceof Chart.HeatMap map) {
            int[] shown = roles.choose(
                    map.ranks(),
                    row -> map.rows().get(row).stream()
                            .filter(Double::isFinite)
                            .average()
                            .orElse(Double.NaN),
                    MOST_HEAT_ROWS);
            return ofRanks(chart, "heat", map.unit(), map.ranks(), shown, roles)
                    .with("fullScale", map.fullScale())
                    .with("columns", map.columns())
                    .with(
                            "rows",
                            Lists.transform(
                                    Ints.asList(shown),
                                    row -> PageJson.shortened(
                                            map.rows().get(row).toArray())));
        } else if (chart instanceof Chart.RankMap map) {
            return rankMap(map);
        } else if (chart instanceof Chart.Boxes boxes) {
            return start(chart, "boxes", Unit.NANOSECONDS, "")
                    .with(
                            "boxes",
                            Lists.transform(
                                    boxes.boxes(),
                                    box -> List.of(
                                            box.name(),
                                            box.ranks(),
                                            PageJson.shortened(
                                                    box.min(), box.q1(), box.median(), box.q3(), box.max()))));
        } else if (chart instanceof Chart.Blocks blocks) {
            return start(chart, "blocks", blocks.unit(), "")
                    .with("rows", blocks.rows())
                    .withBlocks(List.of(blocks.blocks()));
        } else if (chart instanceof Chart.Timeline timeline) {
            return timeline(timeline, roles);
        }
        Chart.Graph graph = (Chart.Graph) chart;
        return start(chart, "graph", Unit.NONE, "")
                .with(
                        "nodes",
                        Lists.transform(
                                graph.nodes(),
                                node -> List.of(
                                        Text.numbered("rank", node.ranks()),
                                        node.ranks().size(),
                                        node.ranks().stream()
                                                .map(roles::of)
                                                .reduce(RankRoles.Role.NONE, Comparators::min)
                                                .label(),
                                        node.distance())))
                .with(
                        "arrows",
                        Lists.transform(
                                graph.arrows(),
                                arrow -> List.of(arrow.from(), arrow.to(), arrow.weight(), arrow.label())));
    }

    private static ChartData start(Chart chart, String type, Unit unit, String omission) {
        return new ChartData(
                ImmutableMap.of(
                        "type",
                        type,
                        "unit",
                        unit,
                        "x",
                        chart.labels().x(),
                        "y",
                        chart.labels().y()),
                omission);
    }

    private static ChartData ofRanks(
            Chart chart, String type, Unit unit, List<Integer> ranks, int[] shown, RankRoles roles) {
        String omission = shown.length == ranks.size()
                ? ""
                : "The chart has room for " + shown.length + " of the " + ranks.size() + " ranks. It shows "
                        + (roles.isEmpty() ? "a sample." : "a sample, in which culprits come first.");
        return start(chart, type, unit, omission).with("ranks", Lists.transform(Ints.asList(shown), ranks::get));
    }

    private ChartData with(String name, Object value) {
        return new ChartData(
                ImmutableMap.<String, Object>builder()
                        .putAll(fields)
                        .put(name, value)
                        .buildOrThrow(),
                omission);
    }

    private static List<List<Object>> series(
            List<Chart.Series> series, Function<ImmutableDoubleArray, double[]> shown) {
        return Lists.transform(series, one -> List.of(one.name(), PageJson.shortened(shown.apply(one.values()))));
    }

    private static ChartData rankMap(Chart.RankMap map) {
        Ids<String> hosts = new Ids<>();
        List<List<Object>> places = map.places().stream()
                .map(place -> List.<Object>of(
                        place.rank(),
                        place.host().map(hosts::of).orElse(-1),
                        place.stage().orElse(-1),
                        PageJson.shortened(place.value())))
                .toList();
        return start(map, "ranks", map.unit(), "")
                .with("fullScale", map.fullScale())
                .with("hosts", hosts.toList())
                .with("places", places);
    }

    private static ChartData timeline(Chart.Timeline timeline, RankRoles roles) {
        int[] shown = roles.choose(timeline.ranks(), row -> Double.NaN, MOST_TIMELINE_ROWS);
        List<ImmutableList<Chart.Block>> rows = Arrays.stream(shown)
                .mapToObj(row -> timeline.blocks().apply(timeline.ranks().get(row)))
                .toList();
        double horizon = rows.stream()
                .flatMap(List::stream)
                .mapToDouble(Chart.Block::start)
                .sorted()
                .skip(MOST_TIMELINE_BLOCKS)
                .findFirst()
                .orElse(Double.POSITIVE_INFINITY);
        ChartData data = ofRanks(timeline, "blocks", Unit.NANOSECONDS, timeline.ranks(), shown, roles)
                .with(
                        "windows",
                        timeline.windows().stream()
                                .filter(window -> window.start() < horizon)
                                .map(window -> List.of(
                                        window.name(),
                                        PageJson.shortened(window.start()),
                                        PageJson.shortened(window.end())))
                                .toList())
                .withBlocks(Lists.transform(rows, row -> Iterables.filter(row, block -> block.start() < horizon)));
        return Double.isInfinite(horizon)
                ? data
                : new ChartData(
                        data.fields,
                        data.omission + " Only what begins in the first " + Text.duration((long) horizon)
                                + " is drawn.");
    }

    /** Each part lies one row below the one before. Texts repeat, so a block has only their numbers. */
    private ChartData withBlocks(List<Iterable<Chart.Block>> parts) {
        Ids<String> texts = new Ids<>();
        List<List<Number>> blocks = new ArrayList<>();
        for (int row = 0; row < parts.size(); row++) {
            for (Chart.Block block : parts.get(row)) {
                blocks.add(PageJson.shortened(
                        texts.of(block.name()),
                        texts.of(block.group()),
                        texts.of(block.note()),
                        block.start(),
                        block.end() - block.start(),
                        row + block.top(),
                        block.height()));
            }
        }
        return with("texts", texts.toList()).with("blocks", blocks);
    }
}
