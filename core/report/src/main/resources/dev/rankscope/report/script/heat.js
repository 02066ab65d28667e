import { ofRanks, rampKey, tooltip, xAxis, yAxis } from "axes";
import { RAMP } from "colours";
import { format, largest } from "format";
import { named } from "roles";

export function heat(chart) {
  const cells = chart.rows.flatMap((values, row) => values.map((value, column) => [column, row, value])).filter(([, , value]) => value != null);
  const top = Math.max(chart.fullScale, largest(cells.map(([, , value]) => value))) || 1;
  return {
    height: 90 + chart.ranks.length * (chart.ranks.length > 16 ? 14 : 22),
    key: rampKey(chart.unit, top),
    option: () => ({
      xAxis: xAxis(chart.x, { type: "category", data: chart.columns }),
      yAxis: yAxis(chart.y, { inverse: true, ...ofRanks(chart.ranks, Infinity, (rank, role) => `${rank} ${role}`) }),
      visualMap: { show: false, min: 0, max: top, inRange: { color: RAMP } },
      tooltip: tooltip(({ value: [column, row, value] }) => [`${named(chart.ranks[row])}, ${chart.x} ${chart.columns[column]}`, format(chart.unit, value)]),
      series: [{ type: "heatmap", data: cells, progressive: 0 }],
    }),
  };
}
