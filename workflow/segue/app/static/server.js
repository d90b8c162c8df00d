// Asking the server, and coping while it is slow or away.

import { $, element, fill, say } from "./dom.js";

const SLOW_MS = 1500;
const PATIENCE_MS = 30_000;
const RETRY_MS = 2000;
// What a proxy answers for a server that is down.
const AWAY = [502, 503, 504];

// Filled in once the server has said what it takes.
export const limits = {};
const pending = new Map();

export const json = (body) => ({
  method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body),
});

// The answer, or a refusal with its `error`, or null if the server is away.
async function call(path, options, signal) {
  try {
    const response = await fetch(`api/${path}`, { ...options, signal });
    if (AWAY.includes(response.status)) return null;
    if (response.headers.get("Content-Type")?.includes("json")) return await response.json();
    return response.ok ? await response.blob() : { error: `${response.status} ${response.statusText}` };
  } catch {
    return null;
  }
}

// A pane shows the answer to its latest request alone, in whatever order the answers arrive. While the server is
// away it asks again by itself, unless it is asked `once`, as an import is: that must not land at a surprising time.
export async function load(pane, path, options, show, how = {}) {
  const { once = false, refused = () => $(pane) && fill(pane, []) } = how;
  pending.get(pane)?.abort();
  const request = new AbortController();
  const latest = () => pending.get(pane) === request;
  pending.set(pane, request);
  $(pane)?.setAttribute("aria-busy", true);
  const timers = [
    setTimeout(() => latest() && say(pane, "Waiting for the server…"), SLOW_MS),
    setTimeout(() => request.abort(), PATIENCE_MS),
  ];
  const answer = await call(path, options, request.signal);
  timers.forEach(clearTimeout);
  if (!latest()) return;
  if (!answer) {
    const again = () => latest() && load(pane, path, options, show, how);
    say(pane, `The server does not answer.${once ? "" : " Trying again…"}`, true);
    if (once) $(`${pane}-status`).append(element("button", "Try again", { onclick: again }));
    else setTimeout(again, RETRY_MS);
    return;
  }
  $(pane)?.removeAttribute("aria-busy");
  say(pane, answer.error ?? "", Boolean(answer.error));
  (answer.error ? refused : show)(answer);
}

export function empty(pane, text) {
  pending.get(pane)?.abort();
  pending.delete(pane);
  $(pane).removeAttribute("aria-busy");
  fill(pane, []);
  say(pane, text);
}

export function download(pane, path, body, name) {
  const save = (file) => {
    const href = URL.createObjectURL(file);
    element("a", "", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    say(pane, `Downloaded as ${name}.`);
  };
  load(pane, path, json(body), save, { once: true });
}
