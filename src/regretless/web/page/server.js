// Talking to the app, and keeping the page's draft there.

import { data } from "dom";

const token = new URLSearchParams(location.search).get("token");
const address = (path, fields = {}) => `${path}?${new URLSearchParams({ ...fields, token })}`;
const GONE = "The app does not answer. If it was stopped, start it again and open the new address.";
const LONGEST_PARTING = 60_000; // characters: browsers send no more than about this from a page that is closing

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
export const draft = JSON.parse(data.draft);
let kept = JSON.stringify(draft);

async function send() {
  const text = JSON.stringify(draft);
  if (text === kept) return;
  await ask("draft", draft, text.length < LONGEST_PARTING / 2);
  kept = text;
}

export const keepDraft = coalesced(send);
addEventListener("pagehide", send);
