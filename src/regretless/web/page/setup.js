// The tab in which a postflop spot is set up, sized and solved.

import { cardName, deck } from "cards";
import { changes, element, note, oneOf, redraw, row } from "dom";
import { checkbox, field, fields, form, mistakes, more, submit } from "forms";
import { rangePainter } from "painter";
import { ask, call, coalesced, draft, keepDraft } from "server";

const BRUSHES = [100, 75, 50, 25];
const USUAL = [
  ["pot", "Pot"],
  ["stack", "Stack behind"],
  ["bets", "Bets", "33%, 75%; ip river: 75%, a"],
  ["raises", "Raises", "3x, a; 2nd: 2.2x"],
];
const RARER = [
  ["leads", "Leads", "Into the last aggressor. As the bets, if empty"],
  ["max_raises", "Most raises", "On each street"],
  ["add_all_in", "Add all in", "When the stack is at most so many pots"],
  ["force_all_in", "Force all in", "When a call would leave at most so many pots"],
  ["rake", "Rake", "Such as 5%"],
  ["rake_cap", "Rake cap", "In chips"],
  ["chip", "Smallest chip", "Such as 0.01"],
  ["merge", "Merge sizes", "Drop one this near a larger one, as in 12%"],
  ["sizing", "Sizing", "Work sizes out as pio or texassolver does"],
  ["after", "Start after", "check, bet 66"],
  ["add_lines", "Add lines", "One on each line: check, bet 40", 2],
  ["remove_lines", "Remove lines", "One on each line", 2],
];

export const limitFields = (values, placeholder) => [
  field(values, "target_pct", "Target error", { hint: "In % of the pot", placeholder }),
  field(values, "seconds", "Time limit", { hint: "In seconds, if any" }),
];

function boardPicker(spot, onChange) {
  const text = field(spot, "board", "Board", { hint: "Three to five cards" }), input = text.querySelector("input"), cards = element("div");
  let board = [];
  const draw = () => redraw(cards, deck("The board's cards", toggle, (number) => ({ "aria-pressed": board.includes(number) })));
  function toggle(number) {
    board = board.includes(number) ? board.filter((one) => one !== number) : [...board.slice(0, 4), number];
    input.value = spot.board = board.map(cardName).join("");
    draw();
    onChange();
  }
  // A board that is half typed shows no cards, and the size's panel says what is wrong with it.
  const read = coalesced(async () => {
    board = await call("board", { text: spot.board }).catch(() => []);
    draw();
  });
  input.addEventListener("input", read);
  draw();
  read();
  return [fields(text), cards];
}

function sizePanel(spot) {
  const facts = element("div"), tree = element("pre"), problem = mistakes();
  const root = element("section", { id: "size", class: "panel" }, element("h2", {}, "Size"), problem.root, facts, more("The betting tree", tree));
  const isNew = changes();
  const measure = coalesced(async () => {
    if (!isNew(spot)) return;
    root.ariaBusy = true;
    let answer = null;
    await problem.attempt(async () => (answer = await ask("size", spot)));
    const { rows = [], notes = [], tree: lines = [], isWhole = true } = answer?.result ?? {};
    const list = element("dl", {}, rows.map(([name, words]) => [element("dt", {}, name), element("dd", {}, words)]));
    redraw(facts, list, [...notes, ...(answer?.warnings ?? [])].map((sentence) => element("p", { class: "warning" }, sentence)));
    redraw(tree, lines.join("\n"), !isWhole && "\n\nThat is only the top of the tree.");
    root.ariaBusy = false;
  });
  let timer;
  return { root, update: () => (clearTimeout(timer), (timer = setTimeout(measure, 300))) };
}

export function setupTab(app) {
  const { spot } = draft, size = sizePanel(spot), brush = { weight: 100 }, brushes = element("div");
  const onChange = () => (keepDraft(), size.update());
  const listed = (options) => fields(options.map(([name, label, hint, lines]) => field(spot, name, label, { hint, lines })));
  function drawBrushes() {
    const choose = (at) => ((brush.weight = BRUSHES[at]), drawBrushes());
    redraw(brushes, oneOf("Brush", BRUSHES.map((weight) => `${weight}%`), BRUSHES.indexOf(brush.weight), choose));
  }
  drawBrushes();
  const painters = [["oop", "Out of position"], ["ip", "In position"]].map(([name, title]) => rangePainter(spot, name, title, brush, onChange));
  const { locks } = app.state.form;
  const options = element(
    "div",
    {},
    boardPicker(spot, onChange),
    listed(USUAL),
    more("More options", listed(RARER)),
    locks > 0 && checkbox(spot, "keep_locks", `Keep the locks that the spot came with (${locks})`),
  );
  const root = form(
    "Postflop spot",
    () => app.start("solve", spot),
    element("div", { class: "columns" }, painters),
    row("Paint with", brushes, note("Drag, or use the arrows and Space. Shift with an arrow paints as it goes. Painting a hand again rubs it out.")),
    element("div", { class: "columns" }, options, element("div", {}, size.root, fields(limitFields(spot)), row(submit("Solve")))),
  );
  root.addEventListener("input", onChange);
  size.update();
  return { root };
}
