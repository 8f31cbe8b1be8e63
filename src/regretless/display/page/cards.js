// Cards, the deck, and the 13 × 13 grid of starting hands. A card's number is 4 × rank + suit, as in cards/deck.py.

import { button, buttonGrid, element } from "dom";

const RANKS = "23456789TJQKA", SUITS = "cdhs", SYMBOLS = "♣♦♥♠";

export const cardName = (number) => RANKS[number >> 2] + SUITS[number % 4];
export const cardNumber = (name) => 4 * RANKS.indexOf(name[0]) + SUITS.indexOf(name[1]);
export const isCard = (text) => /^[2-9TJQKA][cdhs]$/.test(text);
export const card = (number) => element("span", { class: `card ${SUITS[number % 4]}` }, RANKS[number >> 2] + SYMBOLS[number % 4]);

/** A sentence, with its cards drawn as cards. */
export function withCards(text) {
  const parts = text.split(/\b((?:[2-9TJQKA][cdhs])+)\b/);
  return parts.map((part, at) => (at % 2 ? part.match(/../g).map((name) => card(cardNumber(name))) : part));
}

/** The classes of hand, row by row, with the suited ones above the diagonal. */
export const CLASSES = Array.from({ length: 169 }, (_, at) => {
  const [down, across] = [RANKS[12 - Math.floor(at / 13)], RANKS[12 - (at % 13)]];
  return down === across ? down + across : at % 13 > at / 13 ? `${down}${across}s` : `${across}${down}o`;
});

export function classOf(high, low) {
  const [one, two] = [12 - (high >> 2), 12 - (low >> 2)];
  return high % 4 === low % 4 ? 13 * one + two : 13 * two + one;
}

/** How many combinations of each class hold none of the cards. */
export function classSizes(out) {
  const sizes = new Array(169).fill(0);
  for (let high = 0; high < 52; high++) {
    for (let low = 0; low < high; low++) sizes[classOf(high, low)] += !out.includes(high) && !out.includes(low);
  }
  return sizes;
}

/** `attributesOf(number)` are those of each card's button. */
export function deck(label, choose, attributesOf) {
  const order = [3, 2, 1, 0].flatMap((suit) => Array.from({ length: 13 }, (_, rank) => 4 * (12 - rank) + suit));
  const cells = order.map((number) => button(card(number), () => choose(number), { key: `card ${number}`, ...attributesOf(number) }));
  return buttonGrid({ class: "deck", "aria-label": label }, cells);
}

/**
 * `cellOf(class)` gives `{figure, words, height, bands, ...attributes}`. The bands, each `{share, look}`, fill the cell
 * from left to right, up to `height`. The figure, and in full the words, say the same without colour.
 */
export function handGrid(attributes, cellOf) {
  const cells = CLASSES.map((name, at) => {
    const { figure, words, height = 0, bands = [{ share: 1, look: {} }], ...own } = cellOf(at);
    const band = ({ share, look }) => element("span", { ...look, style: { ...look.style, width: `${100 * share}%` } });
    const fill = height > 0 && element("span", { class: "bands", style: { height: `${Math.max(4, 100 * height)}%` } }, bands.map(band));
    const label = [fill, element("span", { class: "name" }, name), element("span", { class: "figure" }, figure)];
    return element("button", { type: "button", key: `hand ${name}`, title: `${name}: ${words}`, "aria-label": `${name}: ${words}`, ...own }, label);
  });
  return buttonGrid({ class: "hands", ...attributes }, cells);
}
