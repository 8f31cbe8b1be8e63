// Forms whose fields write straight into an object, and whose mistakes are shown beside them.

import { element, redraw } from "dom";
import { Refusal, downloadAddress } from "server";

/** `options` may have a `hint`, `lines` for several of them, and the input's own attributes. */
export function field(values, name, label, { hint, lines, ...attributes } = {}) {
  const plain = { name, key: name, autocomplete: "off", autocapitalize: "off", spellcheck: "false", rows: lines, ...attributes };
  const input = element(lines ? "textarea" : "input", { oninput: () => (values[name] = input.value), ...plain });
  input.value = values[name] ?? "";
  return element("label", { class: "field" }, element("span", {}, label), input, hint && element("small", {}, hint));
}

export function checkbox(values, name, label) {
  const input = element("input", { type: "checkbox", name, key: name, oninput: () => (values[name] = input.checked) });
  input.checked = values[name];
  return element("label", { class: "check" }, input, label);
}

/** `choices` are pairs of a value and its words. */
export function select(values, name, label, choices, onchange = () => {}) {
  const options = choices.map(([value, words]) => Object.assign(element("option", {}, words), { value }));
  const input = element("select", { name, key: name, oninput: () => (values[name] = input.value), onchange }, options);
  input.value = values[name] ?? "";
  return element("label", { class: "field" }, element("span", {}, label), input);
}

export const fields = (...children) => element("div", { class: "fields" }, children);
export const more = (label, ...children) => element("details", {}, element("summary", {}, label), children);
export const download = (label, name, values) => element("a", { href: downloadAddress(name, values), download: true }, label);
export const submit = (label) => element("button", { class: "primary", key: label }, label);

/** A place for one mistake. `attempt` runs some work, and shows its refusal there or else clears it. */
export function mistakes() {
  const root = element("div", { role: "alert" });
  const show = (words) => redraw(root, words && element("p", { class: "mistake" }, words));
  async function attempt(work) {
    try {
      await work();
      show("");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(error.message);
    }
  }
  return { root, show, attempt };
}

export function form(label, send, ...children) {
  const { root, show, attempt } = mistakes();
  const onsubmit = (event) => (event.preventDefault(), attempt(send));
  return element("form", { "aria-label": label, onsubmit, oninput: () => show("") }, children, root);
}
