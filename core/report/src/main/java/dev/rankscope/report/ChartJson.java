package dev.rankscope.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.rankscope.core.Chart;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import tools.jackson.core.JsonGenerator;

/** Writes the data of charts for the page's script, which draws them. */
final class ChartJson {
    private ChartJson() {}

    /** Returns JSON that is safe inside a script element. */
    static String of(List<Chart> charts) {
        StringWriter out = new StringWriter();
        try (JsonGenerator json = ResultJson.generator(out)) {
            ResultJson.value(
                    json,
                    Lists.transform(
                            charts,
                            chart -> ImmutableMap.builder()
                                    .put("x", chart.labels().x())
                                    .put("y", chart.labels().y())
                                    .putAll(data(chart))
                                    .buildOrThrow()));
        }
        return out.toString().replace("<", "\\u003c");
    }

    private static Map<String, Object> data(Chart chart) {
        if (chart instanceof Chart.Bars bars) {
            return ImmutableMap.of("type", "bars", "categories", bars.categories(), "series", series(bars.series()));
        } else if (chart instanceof Chart.Lines lines) {
            return ImmutableMap.of(
                    "type", "lines", "positions", numbers(lines.x().stream()), "series", series(lines.series()));
        } else if (chart instanceof Chart.HeatMap map) {
            return ImmutableMap.of(
                    "type", "heat", "unit", map.unit(), "columns", map.columns(), "series", series(map.rows()));
        } else if (chart instanceof Chart.Boxes boxes) {
            return ImmutableMap.of(
                    "type",
                    "boxes",
                    "items",
                    Lists.transform(
                            boxes.boxes(),
                            box -> List.of(
                                    box.name(),
                                    box.group(),
                                    numbers(DoubleStream.of(box.min(), box.q1(), box.median(), box.q3(), box.max())))));
        } else if (chart instanceof Chart.Blocks blocks) {
            return ImmutableMap.of(
                    "type",
                    "blocks",
                    "rows",
                    blocks.rows(),
                    "items",
                    Lists.transform(
                            blocks.blocks(),
                            block -> List.of(
                                    block.name(),
                                    block.group(),
                                    numbers(DoubleStream.of(
                                            block.start(), block.end(), block.top(), block.height())))));
        }
        Chart.Graph graph = (Chart.Graph) chart;
        return ImmutableMap.of(
                "type",
                "graph",
                "items",
                Lists.transform(graph.nodes(), node -> List.of(node.name(), node.group())),
                "arrows",
                Lists.transform(
                        graph.arrows(), arrow -> List.of(arrow.from(), arrow.to(), arrow.weight(), arrow.label())));
    }

    private static List<List<Object>> series(List<Chart.Series> series) {
        return Lists.transform(series, one -> List.of(one.name(), numbers(one.values().stream())));
    }

    /** Four decimals are more than a screen shows, and keep the page small. */
    private static List<Double> numbers(DoubleStream values) {
        return Doubles.asList(values.map(value -> Math.rint(value * 1e4) / 1e4).toArray());
    }
}
