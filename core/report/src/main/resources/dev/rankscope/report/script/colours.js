// A name keeps its colour all over the page, and no two names share one. The roles' colours are in the style sheet.
const PALETTE = ["#2f6fb3", "#d4b72c", "#2f8a5b", "#9cc0e2", "#8a6a4a", "#19a3ad", "#93bf4a", "#27457a", "#7ad0b4", "#6f7020", "#c9b394", "#175e60", "#ece08a", "#4f8fe8", "#1d5030", "#bfe3a5", "#57452f", "#62dbe8", "#3d4652", "#a08a12"];
const GREY = "#8d96a3";
// These names have the same colour on every page, as far as it is still free.
const USUAL = new Map(Object.entries({ compute: 0, "own time": 0, idle: 1, "waiting for the host": 1, transfer: 2, wait: 3, "exposed communication": 3 }));
const unused = new Set(PALETTE);
const assigned = new Map([["others", GREY]]);

export function colourOf(name) {
  if (!assigned.has(name) && unused.size) {
    const colour = [PALETTE[USUAL.get(name)], ...unused].find((candidate) => unused.has(candidate));
    unused.delete(colour);
    assigned.set(name, colour);
  }
  return assigned.get(name) ?? GREY;
}

export const hasOwnColour = (name) => colourOf(name) !== GREY;

export const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** Returns black or white, whichever is easier to read on a colour. */
export function inkOn(hex) {
  const [red, green, blue] = channels(hex).map((channel) => (channel / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
}

export const RAMP = ["#e9eff2", "#0d4558"];

/** Returns the colour for a share of the full scale. */
export function shade(share) {
  const [pale, dark] = RAMP.map(channels);
  const part = Math.min(1, Math.max(0, share));
  return `#${pale.map((from, i) => Math.round(from + (dark[i] - from) * part).toString(16).padStart(2, "0")).join("")}`;
}
