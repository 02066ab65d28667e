// What the findings say of each rank. Nothing else on the page may single one out.
import { html } from "dom";

const MEANINGS = {
  culprit: "A rank that is slow itself. It is red in every chart and table.",
  involved: "A rank that a finding names without calling it faulty. It is orange.",
  victim: "A rank that is late or waits only because of another. It is purple.",
};

const listed = JSON.parse(document.getElementById("roles").textContent);
const ranks = new Map(Object.keys(MEANINGS).map((role) => [role, new Set(listed[role.toUpperCase()])]));

/** The roles that some rank has, the foremost first. */
export const ROLES = [...ranks.keys()].filter((role) => ranks.get(role).size);

/** Returns the foremost role among some ranks, or nothing. */
export const roleOf = (...some) => ROLES.find((role) => some.some((rank) => ranks.get(role).has(rank))) ?? "";

export const standsOut = (role) => role === "culprit" || role === "involved";

export const named = (rank) => `rank ${rank}${roleOf(rank) && ` (${roleOf(rank)})`}`;

export function showKey() {
  document.getElementById("key").append(...ROLES.map((role) => html("div", {}, html("dt", { class: role }, role), html("dd", {}, MEANINGS[role]))));
}
