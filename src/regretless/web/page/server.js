// Talking to the app, and keeping the page's draft there.

import { data } from "dom";

const token = new URLSearchParams(location.search).get("token");
const address = (path, fields = {}) => `${path}?${new URLSearchParams({ ...fields, token })}`;
const GONE = "The app does not answer. If it was stopped, start it again and open the new address.";
const LONGEST_PARTING = 30_000; // characters: a page that is closing may have two requests of this size on their way

/** Something that the user should read, rather than a fault of the page. */
export class Refusal extends Error {}

/** A promise of `{result, warnings}`. */
export async function ask(name, fields = {}, keepalive = false) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields), keepalive };
  const response = await fetch(address(`/call/${name}`), request).catch(() => Promise.reject(new Refusal(GONE)));
  const answer = response.ok ? await response.json() : { error: await response.text() };
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

export const call = async (name, fields) => (await ask(name, fields)).result;
export const downloadAddress = (name, fields) => address(`/download/${name}`, fields);

/** For work of which only the latest matters: while it runs, any number of further calls become one more run. */
export function coalesced(work) {
  let isRunning = false, isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}

/** The forms, and where the user is. Call `keepDraft` after changing it. */
export const draft = Object.fromEntries(Object.entries(data.draft).map(([name, text]) => [name, JSON.parse(text)]));
const textsOfDraft = () => Object.fromEntries(Object.entries(draft).map(([name, part]) => [name, JSON.stringify(part)]));
let kept = textsOfDraft();

async function send() {
  const texts = textsOfDraft(), changed = Object.entries(draft).filter(([name]) => texts[name] !== kept[name]);
  if (!changed.length) return;
  await ask("draft", Object.fromEntries(changed), JSON.stringify(changed).length < LONGEST_PARTING);
  kept = texts;
}

export const keepDraft = coalesced(send);
addEventListener("pagehide", send);
