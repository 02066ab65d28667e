// Tables that sort, filter and search. Their rows arrive with those that matter first.
import { addCopyButton } from "copy";
import { dataOf, html, scrolling, select } from "dom";
import { format } from "format";
import { ROLES, roleOf } from "roles";

const PAGE_ROWS = 16;
const MOST_CHOICES = 16;
const LONG_TEXT = 50;

const roleIn = (cell) => (cell == null ? "" : roleOf(...String(cell).split(/\D+/).map(Number)));

function display(unit, cell) {
  if (unit === "COMMAND") return addCopyButton(html("div", { class: "command" }, html("code", {}, cell)));
  const role = unit === "RANK" ? roleIn(cell) : "";
  return html("span", cell?.length > LONG_TEXT ? { title: cell } : { class: role }, role ? `${cell} ${role}` : format(unit, cell));
}

function column(unit, cells) {
  const numeric = cells.some((cell) => typeof cell === "number");
  const long = cells.some((cell) => cell?.length > LONG_TEXT);
  return {
    type: numeric ? "num" : "string",
    className: `${numeric && unit !== "RANK" ? "" : "text"} ${long ? "long" : ""}`.trim(),
    orderSequence: numeric && unit !== "RANK" ? ["desc", "asc", ""] : ["asc", "desc", ""],
    defaultContent: "",
    render(cell, purpose) {
      if (purpose === "display") return display(unit, cell);
      // DataTables decodes what it searches as HTML.
      if (purpose === "filter") return DataTable.util.escapeHtml(`${format(unit, cell)} ${unit === "RANK" ? roleIn(cell) : ""}`);
      return cell ?? (numeric ? -Infinity : "");
    },
  };
}

// A rank, a host or a job id finds just its own rows. Any other text is sought within the cells.
function search(table, units, rows) {
  const input = ({ target }) => {
    const text = target.value.trim();
    const isNamed = (row) => row.some((cell, at) => (units[at] === "RANK" || typeof cell === "string") && String(cell) === text);
    const named = text !== "" && rows.some(isNamed);
    table.search.fixed("name", named ? (_, row) => isNamed(row) : null).search(named ? "" : text).draw();
  };
  return html("label", {}, "Search", html("input", { type: "search", input }));
}

function filters(table, units, rows, labels) {
  const filter = (label, choices, valueOf) => select(label, ["all", ...choices], (at) => {
    table.search.fixed(label, at ? (_, row) => valueOf(row) === choices[at - 1] : null).draw();
  });
  return units.flatMap((unit, at) => {
    if (unit === "RANK" && ROLES.length) return filter(labels[at], ROLES, (row) => roleIn(row[at]));
    const choices = ["NONE", "STEP", "RANK"].includes(unit) ? [...new Set(rows.map((row) => row[at]))] : [];
    const few = choices.length > 1 && choices.length <= Math.min(MOST_CHOICES, rows.length / 2);
    const named = unit !== "NONE" || choices.every((choice) => typeof choice === "string");
    return few && named ? filter(labels[at], choices.map(String).sort((a, b) => a - b), (row) => String(row[at])) : [];
  });
}

function fill(details) {
  const element = details.querySelector(":scope > table");
  if (!element || !details.open) return;
  const { units, batches } = dataOf(details);
  const rows = batches.flat();
  const labels = [...element.querySelectorAll("th")].map((heading) => heading.textContent);
  const rank = units.indexOf("RANK");
  const title = details.querySelector("summary").textContent;
  const controls = html("div", { class: "controls" });
  const table = new DataTable(element, {
    data: rows,
    columns: units.map((unit, at) => column(unit, rows.map((row) => row[at]))),
    order: [],
    ordering: rows.length > 1,
    autoWidth: false,
    pageLength: PAGE_ROWS,
    layout: {
      topStart: controls,
      topEnd: null,
      bottomStart: rows.length > PAGE_ROWS ? "info" : null,
      bottomEnd: rows.length > PAGE_ROWS ? { paging: { buttons: 5, firstLast: false } } : null,
    },
    language: { entries: { _: "rows", 1: "row" }, zeroRecords: "No row matches." },
    createdRow: (tr, row) => roleIn(row[rank]) && tr.classList.add(`${roleIn(row[rank])}-row`),
  });
  if (rows.length > 4) controls.append(search(table, units, rows), ...filters(table, units, rows, labels));
  details.querySelector(".dt-paging nav")?.setAttribute("aria-label", `Pages of ${title}`);
  const cell = element.parentNode;
  cell.append(scrolling(title, element));
}

/** A table is built when it is first opened. */
export function mountTable(details) {
  fill(details);
  details.addEventListener("toggle", () => fill(details));
}
