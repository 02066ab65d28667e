import { spanning, titled, tooltip, xAxis, yAxis } from "axes";
import { colourOf } from "colours";
import { format, largest, scaleOf } from "format";

export function lines(chart) {
  const time = scaleOf("SECONDS", chart.seconds.at(-1));
  const scale = scaleOf(chart.unit, largest(chart.series.flatMap(([, values]) => values)));
  const series = chart.series.map(([name, values]) => ({ name, values, colour: colourOf(name) }));
  const zoom = { from: chart.seconds[0] / time.factor, to: chart.seconds.at(-1) / time.factor, unit: time.name };
  return {
    height: 300,
    legend: series,
    zoom,
    option: () => ({
      xAxis: xAxis(titled(chart.x, time), spanning(zoom.from, zoom.to)),
      yAxis: yAxis(titled(chart.y, scale)),
      tooltip: tooltip(([{ value: [, , at] }]) => [
        `after ${format("SECONDS", chart.seconds[at])}`,
        ...series.map(({ name, values }) => `${name}: ${format(chart.unit, values[at])}`),
      ], "axis"),
      series: series.map(({ name, values, colour }) => ({
        type: "line", name, color: colour, step: "end", showSymbol: false, lineStyle: { width: 1.4 },
        data: values.map((value, at) => [chart.seconds[at] / time.factor, value / scale.factor, at]),
      })),
    }),
  };
}
