// The parts that the charts share: axes, tooltips and the key to a colour scale.
import { RAMP, themed } from "colours";
import { html } from "dom";
import { format } from "format";
import { ROLES, roleOf, standsOut } from "roles";

export const tooltip = (lines, trigger = "item") => ({
  trigger,
  confine: true,
  transitionDuration: 0,
  backgroundColor: themed("paper"),
  textStyle: { color: themed("ink") },
  formatter: (point) => html("div", { class: "tooltip", style: "white-space: pre-line; max-width: 80vw" }, lines(point).filter(Boolean).join("\n")),
});

export const titled = (name, scale) => (name && scale.name ? `${name} (${scale.name})` : name || scale.name);

const axis = (name, nameGap, more) => ({
  name,
  nameGap,
  nameLocation: "middle",
  nameTextStyle: { color: themed("muted") },
  splitLine: { lineStyle: { color: themed("rule") } },
  axisLine: { onZero: false, lineStyle: { color: themed("muted") } },
  ...more,
  axisLabel: { color: themed("muted"), hideOverlap: true, ...more.axisLabel },
});

export const xAxis = (name, more = {}) => axis(name, 28, more);

// The name stands above the axis, so that labels of any width fit beside it.
export const yAxis = (name, more = {}) => ({
  ...axis(name, 12, more),
  nameLocation: more.inverse ? "start" : "end",
  nameTextStyle: { color: themed("muted"), align: "left" },
});

/** The ends of a zoomed axis are arbitrary numbers, so they get no label. */
export const spanning = (min, max) => ({ type: "value", min, max, splitLine: { show: false }, axisLabel: { showMinLabel: false, showMaxLabel: false } });

/** An axis of ranks that labels about `room` of them, and every one that stands out. `label` adds a role to a number. */
export function ofRanks(ranks, room, label) {
  const every = Math.max(1, Math.ceil(ranks.length / room));
  const marked = ranks.map((rank) => standsOut(roleOf(rank)));
  const nearMarked = (at) => marked.slice(Math.max(0, at - every + 1), at + every).includes(true);
  return {
    type: "category",
    data: ranks,
    axisTick: { show: false },
    axisLabel: {
      hideOverlap: every > 1,
      interval: (at) => marked[at] || (at % every === 0 && !nearMarked(at)),
      formatter: (rank) => (roleOf(+rank) ? label(rank, roleOf(+rank)).replace(/.+/g, `{${roleOf(+rank)}|$&}`) : rank),
      rich: Object.fromEntries(ROLES.map((role) => [role, { color: themed(role), align: "center", lineHeight: 14, fontWeight: standsOut(role) ? "bold" : "normal" }])),
    },
  };
}

export const rampKey = (unit, top, what = "") =>
  html("div", { class: "legend" }, "0", html("span", { class: "swatch ramp", style: `background: linear-gradient(to right, ${RAMP})` }), `${format(unit, top)} ${what}`);
