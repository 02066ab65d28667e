// Brings the page to life from top to bottom, a part at a time, so that it answers while the rest is drawn.
import { mount } from "charts";
import { addCopyButton } from "copy";
import { preparePrinting } from "print";
import { showKey } from "roles";
import { mountTable } from "tables";

const waiting = [...document.querySelectorAll("figure, details.table")];

function next() {
  const part = waiting.shift();
  if (part) (part.matches("figure") ? mount : mountTable)(part);
  if (!waiting.length) document.body.dataset.ready ??= Math.round(performance.now());
}

function proceed() {
  if (waiting.length > 1) setTimeout(proceed);
  next();
}

showKey();
document.querySelectorAll(".command").forEach(addCopyButton);
preparePrinting(() => {
  while (waiting.length) next();
});
proceed();
