// Every rank as a cell, in a tile for its host or its pipeline stage.
import { rampKey } from "axes";
import { inkOn, shade } from "colours";
import { html, select } from "dom";
import { format, largest } from "format";
import { named, roleOf, standsOut } from "roles";

// Beyond this many ranks the cells are dots, and only those that stand out are shown with their numbers too.
const NUMBERED = 256;
const NUMBERED_TILES = 12;

export function ranks(chart) {
  const places = chart.places.map(([rank, host, stage, value]) => ({
    rank, value, role: roleOf(rank), host: chart.hosts[host] ?? "", stage: stage < 0 ? "" : `stage ${stage}`,
  }));
  const top = Math.max(chart.fullScale, largest(places.map(({ value }) => value)));

  function cell({ rank, value, role, host, stage }, numbered) {
    const colour = shade(value / top);
    const title = [named(rank), host, stage, value == null ? "no peer" : `${format(chart.unit, value)} ${chart.y}`].filter(Boolean).join("\n");
    return html("i", { class: standsOut(role) ? role : "", title, style: `background: ${colour}; color: ${inkOn(colour)}` }, numbered ? [rank] : []);
  }

  const marked = (members) => members.filter(({ role }) => standsOut(role));
  const tile = (name, members, numbered, titled = numbered) =>
    html("div", { class: "tile" }, titled ? name : "", html("div", {}, members.map((place) => cell(place, numbered))));

  function tiles(key) {
    const groups = new Map();
    for (const place of places) groups.get(place[key])?.push(place) ?? groups.set(place[key], [place]);
    const all = [...groups];
    if (places.length <= NUMBERED) return [html("div", { class: "tiles" }, all.map(([name, members]) => tile(name, members, true)))];
    const foremost = all.filter(([, members]) => marked(members).length).slice(0, NUMBERED_TILES);
    return [
      html("div", { class: "tiles" }, foremost.map(([name, members]) => tile(name, members.length > 16 ? marked(members).slice(0, 16) : members, true))),
      html("div", { class: "tiles dense", role: "img", "aria-label": `All ${places.length} ranks` }, all.map(([name, members]) => tile(name, members, false, all.length <= 64))),
    ];
  }

  const keys = ["host", "stage"].filter((key) => places.some((place) => place[key]));
  const map = html("div", {}, tiles(keys[0] ?? "host"));
  const chooser = keys.length > 1 ? html("div", { class: "controls" }, select("Group by", keys, (at) => map.replaceChildren(...tiles(keys[at])))) : "";
  return html("div", {}, chooser, rampKey(chart.unit, top, chart.y), map);
}
