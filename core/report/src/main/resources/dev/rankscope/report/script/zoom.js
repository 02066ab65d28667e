// Controls for the visible part of a chart. The wheel is left to the page.
import { button, html, select } from "dom";

const rounded = (value) => +value.toPrecision(6);

export class Zoom {
  /** `whole` has the full range, and perhaps windows to pick from, a first one, and a way to find a block. */
  constructor(whole, drawing) {
    this.whole = whole;
    this.drawing = drawing;
    this.fields = [0, 1].map(() => html("input", { type: "number", step: "any", change: () => this.typed() }));
    this.reset = button("Reset zoom", () => this.show(whole));
    this.picker = whole.windows?.length > 1 && select("Show", ["all", ...whole.windows.map(({ name }) => name)], (at) => this.show(whole.windows[at - 1] ?? whole));
    this.controls = html("div", { class: "controls" },
      this.picker || "",
      button("Zoom in", () => this.move(0.25, -0.25)),
      button("Zoom out", () => this.move(-0.5, 0.5)),
      button("Pan left", () => this.move(-0.5, -0.5)),
      button("Pan right", () => this.move(0.5, 0.5)),
      this.reset,
      html("label", {}, "From", this.fields[0]),
      html("label", {}, "to", this.fields[1], ` ${whole.unit}`),
      whole.find ? this.search() : "");
    this.note(whole.first ?? whole);
    drawing.on("datazoom", ({ start, end }) => {
      const at = (percent) => whole.from + (percent / 100) * (whole.to - whole.from);
      if (start !== undefined) this.note({ from: at(start), to: at(end) });
    });
  }

  option(show) {
    return [{
      type: "slider", show, filterMode: "weakFilter", startValue: this.shown.from, endValue: this.shown.to,
      height: 18, bottom: 8, realtime: false, showDataShadow: false, showDetail: false, brushSelect: false,
    }];
  }

  search() {
    const status = html("span", { class: "status", role: "status" });
    const change = ({ target }) => {
      const name = target.value.trim();
      const found = this.whole.find(name);
      status.textContent = found || !name ? "" : "That job is not drawn here. Try the table of jobs.";
      this.show(found ?? this.shown);
    };
    return [html("label", {}, "Find job", html("input", { type: "search", size: 10, change })), status];
  }

  typed() {
    const [from, to] = this.fields.map((field) => field.valueAsNumber);
    this.show(from < to ? { from, to } : this.shown);
  }

  // Moves each end by a share of the visible length, and keeps that length at the edges.
  move(left, right) {
    const { from, to } = this.shown;
    const length = (to - from) * (1 + right - left);
    const start = Math.max(this.whole.from, Math.min(from + left * (to - from), this.whole.to - length));
    this.show({ from: start, to: start + length });
  }

  show(wanted) {
    const [from, to] = [Math.max(wanted.from, this.whole.from), Math.min(wanted.to, this.whole.to)];
    this.note(from < to ? { from, to, name: wanted.name } : this.shown);
    this.drawing.dispatchAction({ type: "dataZoom", startValue: this.shown.from, endValue: this.shown.to });
  }

  note(shown) {
    this.shown = shown;
    this.fields[0].value = rounded(shown.from);
    this.fields[1].value = rounded(shown.to);
    this.reset.disabled = shown.from <= this.whole.from && shown.to >= this.whole.to;
    if (this.picker) this.picker.control.value = shown.name ?? (this.reset.disabled ? "all" : "");
  }
}
