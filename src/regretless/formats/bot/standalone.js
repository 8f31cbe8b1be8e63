// A bot that regretless has written: an ES module that needs nothing else.
//
//     import { choose, new_game } from "./bot.js";
//     new_game();
//     const action = choose(player, view, actions);
//
// Players count from 0. `view` is what the game's view() gives, and `actions` are the legal ones. Write a tuple or a
// list as an array, a set as a Set, a dict as a Map or an object, None as null, bytes as a Uint8Array, an enum as its
// name (or its value, if it is also a number or a string), and a dataclass as ["Name", ...fields].
//
// At a view that is not in the table the bot plays uniformly. If REMEMBERS is true, call new_game() before each game,
// and choose() at every one of the bot's turns, even where there is only one action.

// "tables" has one for each player, or one for all. A row's name is its view's key, or in a bot that remembers, the
// numbers of all its views and actions so far. Rows are sorted by name, in blocks, so that loading decodes none:
//   firsts  the first name of each block
//   names   a line for each row: how many characters its name shares with the one before, a space, and the rest
//   mixes   a line for each row: "3:25 7" gives action number 3 a weight of 25, and 7 what is left of "total"
const DATA = JSON.parse('{"remembers": false}');
export const REMEMBERS = DATA.remembers;

const memories = new Map();

// Forget the last game.
export function new_game() {
  memories.clear();
}

// Draw one of the actions. `random` gives numbers from 0 up to 1.
export function choose(player, view, actions, random = Math.random) {
  actions = [...actions];
  let left = random();
  let action;
  probabilities(player, view, actions).forEach((probability, index) => {
    if (left >= 0 && probability > 0) action = actions[index];
    left -= probability;
  });
  if (REMEMBERS) memories.set(player, `${rowName(player, view)} ${number(action)} `);
  return action;
}

// That of each action. Unlike choose(), it adds nothing to what the bot remembers.
export function probabilities(player, view, actions) {
  if (!actions.length) throw new RangeError(`There are no actions to choose from at view ${key(view)}.`);
  const listed = weightsAt(player, view);
  const weights = actions.map((action) => listed.get(number(action)) ?? 0);
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => (total ? weight / total : 1 / weights.length));
}

// Whether the table has the view. It lacks those at which the strategy plays uniformly anyway.
export function knows(player, view) {
  return weightsAt(player, view).size > 0;
}

// The text that a view or an action is looked up by. Equal values have one key, in Python too.
export function key(value) {
  if (value === null || typeof value === "string") {
    return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);
  }
  if (typeof value === "boolean" || typeof value === "bigint" || Number.isInteger(value)) return String(BigInt(value));
  if (Array.isArray(value)) return `[${value.map(key).join(",")}]`;
  if (typeof value === "number") {
    const bits = new DataView(new ArrayBuffer(8));
    bits.setFloat64(0, value);
    return `f${hex(bits.getBigUint64(0), 16)}`;
  }
  if (value instanceof Uint8Array) return `b${[...value].map((byte) => hex(byte, 2)).join("")}`;
  if (typeof value !== "object") throw new TypeError(`${String(value)} cannot be a view or an action.`);
  const members = value instanceof Set || value instanceof Map ? [...value] : Object.entries(value);
  return `{${[...new Set(members.map(key))].sort().join(",")}}`;
}

// A row's, by the numbers of its actions. It is empty if the table has no such row.
function weightsAt(player, view) {
  const table = DATA.tables[DATA.tables.length > 1 ? player : 0];
  if (!table) throw new RangeError(`The players are 0 to ${DATA.tables.length - 1}, not ${player}.`);
  const name = rowName(player, view);
  let block = -1; // the last that begins at or before the name
  for (let step = 2 ** 24; step >= 1; step /= 2) {
    if (block + step < table.firsts.length && table.firsts[block + step] <= name) block += step;
  }
  let found = "";
  const place = (table.names[block]?.split("\n") ?? []).findIndex((line) => {
    found = found.slice(0, parseInt(line)) + line.slice(line.indexOf(" ") + 1);
    return found === name;
  });
  const weights = new Map();
  let left = DATA.total;
  for (const pair of place < 0 ? [] : table.mixes[block].split("\n")[place].split(" ")) {
    const [action, weight = left] = pair.split(":");
    weights.set(action, Number(weight));
    left -= weight;
  }
  return weights;
}

function hex(whole, digits) {
  return whole.toString(16).padStart(digits, "0");
}

function number(value) {
  return String(DATA.numbers[key(value)] ?? "?");
}

function rowName(player, view) {
  return REMEMBERS ? (memories.get(player) ?? "") + number(view) : key(view);
}
