// Builds elements. Names come from traces, so text is always appended as text and never parsed as HTML.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, click) => html("button", { type: "button", click }, text);

export function select(label, options, choose) {
  const list = html("select", { change: () => choose(list.selectedIndex) }, options.map((text) => html("option", {}, text)));
  return html("label", {}, label, list);
}

// What scrolls sideways must be reachable by keyboard.
export const scrolling = (label, child) => html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, child);

export const dataOf = (parent) => JSON.parse(parent.querySelector(":scope > script").textContent);
