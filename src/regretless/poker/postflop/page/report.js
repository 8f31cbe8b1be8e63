// The static report: a source for the browser that reads what report.py has packed into the page.
//
// Of boards that differ only by suits, one is stored. deals["cards"] has that board, what each suit is called there,
// and the last card's textures. decisions["line board"] has where the node's part of `numbers` starts, and its facts.

import { Browser } from "browser";
import { cardName, cardNumber, isCard } from "cards";
import { data, element, note, redraw, remember } from "dom";
import { combined, handsAt, rowCount } from "hands";

const { spot } = data;
const places = spot.hands.map((hands) => new Map(hands.map(([high, low], at) => [52 * high + low, at])));
const squeezed = new Blob([Uint8Array.from(atob(data.numbers), (letter) => letter.charCodeAt(0))]);
const halves = new Uint16Array(await new Response(squeezed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());

function fromHalf(bits) {
  const exponent = (bits >> 10) & 31, fraction = (bits & 1023) / 1024, sign = bits >> 15 ? -1 : 1;
  return exponent === 31 ? NaN : sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

const dealOf = (steps) => data.deals[steps.filter(isCard).map(cardNumber).join(" ")];

/** A player's rows, with each hand under its real suits. */
function numbersOf(node, player, start, suits) {
  const hands = spot.hands[player], first = start + (player ? rowCount(node, 0) * spot.hands[0].length : 0);
  const stored = hands.map((cards) => {
    const pair = cards.map((number) => number - (number % 4) + suits[number % 4]);
    return places[player].get(52 * Math.max(...pair) + Math.min(...pair));
  });
  const numbers = new Float32Array(rowCount(node, player) * hands.length);
  return numbers.map((_, at) => fromHalf(halves[first + at - (at % hands.length) + stored[at % hands.length]]));
}

function nodeAt(steps) {
  let node = data.tree;
  for (const step of steps) node = node.after[node.actions.length ? node.actions.findIndex(({ label }) => label === step) : 0];
  if (node.player === null) return node;
  const [board, suits] = dealOf(steps), [start, weight, facts] = data.decisions[`${node.line} ${board}`];
  return { ...node, ...facts, weight, numbers: [0, 1].map((player) => numbersOf(node, player, start, suits)) };
}

function nextCards(steps) {
  const dealt = Array.from({ length: 52 }, (_, card) => ({ card, line: [...steps, cardName(card)] })).filter(({ line }) => dealOf(line));
  const rows = dealt.map(({ card, line }) => {
    const node = nodeAt(line), ranges = [0, 1].map((player) => combined(handsAt(spot, node, player)));
    const mix = node.actions.map((_, at) => ranges[node.player].mix[at] ?? NaN), textures = dealOf(line)[2].map((at) => spot.textures[at]);
    return { card, weight: node.weight, ev: ranges.map(({ ev }) => ev), equity: ranges[0].equity, mix, textures };
  });
  const { player, actions } = nodeAt(dealt[0].line);
  return { player, actions, rows };
}

const refining = (steps) => ["Solve again from here with ", element("code", {}, `--line "${steps.join(", ")}" --refine`), ", or node.solve()."];
const source = {
  spot,
  node: async (steps) => nodeAt(steps),
  nextCards: async (steps) => nextCards(steps),
  advice: (steps) => (steps.length ? refining(steps) : data.adviceAtStart),
};
const browser = new Browser(source, () => remember(browser.steps));
addEventListener("popstate", ({ state }) => browser.go(state ?? []));
await browser.go([]);
redraw(document.body, element("header", {}, element("h1", {}, document.title), note(data.facts)), element("main", {}, browser.root));
