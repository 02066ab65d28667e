// Who waits for whom: the sources on top, and each further hop in a row below.
import { scrolling, svg } from "dom";
import { largest } from "format";

const [WIDTH, HEIGHT, GAP, ROW] = [190, 48, 24, 110];
const LONGEST_NAME = 19;

export function graph(chart) {
  const rows = [...new Set(chart.nodes.map(([, , , distance]) => distance))].map((distance) => chart.nodes.filter((node) => node[3] === distance));
  const width = largest(rows.map((row) => row.length)) * (WIDTH + GAP);
  const height = (rows.length - 1) * ROW + HEIGHT + 4;
  const places = new Map(rows.flatMap((row, level) => row.map((node, at) => [node, [((at + 0.5) * width) / row.length, 2 + level * ROW]])));
  const heaviest = largest(chart.arrows.map(([, , weight]) => weight));
  const arrows = chart.arrows.map(([from, to, weight, label]) => {
    const [[x1, y1], [x2, y2]] = [from, to].map((at) => places.get(chart.nodes[at]));
    const shape = { x1, y1, x2: x2 + Math.max(-60, Math.min(60, (x1 - x2) / 4)), y2: y2 + HEIGHT + 4 };
    return svg("line", { ...shape, "stroke-width": 1.5 + (2 * weight) / heaviest, "marker-end": "url(#arrow)" }, svg("title", {}, label));
  });
  const boxes = chart.nodes.map((node) => {
    const [name, count, role] = node;
    const [x, y] = places.get(node);
    const what = role === "none" ? "" : count === 1 ? role : `${count} ${role === "involved" ? role : `${role}s`}`;
    return svg("g", { class: role },
      svg("title", {}, name),
      svg("rect", { x: x - WIDTH / 2, y, width: WIDTH, height: HEIGHT, rx: 6 }),
      svg("text", { x, y: y + 20, "font-weight": 600 }, name.length > LONGEST_NAME ? `${name.slice(0, name.lastIndexOf(",", LONGEST_NAME))}, …` : name),
      svg("text", { x, y: y + 38 }, what));
  });
  const head = svg("marker", { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 14, markerHeight: 14, refX: 10, refY: 7, orient: "auto" }, svg("path", { d: "M0,0L14,7L0,14z" }));
  const spoken = chart.arrows.map(([from, to]) => `${chart.nodes[from][0]} waiting for ${chart.nodes[to][0]}`).join("; ");
  return scrolling("Graph", svg("svg", { class: "graph", role: "img", "aria-label": spoken, width, height, style: `max-width: max(100%, ${0.7 * width}px); height: auto`, viewBox: `0 0 ${width} ${height}` }, head, arrows, boxes));
}
