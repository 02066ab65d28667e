// Timelines, Gantt charts and core maps.
import { ofRanks, spanning, titled, tooltip, xAxis, yAxis } from "axes";
import { colourOf, hasOwnColour, inkOn, themed } from "colours";
import { format, largest, scaleOf } from "format";
import { named } from "roles";

const MOST_COLOURS = 7;
const LETTER_PIXELS = 6.5;
// With more blocks than this, a timeline opens on its first step.
const CROWDED = 3000;

// The commonest groups get a colour each, and the rest share one.
function grouped(blocks) {
  const counts = new Map();
  for (const { group } of blocks) counts.set(group, (counts.get(group) ?? 0) + 1);
  const common = new Set([...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_COLOURS));
  for (const name of counts.keys()) if (common.has(name) && !hasOwnColour(name)) common.delete(name);
  const groups = new Map([...[...counts.keys()].filter((name) => common.has(name)), "others"].map((name) => [name, []]));
  blocks.forEach((block, at) => groups.get(common.has(block.group) ? block.group : "others").push(at));
  return [...groups].filter(([, members]) => members.length).map(([name, members]) => ({ name, members, colour: colourOf(name) }));
}

function draw({ coordSys: area }, api, name, fill, outline) {
  const [left, y] = api.coord([api.value(0), api.value(2)]);
  const [right, bottom] = api.coord([api.value(1), api.value(3)]);
  const x = Math.max(left, area.x);
  const [width, height] = [Math.max(Math.min(right, area.x + area.width) - x, 0.6), Math.max(bottom - y, 0.6)];
  const stroke = outline ?? (width > 4 && height > 4 ? "#ffffff88" : "none");
  const block = { type: "rect", z2: outline ? 1 : 0, shape: { x, y, width, height }, style: { fill, stroke, lineWidth: outline ? 3 : 0.6 } };
  const fits = (along, across) => across >= 10 && along > LETTER_PIXELS * name.length + 2;
  if (!fits(width, height) && !fits(height, width)) return block;
  const label = {
    type: "text", silent: true, z2: 2, x: x + width / 2, y: y + height / 2, rotation: fits(width, height) ? 0 : Math.PI / 2,
    style: { text: name, align: "center", verticalAlign: "middle", fill: inkOn(fill), fontSize: 10 },
  };
  // Without this, a zoom merges the label into one that was drawn for another block.
  return { type: "group", $mergeChildren: false, children: [block, label] };
}

export function blocks(chart) {
  const all = chart.blocks.map(([name, group, note, start, length, top, height]) => ({
    name: chart.texts[name], group: chart.texts[group], note: chart.texts[note], start, length, top, height,
  }));
  const end = largest(all.map(({ start, length }) => start + length));
  const scale = scaleOf(chart.unit, end);
  const stretch = (start, stop) => ({ from: start / scale.factor, to: stop / scale.factor });
  const groups = grouped(all);
  const rows = chart.ranks ?? chart.rows;
  const timed = chart.unit !== "NONE";
  let sought = null;
  const zoom = { ...stretch(0, end || 1), unit: scale.name, windows: chart.windows?.map(([name, start, stop]) => ({ name, ...stretch(start, stop) })) };
  zoom.first = all.length > CROWDED ? zoom.windows?.[0] : undefined;
  if (chart.unit === "SECONDS") {
    zoom.find = (name) => {
      sought = name;
      const found = all.find((block) => block.name === name);
      return found && stretch(found.start - found.length, found.start + 2 * found.length);
    };
  }
  const rowAxis = () => chart.ranks ? ofRanks(rows, Infinity, (rank, role) => `${rank} ${role}`) : { type: "category", data: rows };
  return {
    height: 130 + Math.max(100, Math.min(700, rows.length * (chart.unit === "SECONDS" ? 26 : rows.length > 2 ? 46 : 70))),
    legend: groups,
    zoom,
    option: () => ({
      xAxis: xAxis(titled(chart.x, scale), spanning(zoom.from, zoom.to)),
      yAxis: [{ type: "value", inverse: true, min: 0, max: rows.length, show: false }, yAxis(chart.y, { inverse: true, position: "left", ...rowAxis() })],
      tooltip: tooltip(({ value }) => {
        const { name, group, note, start, length, top } = all[value[4]];
        return [
          name === group ? name : `${name} (${group})`,
          chart.ranks && named(rows[Math.floor(top)]),
          note,
          timed && `takes ${format(chart.unit, length)}, from ${+(start / scale.factor).toPrecision(6)} ${scale.name}`,
        ];
      }),
      series: groups.map(({ name, members, colour }) => ({
        type: "custom", name, clip: true, progressive: 0, encode: { x: [0, 1], y: [2, 3] },
        data: members.map((at) => {
          const { start, length, top, height } = all[at];
          return [start / scale.factor, (start + length) / scale.factor, top, top + height, at];
        }),
        renderItem(params, api) {
          const block = all[api.value(4)];
          return draw(params, api, block.name, colour, block.name === sought ? themed("ink") : undefined);
        },
      })),
    }),
  };
}
