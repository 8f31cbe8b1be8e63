// A range, as text and as a grid to paint on. The app reads the text, so that it means what it does everywhere else.

import { CLASSES, handGrid } from "cards";
import { button, element, note, percent, redraw, row } from "dom";
import { field, mistakes } from "forms";
import { call, coalesced } from "server";

function explained(error) {
  error.message += " Mend or clear the text before you paint.";
  throw error;
}

/** It edits `values[name]`. `brush.weight` is a percentage. */
export function rangePainter(values, name, title, brush, onChange) {
  const text = field(values, name, title, { lines: 2, placeholder: "Paint below, or paste: 77+, AQs+, AJo:0.5" });
  const input = text.querySelector("textarea"), grid = element("div"), count = note(), problem = mistakes();
  const top = element("input", { type: "range", min: 0, max: 100, value: 0, "aria-label": `${title}: the best hands` });
  let weights = new Array(169).fill(0);
  let known = null; // the range as text to paint over, or null while what is typed has not been read
  let isTyped = true; // so that it stays as it is, and is not rewritten under the cursor
  const earlier = []; // the texts to which Undo goes back
  let isSliding = false;
  let stroke = null; // while a button is down: the weight that it lays, and the classes that it has touched

  const read = coalesced(() =>
    problem.attempt(async () => {
      const sent = values[name], range = await call("range", { text: sent }).catch(explained);
      if (sent !== values[name] || stroke) return;
      ({ weights, text: known } = range);
      if (!isTyped) input.value = values[name] = known;
      top.value = (100 * range.combinations) / 1326;
      redraw(count, `${Number(range.combinations.toFixed(1))} combinations, ${percent(range.combinations / 1326)} of hands`);
      draw();
      onChange();
    }),
  );

  /** `isStep` is false for the later moves of one drag of the slider, which Undo takes back together. */
  function write(range, isStep = true) {
    if (isStep) earlier.push(values[name]);
    isTyped = false;
    known = values[name] = range;
    onChange();
    read();
  }

  /** A hand's first mention counts, so new weights go in front. The others keep those of their own suits. */
  function lay(classes, weight) {
    write([...classes.map((at) => `${CLASSES[at]}:${weight}`), known].join(","));
  }

  /** A class that already has the brush's weight is rubbed out. */
  const weightFor = (at) => (Math.abs(100 * weights[at] - brush.weight) < 1e-6 ? 0 : brush.weight / 100);

  function touch(target) {
    const at = [...grid.firstChild.children].indexOf(target?.closest("button"));
    if (at < 0 || stroke.classes.includes(at)) return;
    stroke.weight ??= weightFor(at);
    stroke.classes.push(at);
    weights[at] = stroke.weight;
    draw();
  }

  function lift() {
    const { classes = [], weight } = stroke ?? {};
    stroke = null;
    if (classes.length) lay(classes, weight);
  }

  /** The browser has taken the stroke for scrolling. */
  function abandon() {
    stroke = null;
    read();
  }

  function undo() {
    if (!earlier.length) return;
    [input.value, isTyped, known] = [(values[name] = earlier.pop()), true, null];
    onChange();
    read();
  }

  function paintByKey(at, weight) {
    if (known === null) return;
    weights[at] = weight;
    draw();
    lay([at], weight);
  }

  function onkeydown(event) {
    if (!event.shiftKey || !event.key.startsWith("Arrow")) return;
    paintByKey([...grid.firstChild.children].indexOf(document.activeElement), brush.weight / 100);
  }

  function draw() {
    const cellOf = (at) => ({
      height: weights[at],
      class: weights[at] > 0 ? "" : "absent",
      figure: weights[at] > 0 && String(Math.round(100 * weights[at]) || "<1"),
      words: percent(weights[at], 0),
      onclick: (event) => event.detail === 0 && !event.pointerType && paintByKey(at, weightFor(at)),
    });
    redraw(grid, handGrid({ "aria-label": `${title}: hands` }, cellOf));
  }

  element(grid, {
    class: "painted",
    onkeydown,
    onpointerdown(event) {
      if (event.button || known === null) return;
      event.preventDefault();
      stroke = { classes: [] };
      grid.setPointerCapture(event.pointerId);
      touch(event.target);
    },
    onpointermove: (event) => stroke && touch(document.elementFromPoint(event.clientX, event.clientY)),
    onpointerup: lift,
    onpointercancel: abandon,
  });
  input.addEventListener("input", () => ((isTyped = true), (known = null), read()));
  top.addEventListener("input", () => (write(top.value > 0 ? `top ${top.value}%` : "", !isSliding), (isSliding = true)));
  top.addEventListener("change", () => (isSliding = false));
  draw();
  read();
  const tools = row(element("label", { class: "slider" }, "Best hands", top), button("Clear", () => write("")), button("Undo", undo), count);
  return element("section", { id: name }, text, problem.root, grid, tools);
}
