// The tab in which a game or a drill is played, and in which the bot is asked why.

import { withCards } from "cards";
import { button, changes, element, note, percent, redraw, row, table } from "dom";
import { download, field, form, mistakes, more, select } from "forms";
import { convergencePlot } from "plot";
import { call } from "server";

const PEEK = "The game is not over, and the answer shows what the bot can see.";

function answer({ situation, actions, beliefs, areOfYourView, notes }) {
  const columns = [
    ["Move", ({ name, isPlayed }) => (isPlayed ? `${name} (played)` : name)],
    ["How often", ({ share }) => percent(share)],
    ["Worth", ({ worth }) => worth],
  ].filter(([, cell]) => actions.some(cell));
  const line = (action) => ({ class: action.isPlayed ? "total" : "", cells: columns.map(([, cell]) => cell(action)) });
  const believed = areOfYourView ? ["What the bot believed was on your screen.", "Your screen"] : ["What it believed about what it could not see.", "State"];
  return [
    element("h2", {}, "The bot's own screen"),
    element("pre", { class: "situation" }, situation),
    table("worths", "A move's worth is what the bot expects to win after it.", columns.map(([heading]) => heading), actions.map(line)),
    beliefs && table("beliefs", believed[0], [believed[1], "Belief"], beliefs.map(([words, odds]) => [element("pre", {}, words), percent(odds)])),
    notes.map((sentence) => note(sentence)),
  ];
}

function questions({ botsMoves, menu, stamp }) {
  const root = element("section", { id: "why" }), reply = element("div", { "aria-live": "polite" }), problem = mistakes();
  let asked = null;
  async function ask(move) {
    asked = move;
    redraw(reply, note("Working it out. In a large game that takes some seconds."));
    draw();
    let found = null;
    await problem.attempt(async () => (found = await call("why", { stamp, move })));
    if (asked === move) redraw(reply, found && answer(found));
  }
  function draw() {
    const one = ([who, name], at) => button(`${at + 1}. ${who}${name && `: ${name}`}`, () => ask(at), { key: `why ${at}`, "aria-pressed": at === asked });
    const moves = botsMoves.length ? [note(menu.length ? PEEK : "Choose one of its moves."), row(botsMoves.map(one))] : note("It has not moved yet.");
    redraw(root, element("h2", {}, "Ask the bot why"), moves, problem.root, reply);
  }
  draw();
  return root;
}

function aboutTheBot(app) {
  const { facts, isGiven, hasRun, curve } = app.state.opponent, values = { seconds: "10" }, problem = mistakes();
  const further = row(field(values, "seconds", "Seconds"), element("button", {}, hasRun ? "Train further" : "Train"), hasRun && download("Download the run", "bot"));
  const search = row(button("Play a search instead", () => problem.attempt(() => app.start("search"))), note("It needs no training, so it suits a game that is too large for a table."));
  const choices = more("Another bot", convergencePlot(curve), form("Training", () => app.start("train", values), further), search, problem.root);
  choices.open = !facts.length;
  return [facts.map((sentence) => note(sentence)), !isGiven && choices];
}

export function sittingTab(app) {
  const game = element("div"), about = element("div"), problem = mistakes();
  const areNewFacts = changes();
  let shown = 0; // the stamp of the state that is drawn

  function step(name, fields) {
    game.ariaBusy = true;
    problem.attempt(async () => draw((app.state.sitting = await call(name, { ...fields, stamp: shown })))).finally(() => (game.ariaBusy = false));
  }

  function draw(state) {
    const { title, heading, introduction, log, situation, menu, isDrill, score, summary } = state;
    const words = isDrill ? withCards : (text) => text, seating = { seat: state.seat };
    const entry = ([kind, text]) => element("li", { class: text.includes("\n") ? `${kind} drawn` : kind }, kind === "own" && "You chose ", kind === "advice" ? text : words(text));
    const moves = menu.map((name, entry) => button(name, () => step("move", { entry }), { class: "move", "data-next": true }));
    const again = () => step("new-game", { seat: seating.seat ?? "" });
    const seats = [["", "Each in turn"], ...Array.from({ length: state.players }, (_, at) => [at, `Seat ${at}`])];
    const next = row(
      button(isDrill ? "Next hand" : "New game", again, menu.length ? {} : { class: "primary", "data-next": true }),
      !isDrill && select(seating, "seat", "My next seat", seats),
    );
    const lines = element("ol", { id: "log", tabindex: 0, "aria-label": "The game so far" }, log.map(entry));
    const play = [
      element("h2", {}, heading),
      introduction && more("How to play", element("p", { class: "lines" }, introduction)),
      log.length > 0 && lines,
      situation && element("pre", { id: "situation", class: "situation" }, words(situation)),
      element("div", { id: "moves", class: "row", role: "group", "aria-label": "Your moves" }, moves),
      next,
    ];
    const scores = [element("h2", {}, words(title)), element("p", { id: "score" }, score ?? "No decision has been scored yet."), summary && element("pre", {}, summary)];
    shown = state.stamp;
    redraw(game, element("div", { class: "columns" }, element("section", {}, play), isDrill ? element("section", {}, scores) : questions(state)));
    lines.scrollTop = lines.scrollHeight;
    app.announce([log.at(-1)?.[1], situation].join(" "));
  }

  function update() {
    const { sitting: state, opponent } = app.state;
    if (state && state.stamp > shown) draw(state);
    if (!state) redraw(game, element("p", {}, opponent ? "There is no bot to play yet." : "Start a drill from a solution, or from a tournament's chart."));
    if (opponent && areNewFacts([opponent.facts, opponent.hasRun])) redraw(about, aboutTheBot(app));
  }

  return { root: element("div", {}, about, problem.root, game), update };
}
