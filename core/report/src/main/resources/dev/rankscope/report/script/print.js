// Paper cannot be unfolded or scrolled, and is white.
import { repaint } from "charts";

const PAPER_PIXELS = 700;

export function preparePrinting(finish) {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    finish();
    unfolded = [...document.querySelectorAll("details:not([open], .table, .optional)")];
    for (const details of unfolded) details.open = true;
    document.documentElement.classList.add("printing");
    repaint(PAPER_PIXELS);
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
    document.documentElement.classList.remove("printing");
    repaint();
  });
}
