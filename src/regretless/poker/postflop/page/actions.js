// How each action of a node looks: a short code, a colour and a texture.

import { element } from "dom";

const PASSIVE = {
  fold: { code: "F", look: { class: "hatched", style: { backgroundColor: "#8db8e8" } } },
  check: { code: "X", look: { style: { backgroundColor: "#8fd0a9" } } },
  call: { code: "C", look: { style: { backgroundColor: "#8fd0a9" } } },
};

/** Larger bets are darker, and are numbered where there are several. */
export function styled(actions) {
  const bets = actions.filter(({ label }) => !(label in PASSIVE)), sized = bets.filter(({ label }) => !label.startsWith("all in"));
  return actions.map((action) => {
    const size = (bets.indexOf(action) + 1) / bets.length, number = sized.length > 1 && sized.includes(action) ? sized.indexOf(action) + 1 : "";
    const look = { class: "dotted", style: { backgroundColor: `hsl(${44 - 38 * size} 88% ${86 - 15 * size}%)` } };
    return { ...action, ...(PASSIVE[action.label] ?? { code: action.label[0].toUpperCase() + number, look }) };
  });
}

export const mixHeading = () => element("span", { class: "mix-heading" }, "Mix");

/** A picture of figures that stand beside it, so a narrow screen does without. */
export function mixBar(actions, mix) {
  const part = ({ look }, at) => element("span", { ...look, style: { ...look.style, flex: `${mix[at] || 0} 0 0` } });
  return element("span", { class: "mix", "aria-hidden": true }, actions.map(part));
}
