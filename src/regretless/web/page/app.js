// The web app's page: its tabs, and the app's state, which it asks for again and again while a task runs.

import { button, changes, data, element, redraw, remember } from "dom";
import { mistakes } from "forms";
import { Refusal, call, coalesced, draft, keepDraft } from "server";
import { setupTab } from "setup";
import { solutionsTab } from "solutions";
import { sittingTab } from "sitting";
import { taskPanel } from "task";
import { tournamentTab } from "tournament";

const POLL_MILLISECONDS = 200;
// Each makes `{root, update}`. `update` is called whenever the tab is in view and the state is new.
const POKER = { setup: ["Set up", setupTab], browse: ["Browse", solutionsTab], tournament: ["Tournament", tournamentTab], drill: ["Drill", sittingTab] };
const tabs = data.state.opponent ? { play: ["Play", sittingTab] } : POKER;

const made = {}, navigation = element("nav", { class: "row", "aria-label": "Pages" }), main = element("main", { tabindex: -1 });
const problem = mistakes(), spoken = element("div", { class: "unseen", "aria-live": "polite" });
const isNewStatus = changes();
let timer;
let isElsewhere = false; // the user has gone on with something else during the task, so its result waits

const app = {
  state: data.state,
  refresh: coalesced(async () => {
    app.state = await call("state");
    problem.show("");
    await draw();
  }),
  /** A call that starts a task. */
  async start(name, fields) {
    await call(name, fields);
    isElsewhere = false;
    await app.refresh();
    scrollTo(0, 0);
    task.focus();
  },
  async show(tab) {
    draft.tab = tab;
    await app.refresh();
  },
  rememberPlace() {
    const { solution, lines } = draft.tab === "browse" ? draft.browsing : {};
    remember({ tab: draft.tab, solution, steps: lines?.[solution] });
  },
  announce: (words) => redraw(spoken, words),
};
const task = taskPanel(app.refresh, () => ((isElsewhere = false), app.refresh()));
for (const part of [navigation, main]) {
  for (const kind of ["click", "input"]) part.addEventListener(kind, () => (isElsewhere ||= app.state.task?.status === "running"));
}

const hasNewResult = ({ number, result }) => number > draft.seenTask && Boolean(result.solution ?? result.tournament);

function goToResult({ number, result }) {
  draft.seenTask = number;
  draft.tab = result.solution ? "browse" : "tournament";
  if (result.solution) draft.browsing.solution = result.solution;
  if (result.steps) draft.browsing.lines[result.solution] = result.steps;
}

async function draw() {
  const { task: latest } = app.state, hadFocus = [main, task.root].some((part) => part.contains(document.activeElement));
  if (latest && hasNewResult(latest) && !isElsewhere) goToResult(latest);
  if (latest && isNewStatus([latest.number, latest.status])) app.announce(`${latest.title}: ${latest.status}.`);
  task.show(latest, latest && hasNewResult(latest));
  clearTimeout(timer);
  if (latest?.status === "running") timer = setTimeout(app.refresh, POLL_MILLISECONDS);
  keepDraft();

  const tab = (made[draft.tab] ??= tabs[draft.tab][1](app));
  if (main.firstChild !== tab.root) {
    const link = ([name, [label]]) => button(label, () => app.show(name), { key: name, "aria-current": name === draft.tab ? "page" : undefined });
    redraw(navigation, tabs === POKER && Object.entries(tabs).map(link));
    main.replaceChildren(tab.root);
  }
  await tab.update?.();
  app.rememberPlace();
  const isLost = document.activeElement === document.body || !document.activeElement.checkVisibility();
  if (hadFocus && isLost) (main.querySelector("[data-next]:enabled") ?? main).focus({ preventScroll: true });
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  problem.show(event.reason.message);
});
addEventListener("popstate", ({ state: { tab, solution, steps } }) => {
  if (solution) [draft.browsing.solution, draft.browsing.lines[solution]] = [solution, steps];
  app.show(tab);
});
addEventListener("focus", app.refresh); // another tab may have been at work

redraw(document.body, element("header", { class: "row apart" }, element("h1", {}, document.title), navigation), problem.root, task.root, main, spoken);
draw();
