// Building the page. Text only ever goes in as text nodes and attributes, so no label can become markup.

export const data = JSON.parse(document.getElementById("data").textContent);

const isShown = (child) => child !== null && child !== undefined && child !== false && child !== "";
const shown = (children) => children.flat(Infinity).filter(isShown);

/** An attribute `on...` is a listener, `style` an object, and `key` names a control across redrawings. */
export function element(tag, attributes = {}, ...children) {
  const made = typeof tag === "string" ? document.createElement(tag) : tag;
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(made.style, value);
    else if (name === "key") made.dataset.key = value;
    else if (name.startsWith("aria-") ? value !== undefined : isShown(value)) made.setAttribute(name, value);
  }
  made.append(...shown(children));
  return made;
}

export const button = (label, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, label);
export const note = (...children) => element("p", { class: "note" }, children);
export const row = (...children) => element("div", { class: "row" }, children);

/** Replaces the children. The focus stays on the control with its key, or else goes to the one that is `data-next`. */
export function redraw(root, ...children) {
  const hadFocus = root.contains(document.activeElement), key = document.activeElement?.dataset.key;
  root.replaceChildren(...shown(children));
  if (!hadFocus) return;
  const same = key && root.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`);
  (same || root.querySelector("[data-next]:enabled") || root.querySelector("button:enabled"))?.focus({ preventScroll: true });
}

/** Buttons of which one is pressed. */
export function oneOf(label, names, chosen, choose) {
  const option = (name, at) => button(name, () => choose(at), { key: `${label} ${at}`, "aria-pressed": at === chosen });
  return element("div", { class: "row", role: "group", "aria-label": label }, names.map(option));
}

/** A row is a list of cells, or `{cells, ...attributes}`. The table scrolls sideways where it does not fit. */
export function table(id, caption, headings, rows) {
  const line = ({ cells, ...attributes }) => element("tr", attributes, cells.map((cell) => element("td", {}, cell)));
  const head = element("tr", {}, headings.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.map((one) => line(Array.isArray(one) ? { cells: one } : one));
  const whole = element("table", { id }, element("thead", {}, head), element("tbody", {}, body));
  return [caption && element("p", { class: "note caption" }, caption), element("div", { class: "scrolls" }, whole)];
}

/** Buttons in 13 columns, which are one stop for Tab. The arrows, Home and End move among them. */
export function buttonGrid(attributes, cells) {
  const enter = (cell) => cells.forEach((one) => (one.tabIndex = one === cell ? 0 : -1));
  function onkeydown(event) {
    const at = cells.indexOf(event.target), column = at % 13;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -13, ArrowDown: 13, Home: -column, End: 12 - column }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    let to = at + step;
    while (step && cells[to]?.disabled) to += Math.abs(step) === 13 ? step : Math.sign(step);
    cells[to]?.focus();
  }
  enter(cells.find((cell) => cell.ariaPressed === "true") ?? cells.find((cell) => !cell.disabled));
  return element("div", { role: "group", onkeydown, onfocusin: (event) => enter(event.target), ...attributes }, cells);
}

/** `isNew(value)` says whether it differs from the last one that was given, as JSON. */
export function changes() {
  let last;
  return function isNew(value) {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}

/** Makes this the place that the page shows, for the browser's Back and Forward. They give it to `popstate`. */
export function remember(place) {
  if (JSON.stringify(place) !== JSON.stringify(history.state)) history[history.state ? "pushState" : "replaceState"](place, "");
}

export const isKnown = (number) => number !== null && Number.isFinite(number);
export const percent = (share, decimals = 1) => (isKnown(share) ? `${(100 * share).toFixed(decimals)}%` : "");
export const digits = (number) => String(Number(number.toPrecision(3)));
export const sum = (items, term) => items.reduce((total, item) => total + term(item), 0);
