// Puts a chart into its figure, and draws it again when the width or the colours change.
import { bars } from "bars";
import { blocks } from "blocks";
import { boxes } from "boxes";
import { dataOf, html } from "dom";
import { graph } from "graph";
import { heat } from "heat";
import { lines } from "lines";
import { ranks } from "ranks";
import { Zoom } from "zoom";

const ON_CANVAS = { bars, blocks, boxes, heat, lines };
const AS_ELEMENTS = { graph, ranks };
const painters = [];
const isPrinting = () => document.documentElement.classList.contains("printing");

// The legend is made of buttons, which a keyboard reaches and which wrap on a phone.
function legend(entries, hidden, paint) {
  return entries.map(({ name, colour }) => {
    const click = ({ currentTarget }) => {
      currentTarget.setAttribute("aria-pressed", hidden.delete(name) || !hidden.add(name));
      paint();
    };
    return html("button", { type: "button", "aria-pressed": !hidden.has(name), click }, html("span", { class: "swatch", style: `background: ${colour}` }), name);
  });
}

export function mount(figure) {
  const chart = dataOf(figure);
  if (chart.type in AS_ELEMENTS) {
    figure.append(AS_ELEMENTS[chart.type](chart));
    return;
  }
  const view = ON_CANVAS[chart.type](chart);
  const area = html("div", { class: "drawing", role: "img", "aria-label": figure.querySelector("h3").textContent, style: `height: ${view.height}px` });
  const key = view.key ?? html("div", { class: "legend" });
  figure.append(key, area);
  const drawing = echarts.init(area);
  const zoom = view.zoom && new Zoom(view.zoom, drawing);
  if (zoom) key.before(zoom.controls);
  const hidden = new Set();
  const draw = () => drawing.setOption({
    animation: false,
    grid: { left: 8, right: 16, top: 30, bottom: zoom ? 54 : 34, containLabel: true },
    legend: { show: false, selected: Object.fromEntries([...hidden].map((name) => [name, false])) },
    dataZoom: zoom?.option(!isPrinting()) ?? [],
    ...view.option(drawing.getWidth()),
  }, true);
  const paint = () => {
    if (view.legend?.length > 1) key.replaceChildren(...legend(view.legend, hidden, draw));
    draw();
  };
  paint();
  painters.push((width = area.clientWidth, force = false) => {
    if (!force && width === drawing.getWidth()) return;
    drawing.resize({ width });
    paint();
  });
}

/** Without a width, each chart takes that of its figure. */
export const repaint = (width) => painters.forEach((paint) => paint(width, true));

addEventListener("resize", () => isPrinting() || painters.forEach((paint) => paint()));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => repaint());
