// Exploitability against iterations, with exploitability on a scale of powers of ten.

import { digits, element } from "dom";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 190, 50, 24, 24, 34];
const svg = (tag, ...rest) => element(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);
const count = (number) => number.toLocaleString("en", { notation: "compact" });

/** A `Curve` of tasks.py. Nothing until it has a point. An upright line shows how far training is past the last. */
export function convergencePlot({ unit, target, points, iterations }) {
  const shown = points.filter(([, error]) => error > 0);
  if (!shown.length) return null;
  const powers = [...shown.map(([, error]) => error), ...(target ? [target] : [])].map(Math.log10);
  const low = Math.floor(Math.min(...powers) - 0.05), high = Math.ceil(Math.max(...powers) + 0.05);
  const [last, latest] = shown.at(-1), rough = 10 ** Math.floor(Math.log10(Math.max(iterations / 5, 1)));
  const step = [1, 2, 5, 10].map((times) => times * rough).find((size) => iterations / size <= 5), most = step * Math.ceil(iterations / step);
  const x = (iteration) => LEFT + ((WIDTH - LEFT - RIGHT) * iteration) / most;
  const y = (power) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - power)) / (high - low);
  const text = (words, left, top, anchor) => svg("text", { x: left, y: top, "text-anchor": anchor }, words);
  const level = (power, kind) => svg("line", { class: kind, x1: LEFT, x2: WIDTH - RIGHT, y1: y(power), y2: y(power) });

  const decades = Array.from({ length: high - low + 1 }, (_, at) => low + at).filter((_, at, all) => at % Math.ceil(all.length / 6) === 0);
  const named = (power) => (Math.abs(power) > 3 ? `1e${power}` : digits(10 ** power));
  const ticks = Array.from({ length: most / step + 1 }, (_, at) => at * step);
  const state = `${digits(latest)}${unit} after ${last.toLocaleString("en")} iterations`;
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Exploitability is ${state}` },
    text(`Exploitability: ${state}`, 0, 12, "start"),
    decades.map((power) => [level(power, "level"), text(named(power), LEFT - 6, y(power) + 4, "end")]),
    ticks.map((iteration) => text(count(iteration), x(iteration), HEIGHT - BOTTOM + 16, "middle")),
    text("Iterations", x(most / 2), HEIGHT - 3, "middle"),
    target && [level(Math.log10(target), "target"), text("Target", LEFT + 4, y(Math.log10(target)) - 4, "start")],
    svg("polyline", { points: shown.map(([iteration, error]) => `${x(iteration)},${y(Math.log10(error))}`).join(" ") }),
    shown.map(([iteration, error]) => svg("circle", { cx: x(iteration), cy: y(Math.log10(error)), r: 2.5 })),
    iterations > last && svg("line", { class: "now", x1: x(iterations), x2: x(iterations), y1: TOP, y2: HEIGHT - BOTTOM }),
  );
}
