import { spanning, titled, tooltip, xAxis, yAxis } from "axes";
import { colourOf, themed } from "colours";
import { format, largest, scaleOf } from "format";
import { ROLES, named, roleOf } from "roles";

const FIVE = ["shortest", "lower quartile", "median", "upper quartile", "longest"];

function draw(api, colour) {
  const [x] = api.coord([api.value(0), 0]);
  const [min, q1, median, q3, max] = FIVE.map((_, i) => api.coord([0, api.value(i + 1)])[1]);
  const half = Math.max(0.5, Math.min(14, api.size([1, 0])[0] * 0.35));
  const line = (x1, y1, x2, y2) => ({ type: "line", shape: { x1, y1, x2, y2 }, style: { stroke: colour } });
  const box = { type: "rect", shape: { x: x - half, y: q3, width: 2 * half, height: q1 - q3 }, style: { fill: `${colour}66`, stroke: colour } };
  return { type: "group", children: [line(x, min, x, max), box, ...[min, median, max].map((y) => line(x - half, y, x + half, y))] };
}

export function boxes(chart) {
  const scale = scaleOf(chart.unit, largest(chart.boxes.map(([, , five]) => five[4])));
  const groups = [...ROLES, ""]
    .map((role) => ({
      name: `vote for ${{ culprit: "a culprit", involved: "an involved rank", victim: "a victim" }[role] ?? "a normal rank"}`,
      get colour() { return role ? themed(role) : colourOf("others"); },
      data: chart.boxes.flatMap(([, ranks, five], at) => (roleOf(...ranks) === role ? [[at + 1, ...five.map((value) => value / scale.factor)]] : [])),
    }))
    .filter(({ data }) => data.length);
  const zoom = { from: 0, to: chart.boxes.length + 1, unit: "" };
  return {
    height: 340,
    legend: ROLES.length ? groups : [],
    zoom,
    option: () => ({
      xAxis: xAxis(chart.x, { ...spanning(zoom.from, zoom.to), minInterval: 1 }),
      yAxis: yAxis(titled(chart.y, scale)),
      tooltip: tooltip(({ value }) => {
        const [name, ranks, five] = chart.boxes[value[0] - 1];
        return [name, `vote for ${ranks.map(named).join(", ")}`, ...FIVE.map((label, i) => `${label}: ${format(chart.unit, five[i])}`)];
      }),
      series: groups.map(({ name, colour, data }) => ({
        type: "custom", name, data, clip: true, progressive: 0, encode: { x: 0, y: [1, 2, 3, 4, 5] }, renderItem: (_, api) => draw(api, colour),
      })),
    }),
  };
}
