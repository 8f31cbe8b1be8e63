// The forms that act on the decision in view: lock it, refine it, drill from it, or solve the whole further.
// Each is given the app, the solution's number and the browser.

import { CLASSES, isCard } from "cards";
import { element, note, redraw, row, sum } from "dom";
import { checkbox, field, fields, form, select, submit } from "forms";
import { PLAYERS, amount, combined, handsAt } from "hands";
import { isIn } from "range_views";
import { Refusal, call } from "server";
import { limitFields } from "setup";

const HANDS = { placeholder: "any", hint: "A range or categories, such as TT-JJ or top pair" };
const KINDS = [["each", "A mix for each hand"], ["total", "A total over the hands"], ["never", "Forbidden actions"]];
const EXPLAINED = {
  each: "Every one of the hands plays exactly this mix, however strong or weak it is. The shares must add up to 100%.",
  total: "Fill in only the actions to fix. The solver moves the hands that lose least by it.",
  never: "The hands choose freely among the other actions.",
};

/** Whole percentages that add up to 100: the largest takes up the rounding. */
function rounded(mix) {
  const shares = mix.map((share) => Math.round(100 * share) || 0);
  shares[shares.indexOf(Math.max(...shares))] += 100 - shares.reduce((one, other) => one + other);
  return shares;
}

function lock(app, solution, { node, steps, selection, source }) {
  const labels = node.actions.map(({ label }) => label), values = { hands: selection, kind: selection ? "each" : "total" }, actions = element("div");
  const chosen = (hand) => !selection || CLASSES[hand.group] === selection || isIn(selection)(hand);
  const { mix } = combined(handsAt(source.spot, node, node.player).filter(chosen)), present = rounded(labels.map((_, at) => mix[at]));
  let shares;
  function drawActions() {
    shares = values.kind === "each" ? Object.fromEntries(labels.map((label, at) => [label, String(present[at])])) : {};
    const one = (label, at) => (values.kind === "never" ? checkbox(shares, label, label) : field(shares, label, label, { hint: `In %. Now ${present[at]}`, inputmode: "decimal" }));
    redraw(actions, fields(labels.map(one)), note(EXPLAINED[values.kind]));
  }
  function mixText() {
    const given = labels.filter((label) => shares[label] && String(shares[label]).trim());
    if (!given.length) throw new Refusal("Fill in at least one action.");
    const total = sum(given, (label) => Number(String(shares[label]).replace("%", "")));
    if (values.kind === "each" && Math.abs(total - 100) > 1e-6) throw new Refusal(`The shares add up to ${amount(total)}%, not 100%.`);
    if (values.kind === "never") return `never ${given.join("; ")}`;
    return (values.kind === "total" ? "total " : "") + given.map((label) => `${label}=${shares[label].trim().replace(/%$/, "")}%`).join("; ");
  }
  drawActions();
  return form(
    "Lock",
    () => app.start("lock", { ...values, solution, steps, mix: mixText() }),
    note(`Fix how the player ${PLAYERS[node.player].toLowerCase()} acts here, and solve the rest again around that. This solution is kept too.`),
    fields(field(values, "hands", "Hands", HANDS), select(values, "kind", "Kind of lock", KINDS, drawActions), limitFields(values, "0.1")),
    actions,
    row(submit("Lock and solve")),
  );
}

function refine(app, solution, { node, steps }) {
  const values = { safe: false, bet: "" }, verb = node.actions.some(({ label }) => label === "call") ? "raise" : "bet";
  const bet = () => values.bet.replace(/^\s*(?=[\d.])/, `${verb} `); // a bare size
  return form(
    "Refine",
    () => app.start("refine", { ...values, solution, steps, bet: bet() }),
    note("Solve again from this decision, with the ranges that arrive here. This solution is kept too."),
    fields(field(values, "bet", "After a new bet", { hint: "A size that the tree lacks, such as 40 or 33%" }), limitFields(values, "0.1")),
    checkbox(values, "safe", "Safely, so that no hand of the rival gains by coming here"),
    row(submit("Solve from here")),
  );
}

function drill(app, solution, { node, steps, selection }) {
  const seats = [["oop", PLAYERS[0]], ["ip", PLAYERS[1]], ["", "Each in turn"]];
  const isMidStreet = steps.length > 0 && !isCard(steps.at(-1)); // where a drill with no seat takes that of the player to act
  const values = { line: steps.join(", "), hands: selection, seat: seats[node.player][0] };
  const start = async () => (await call("drill-spot", { ...values, solution }), app.show("drill"));
  return form(
    "Drill",
    start,
    note("Play hands against this solution, and see what each of your decisions loses."),
    fields(
      field(values, "line", "Start after", { hint: "? stands for any card" }),
      field(values, "hands", "Deal me only", HANDS),
      select(values, "seat", "My seat", seats.slice(0, isMidStreet ? 2 : 3)),
    ),
    row(submit("Start the drill")),
  );
}

function solveFurther(app, solution, { steps }) {
  const { exploitability_pct: error } = app.state.solutions.find(({ number }) => number === solution);
  const values = { target_pct: String(error > 0.1 ? 0.1 : Number((error / 2).toPrecision(1)) || 0.001) };
  const explained = note("Go on training the whole spot. The result takes the place of this solution.");
  return form("Solve further", () => app.start("solve-further", { ...values, solution, steps }), explained, fields(limitFields(values)), row(submit("Go on")));
}

export const TOOLS = { Lock: lock, Refine: refine, Drill: drill, "Solve further": solveFurther };
