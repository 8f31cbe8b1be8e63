// Clicking through a solution, in the report and in the web app alike. Its `source` has:
//   spot               as from spot_data in page_data.py
//   node(steps)        a promise of the node after those actions and cards, as from node_data, with `numbers` decoded
//   nextCards(steps)   a promise of the report for next_cards.js, or of a sentence on why there is none
//   advice(steps)      what to do about play that is not settled

import { styled } from "actions";
import { CLASSES, card, cardName, cardNumber, deck, isCard } from "cards";
import { button, digits, element, note, oneOf, percent, redraw } from "dom";
import { PLAYERS, amount, combined, handsAt } from "hands";
import { nextCardReport } from "next_cards";
import { VIEWS, categoryTable, detailsTable, isIn, rangeGrid } from "range_views";

const ENDINGS = { fold: "The hand ends with a fold.", showdown: "The hand goes to a showdown." };

export class Browser {
  root = element("div", { class: "browser" });
  steps = [];
  node = null;
  view = 0;
  player = null; // whose range is shown, where it is not the one to act
  group = null; // the class of hands that is chosen
  category = null;
  #ranges = element("div", { class: "columns", id: "ranges" });
  #clicks = 0;

  /** `onChange` is called after each drawing. `tools` is an element to show at each decision. */
  constructor(source, onChange = () => {}, tools = null) {
    Object.assign(this, { source, onChange, tools });
  }

  /** The hands that are chosen, as a lock or a drill names them. */
  get selection() {
    return this.category ?? CLASSES[this.group] ?? "";
  }

  /** Of several clicks that wait for their nodes, the last counts. */
  async go(steps) {
    const click = ++this.#clicks;
    this.root.ariaBusy = true;
    try {
      const node = await this.source.node(steps);
      if (click !== this.#clicks) return;
      Object.assign(this, { steps, node, player: null, category: null });
      this.#draw();
    } finally {
      if (click === this.#clicks) this.root.ariaBusy = false;
    }
  }

  get #out() {
    return [...this.source.spot.board, ...this.steps.filter(isCard).map(cardNumber)];
  }

  #draw() {
    const { node } = this, isDecision = node.player !== null;
    const state = isDecision ? `${PLAYERS[node.player]} to act.` : (ENDINGS[node.ending] ?? node.absence ?? "Choose the next card.");
    const stacks = `Stacks: ${amount(node.stacks[0])} out of position, ${amount(node.stacks[1])} in position.`;
    const status = element("p", { id: "status", role: "status" }, `Pot ${amount(node.pot)}. ${state} `, element("span", {}, stacks));
    const body = isDecision ? [this.#actions(), this.#accuracy(), this.tools, this.#ranges] : !node.ending && !node.absence && this.#cards();
    redraw(this.root, this.#line(), status, body);
    if (isDecision) this.#drawRanges();
    else this.onChange();
  }

  #line() {
    const { steps } = this, board = this.source.spot.board.map((number) => [card(number), " "]);
    const labels = [board, ...steps.map((step) => (isCard(step) ? card(cardNumber(step)) : step))];
    const crumb = (label, count) => button(label, () => this.go(steps.slice(0, count)), { "aria-current": count === steps.length ? "step" : undefined });
    return element("nav", { id: "line", class: "row", "aria-label": "The hand so far" }, labels.map(crumb));
  }

  #actions() {
    const { node, steps } = this, { mix } = combined(handsAt(this.source.spot, node, node.player));
    const choices = styled(node.actions).map(({ label, share, code, look }, at) => {
      const swatch = element("span", { ...look, class: `code ${look.class ?? ""}` }, code);
      const size = element("small", {}, share === null ? "" : `${percent(share, 0)} of the pot`);
      const words = element("span", {}, `${label} `, element("b", {}, percent(mix[at] ?? NaN)));
      return button([swatch, words, size], () => this.go([...steps, label]), { class: "action", "data-next": true });
    });
    return element("div", { id: "choices", class: "row", role: "group", "aria-label": "Actions" }, choices);
  }

  #accuracy() {
    const { reach, error, fault, isLocked, notes = [] } = this.node;
    const often = reach > 0 && reach < 1e-6 ? "under 0.0001" : digits(100 * reach);
    const cause = reach > 0 ? "the file was saved without best responses on its later streets" : "no two hands get here together";
    const measured = error === null ? `The error from here on is unknown, since ${cause}.` : `Error from here on: ${digits(error)}% of this pot.`;
    return [
      element("p", { id: "accuracy" }, `Reached ${often}% of the time. ${measured} `, isLocked && element("b", {}, "This decision has a lock.")),
      notes.map((sentence) => note(sentence)),
      fault && element("p", { id: "warning", class: "warning" }, element("b", {}, "Play here is not settled"), `: ${fault}. `, this.source.advice(this.steps)),
    ];
  }

  #cards() {
    const { source, steps } = this, out = this.#out, choose = (number) => this.go([...steps, cardName(number)]);
    const cards = deck("The next card", choose, (number) => ({ disabled: out.includes(number), "data-next": true }));
    const report = element("div", {}, note("Working out the report over the next card…"));
    source.nextCards(steps).then((found) => redraw(report, found.rows ? nextCardReport(source.spot, found, choose) : note(found)));
    return [element("div", { id: "choices" }, cards), report];
  }

  #drawRanges() {
    const { node, source: { spot } } = this, player = this.player ?? node.player;
    const set = (changes) => (Object.assign(this, changes), this.#drawRanges());
    const whole = { spot, actions: player === node.player ? styled(node.actions) : [], hands: handsAt(spot, node, player) };
    const part = this.category ? { ...whole, hands: whole.hands.filter(isIn(this.category)) } : whole;
    const switches = element(
      "div",
      { class: "row apart" },
      oneOf("Player", PLAYERS, player, (at) => set({ player: at, category: null })),
      oneOf("Grid", VIEWS, this.view, (view) => set({ view })),
    );
    const grid = rangeGrid(part, this.#out, this.view, this.group, (at) => set({ group: at === this.group ? null : at }));
    const categories = categoryTable(whole, this.category, (name) => set({ category: name === this.category ? null : name }));
    const details = detailsTable(part, this.category ?? "Range", this.group);
    redraw(this.#ranges, element("section", {}, switches, grid), element("section", {}, details, categories));
    this.onChange();
  }
}
