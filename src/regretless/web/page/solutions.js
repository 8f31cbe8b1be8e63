// The tab in which solutions are browsed: the report's browser, with nodes that come from the app.

import { Browser } from "browser";
import { button, changes, digits, element, note, redraw, row } from "dom";
import { download, mistakes, more, select } from "forms";
import { chips } from "hands";
import { TOOLS } from "node_tools";
import { convergencePlot } from "plot";
import { call, draft, keepDraft } from "server";

const STOPS = { interrupt: "Stopped", seconds: "At the time limit", iterations: "At the limit" };
const floats = (text) => new Float32Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);

async function sourceOf(solution) {
  return {
    spot: await call("spot", { solution }),
    async node(steps) {
      const node = await call("node", { solution, steps });
      return { ...node, numbers: node.numbers?.map(floats) };
    },
    nextCards: (steps) => call("next-cards", { solution, steps }).catch((error) => error.message),
    advice: (steps) => (steps.length ? "Refine solves again from here." : "Solve further settles it, unless it is meant to be no equilibrium."),
  };
}

export function solutionsTab(app) {
  const { browsing } = draft, heading = element("div"), view = element("div");
  const isNewLine = changes(), isNewSelection = changes();
  let browser = null, shown = "";
  let tool = null, isFilledIn = false; // which form is open, and whether the user has touched it

  function drawTools() {
    const names = Object.keys(TOOLS).filter((name) => name !== "Solve further" || held().canGoOn);
    const choose = (name) => ((tool = tool === name ? null : name), drawTools());
    const toggle = (name) => button(name, () => choose(name), { key: name, "aria-expanded": name === tool });
    const open = tool && element("div", { class: "panel", oninput: () => (isFilledIn = true) }, TOOLS[tool](app, held().number, browser));
    isFilledIn = false;
    redraw(browser.tools, row(names.map(toggle)), open);
  }

  /** An open form follows the line, and the chosen hands too until it is filled in. */
  function onChange() {
    browsing.lines[held().number] = browser.steps;
    browsing.view = browser.view;
    keepDraft();
    app.rememberPlace();
    const hasMoved = isNewLine([shown, browser.steps]), hasChosen = isNewSelection(browser.selection);
    if (browser.node.player !== null && (hasMoved || (hasChosen && !isFilledIn))) drawTools();
  }

  const held = () => app.state.solutions.find(({ number }) => number === Number(browsing.solution)) ?? app.state.solutions.at(-1);

  function drawHeading(one, spot) {
    const solution = one.number, problem = mistakes();
    const names = app.state.solutions.map(({ number, title }) => [number, `${number}. ${title}`]);
    const isSure = () => one.file || confirm("This solution has not been saved. Remove it?");
    const remove = () => problem.attempt(async () => isSure() && (await call("remove", { solution }), app.refresh()));
    const merge = () => problem.attempt(() => app.start("merge", { solution }));
    const whole = `Exploitability ${digits(one.exploitability_pct)}% of the pot, after ${one.iterations.toLocaleString("en")} iterations.`;
    const evs = `EV ${chips(spot, one.ev[0])} out of position, ${chips(spot, one.ev[1])} in position.`;
    const actions = row(
      one.canMerge && button("Merge into the whole", merge),
      download("Download", "solution", { solution }),
      download("Report", "report", { solution }),
      button("Remove", remove),
    );
    const plot = convergencePlot(one.curve);
    redraw(
      heading,
      element("div", { class: "row apart" }, select(browsing, "solution", "Solution", names, update), actions),
      problem.root,
      element("p", { id: "whole" }, STOPS[one.stopped_by] && element("b", {}, `${STOPS[one.stopped_by]}. `), `${whole} ${evs}`, one.file && ` Saved as ${one.file}.`),
      one.notes.map((sentence) => note(sentence)),
      plot && more("How it converged", plot),
    );
  }

  const subject = () => JSON.stringify([held(), app.state.solutions.length]);

  async function update() {
    const one = held(), wanted = subject();
    const line = browsing.lines[one?.number] ?? [];
    if (wanted === shown) return one && `${line}` !== `${browser.steps}` && browser.go(line); // as after Back
    if (!one) {
      shown = wanted;
      redraw(heading);
      return redraw(view, element("p", {}, "Nothing is solved yet. Set up a spot, and solve it."));
    }
    const next = new Browser(await sourceOf(one.number), () => next === browser && onChange(), element("div", { id: "tools" }));
    next.view = browsing.view;
    await next.go(line).catch(() => next.go([]));
    if (wanted !== subject() || wanted === shown) return; // another call has overtaken this one
    [shown, browser, tool, browsing.solution] = [wanted, next, null, one.number];
    drawHeading(one, next.source.spot);
    redraw(view, next.root);
    onChange();
  }

  return { root: element("div", {}, heading, view), update };
}
