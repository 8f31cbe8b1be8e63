// The work that is under way, above every tab, and whatever it had to say once it is over.

import { withCards } from "cards";
import { button, element, note, redraw } from "dom";
import { convergencePlot } from "plot";
import { call } from "server";

/** The Stop button is never redrawn, or a click on it could be lost between two drawings. */
export function taskPanel(refresh) {
  const title = element("h2"), bar = element("progress", { "aria-label": "Progress" }), words = note(), plot = element("div");
  const stop = button("Stop", () => call("stop").then(refresh));
  const heading = element("div", { class: "row apart" }, title, stop);
  const running = element("div", { class: "panel columns" }, element("div", {}, heading, bar, words), plot);
  const said = element("div", { role: "alert" });
  let saying = "", dismissed = 0;

  function show(task) {
    running.hidden = task?.status !== "running";
    if (!task) return;
    redraw(title, withCards(task.title));
    redraw(words, task.isStopping ? "Stopping after this iteration. What has been solved is kept." : task.words || "Setting up.");
    redraw(plot, convergencePlot(task.curve));
    if (task.share) bar.value = task.share;
    else bar.removeAttribute("value");

    const ending = { failed: task.error, stopped: "It was stopped before there was anything to show." }[task.status];
    const sentences = task.number === dismissed ? [] : [...task.warnings, ...(ending ? [ending] : [])];
    if (saying === (saying = sentences.join())) return;
    const dismiss = button("Dismiss", () => ((dismissed = task.number), show(task)));
    redraw(said, saying && element("div", { class: "warning" }, sentences.map((sentence) => element("p", {}, sentence)), dismiss));
  }
  return { root: element("section", { id: "task" }, running, said), show, focus: () => running.hidden || stop.focus() };
}
