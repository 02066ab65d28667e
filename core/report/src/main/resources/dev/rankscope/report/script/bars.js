import { ofRanks, titled, tooltip, xAxis, yAxis } from "axes";
import { colourOf, themed } from "colours";
import { format, largest, scaleOf } from "format";
import { named, roleOf, standsOut } from "roles";

const ROLE_PIXELS = 56;
const DIGIT_PIXELS = 9;

export function bars(chart) {
  const names = chart.ranks ?? chart.categories;
  const scale = scaleOf(chart.unit, largest(names.map((_, at) => chart.series.reduce((sum, [, values]) => sum + Math.abs(values[at]), 0))));
  const stacked = chart.series.length > 1;
  const alone = (name) => (chart.ranks && roleOf(name) ? themed(roleOf(name)) : colourOf("others"));
  const rankAxis = (width) => ofRanks(names, width / (DIGIT_PIXELS * (2 + String(names.at(-1)).length)), (rank, role) => (width / names.length > ROLE_PIXELS ? `${rank}\n${role}` : rank));
  const nameAxis = (width) => ({ type: "category", data: names, axisLabel: { interval: 0, hideOverlap: false, width: 110, overflow: "truncate", rotate: width / names.length < 110 ? 35 : 0 } });
  const series = chart.series.map(([name, values]) => ({ name, values, colour: stacked ? colourOf(name) : "" }));
  // A band behind each bar that stands out.
  const bands = () => ({
    type: "bar", yAxisIndex: 1, xAxisIndex: 1, barWidth: "100%", silent: true, z: 1, tooltip: { show: false },
    data: names.map((rank) => (standsOut(roleOf(rank)) ? { value: 1, itemStyle: { color: themed(`${roleOf(rank)}-tint`), borderColor: themed(roleOf(rank)) } } : null)),
  });
  return {
    height: chart.ranks ? 320 : 260,
    legend: stacked ? series : [],
    option: (width) => ({
      xAxis: [{ ...xAxis(chart.ranks ? chart.x : "", (chart.ranks ? rankAxis : nameAxis)(width)), nameGap: 38 }, { type: "category", data: names, show: false, axisPointer: { show: false } }],
      yAxis: [yAxis(titled(chart.y, scale)), { max: 1, show: false }],
      tooltip: tooltip(([{ dataIndex }]) => [
        chart.ranks ? named(names[dataIndex]) : names[dataIndex],
        ...series.map(({ name, values }) => `${name}: ${format(chart.unit, values[dataIndex])}`),
      ], "axis"),
      series: [
        ...series.map(({ name, values, colour }) => ({
          type: "bar", name, stack: "all", barMaxWidth: 60,
          label: { show: !chart.ranks, position: "top", color: themed("ink"), formatter: ({ dataIndex }) => format(chart.unit, values[dataIndex]) },
          labelLayout: { hideOverlap: true },
          data: values.map((value, at) => ({ value: value == null ? null : value / scale.factor, itemStyle: { color: colour || alone(names[at]) } })),
        })),
        ...(chart.ranks ? [bands()] : []),
      ],
    }),
  };
}
