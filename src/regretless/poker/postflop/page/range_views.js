// One player's range at a node: as a grid, by combination and by category.
// Each takes `{spot, actions, hands}`. The actions are empty for the player who is not to act.

import { mixBar, mixHeading } from "actions";
import { CLASSES, card, classSizes, handGrid } from "cards";
import { button, digits, element, isKnown, note, percent, table } from "dom";
import { chips, combined } from "hands";

export const VIEWS = ["Strategy", "EV", "Equity"];
const EXPLAINED = [
  "Each hand shows its most frequent action, and bands for all of them. Their height is how much of the hand gets here, against the hand that does most.",
  "Each hand shows its EV in chips: its expected share of this pot, less what it puts in from here. Darker is higher.",
  "Each hand shows its equity against the other range. Darker is higher.",
];

function strategyCell(actions, { mix }, height) {
  if (!actions.length) return { height, figure: percent(height, 0), words: `${percent(height, 0)} as full as the fullest hand` };
  const most = mix.indexOf(Math.max(...mix));
  return {
    height,
    bands: actions.map(({ look }, at) => ({ look, share: mix[at] })),
    figure: [actions[most].code, mix[most] < 0.995 && element("span", { class: "wide" }, ` ${percent(mix[most], 0)}`)],
    words: actions.map(({ label }, at) => `${label} ${percent(mix[at], 0)}`).join(", "),
  };
}

function shadedCell(value, [low, high], figure, words) {
  const style = { backgroundColor: `hsl(205 70% ${95 - (33 * (value - low)) / (high - low || 1)}%)` };
  return isKnown(value) ? { style, figure, words } : { words: "no hand of the rival is here" };
}

/** `out` has the board's cards. `choose` is given the class that is clicked. */
export function rangeGrid({ spot, actions, hands }, out, view, chosen, choose) {
  const members = CLASSES.map(() => []), sizes = classSizes(out);
  for (const hand of hands) members[hand.group].push(hand);
  const groups = members.map(combined), fullness = groups.map(({ weight }, at) => (weight > 0 ? weight / sizes[at] : 0));
  const fullest = Math.max(...fullness), evs = groups.map(({ ev }) => ev).filter(isKnown), span = [Math.min(...evs), Math.max(...evs)];
  const cells = [
    (group, at) => strategyCell(actions, group, fullness[at] / fullest),
    ({ ev }) => shadedCell(ev, span, Math.abs(ev) < 100 ? chips(spot, ev) : ev.toFixed(0), `EV ${chips(spot, ev)}`),
    ({ equity }) => shadedCell(equity, [0, 1], percent(equity, 0), `equity ${percent(equity)}`),
  ];
  const grid = handGrid({ id: "grid", "aria-label": `${VIEWS[view]} of each hand` }, (at) => {
    const group = groups[at], isLosing = group.losing > spot.losingShare;
    const cell = group.weight > 0 ? cells[view](group, at) : { class: "absent", words: "not in the range" };
    const marked = isLosing && { class: "losing", words: `${cell.words}; loses ${chips(spot, group.loss)}` };
    return { ...cell, ...marked, "aria-pressed": at === chosen, onclick: () => choose(at) };
  });
  const explained = view || actions.length ? EXPLAINED[view] : "Each hand shows how much of it gets here, against the hand that does most.";
  const corners = grid.querySelector(".losing") && ` A corner marks hands that lose over ${spot.losingPct}% of the pot against their best action.`;
  return [grid, note(explained, " Suited hands are above the diagonal.", corners)];
}

export function detailsTable({ spot, actions, hands }, name, chosen) {
  function line(name, hand, kind = "") {
    const isLosing = hand.losing > spot.losingShare, small = (text) => element("small", {}, text);
    const ev = [chips(spot, hand.ev), isLosing && small(`loses ${chips(spot, hand.loss)}`)];
    const mixes = actions.map((_, at) => [percent(hand.mix[at]), small(chips(spot, hand.evs[at]))]);
    return { class: isLosing ? `${kind} losing` : kind, cells: [name, digits(hand.weight), percent(hand.equity), ev, ...mixes] };
  }
  const own = hands.filter((hand) => hand.group === chosen);
  const rows = [line(name, combined(hands), "total"), ...(own.length ? [line(CLASSES[chosen], combined(own), "total")] : [])];
  const caption = [chosen === null && "Choose a hand to see its combinations. ", actions.length > 0 && "Below each action's share is its EV."];
  const headings = ["Hand", "Weight", "Equity", "EV", ...actions.map(({ label }) => label)];
  return table("details", caption, headings, [...rows, ...own.map((hand) => line(hand.cards.map(card), hand))]);
}

export const isIn = (category) => (hand) => hand.made === category || hand.draw === category;

/** A hand with a draw is in two rows. */
export function categoryTable({ spot, actions, hands }, chosen, choose) {
  const whole = combined(hands), by = whole.matchups > 0 ? "matchups" : "weight";
  const rows = [...spot.madeHands, ...spot.draws.slice(0, -1)].flatMap((name) => {
    const group = combined(hands.filter(isIn(name)));
    const label = button(name, () => choose(name), { class: "plain", key: name, "aria-pressed": name === chosen });
    const mixes = actions.length ? [mixBar(actions, group.mix), ...group.mix.map((share) => percent(share, 0))] : [];
    return group.weight > 0 ? [[label, percent(group[by] / whole[by]), percent(group.equity), chips(spot, group.ev), ...mixes]] : [];
  });
  const headings = ["Category", "Share", "Equity", "EV", ...(actions.length ? [mixHeading(), ...actions.map(({ code }) => code)] : [])];
  return table("categories", "Choose a category to see only its hands.", headings, rows);
}
