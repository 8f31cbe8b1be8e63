// A node's numbers as hands, and hands combined into rows. page_data.py lays the numbers out.

import { classOf } from "cards";
import { sum } from "dom";

export const PLAYERS = ["Out of position", "In position"];
const COMMON_ROWS = 5; // weight, matchups, category, equity and EV

export const rowCount = (node, player) => COMMON_ROWS + (player === node.player ? 2 * node.actions.length + 1 : 0);

/** Those that get to the node, best first. EVs and losses are in chips. */
export function handsAt(spot, node, player) {
  const own = spot.hands[player], numbers = node.numbers[player], count = player === node.player ? node.actions.length : 0;
  const hands = own.map((cards, at) => {
    const figure = (row) => numbers[row * own.length + at];
    const each = (first, unit) => Array.from({ length: count }, (_, action) => unit * figure(first + action));
    return {
      cards,
      group: classOf(...cards),
      weight: figure(0),
      matchups: figure(1),
      made: spot.madeHands[Math.floor(figure(2) / spot.draws.length)],
      draw: spot.draws[figure(2) % spot.draws.length],
      equity: figure(3),
      ev: node.pot * figure(4),
      mix: each(COMMON_ROWS, 1),
      evs: each(COMMON_ROWS + count, node.pot),
      loss: count ? node.pot * figure(COMMON_ROWS + 2 * count) : 0,
    };
  });
  for (const hand of hands) hand.losing = Number(100 * hand.loss > spot.losingPct * node.pot);
  return hands.filter((hand) => hand.weight > 0).reverse();
}

/** As hand_table.py does: figures are averaged by matchups, or by weight where there is none. */
export function combined(hands) {
  const matchups = sum(hands, (hand) => hand.matchups), by = matchups > 0 ? "matchups" : "weight";
  const whole = sum(hands, (hand) => hand[by]);
  const mean = (figure) => sum(hands, (hand) => (hand[by] > 0 ? hand[by] * figure(hand) : 0)) / whole;
  const each = (name) => (hands[0]?.[name] ?? []).map((_, action) => mean((hand) => hand[name][action]));
  const [equity, ev, loss, losing] = ["equity", "ev", "loss", "losing"].map((name) => mean((hand) => hand[name]));
  return { weight: sum(hands, (hand) => hand.weight), matchups, equity, ev, loss, losing, mix: each("mix"), evs: each("evs") };
}

export const chips = (spot, amount) => (Number.isFinite(amount) ? amount.toFixed(spot.pot < 50 ? 2 : 1).replace(/^-(?=[0.]+$)/, "") : "");
export const amount = (count) => String(Number(count.toFixed(2)));
