// The work that is under way, above every tab, and whatever it had to say once it is over.

import { withCards } from "cards";
import { button, changes, element, note, redraw, row } from "dom";
import { convergencePlot } from "plot";
import { call } from "server";

/** The Stop button is never redrawn, or a click on it could be lost between two drawings. */
export function taskPanel(refresh, showResult) {
  const title = element("h2"), bar = element("progress", { "aria-label": "Progress" }), words = note(), plot = element("div");
  const stop = button("Stop", () => call("stop").then(refresh));
  const heading = element("div", { class: "row apart" }, title, stop);
  const running = element("div", { class: "panel columns" }, element("div", {}, heading, bar, words), plot);
  const said = element("div", { role: "alert" });
  const isNew = changes();
  let dismissed = 0;

  /** With `isWaiting`, it offers a result that the page has not gone to. */
  function show(task, isWaiting) {
    running.hidden = task?.status !== "running";
    if (!task) return;
    redraw(title, withCards(task.title));
    redraw(words, task.isStopping ? "Stopping after this iteration. What has been solved is kept." : task.words || "Setting up.");
    redraw(plot, convergencePlot(task.curve));
    if (task.share) bar.value = task.share;
    else bar.removeAttribute("value");

    const ending = { failed: task.error, stopped: "It was stopped before there was anything to show." }[task.status];
    const sentences = task.number === dismissed ? [] : [...task.warnings, ...(ending ? [ending] : [])];
    if (!isNew([sentences, isWaiting])) return;
    const dismiss = button("Dismiss", () => ((dismissed = task.number), show(task, isWaiting)));
    const offer = isWaiting && element("div", { class: "panel" }, row(element("span", {}, withCards(`${task.title} is done.`)), button("Show it", showResult)));
    redraw(said, offer, sentences.length > 0 && element("div", { class: "warning" }, sentences.map((sentence) => element("p", {}, sentence)), dismiss));
  }
  return { root: element("section", { id: "task" }, running, said), show, focus: () => running.hidden || stop.focus() };
}
