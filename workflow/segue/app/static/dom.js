// What every part of the page draws with. Names reach it only through textContent, so none can become markup.

const SPOTIFY_TRACK = /^(?:spotify:track:)?([0-9A-Za-z]{22})$/;
const NOTICE_MS = 8000;
const TYPING_PAUSE_MS = 150;

export const $ = (id) => document.getElementById(id);
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const nameOf = (track) => track.name ?? track.uri ?? track.text;

export function element(tag, text, properties) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function say(pane, text, failed = false) {
  $(`${pane}-status`).textContent = text;
  $(`${pane}-status`).classList.toggle("error", failed);
}

// Confirms an action within view, wherever the page is scrolled to.
let noticeTimer;
export function notify(text, undoable = false) {
  const covered = $("look").open;
  if (covered && text) say("inside", text);
  say("notice", covered ? "" : text);
  $("notice-undo").hidden = covered || !undoable;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(notify, NOTICE_MS, "");
}

export function row({ name, details, reason, uri, mark, action, act, dismiss }) {
  const [item, text, small] = [element("li"), element("div"), element("small", details.filter(Boolean).join(" · "))];
  const id = uri?.match(SPOTIFY_TRACK)?.[1];
  if (id) {
    const link = { href: `https://open.spotify.com/track/${id}`, target: "_blank", ariaLabel: `${name} on Spotify` };
    small.append(element("a", "Spotify", link));
  }
  text.append(element("bdi", name), small);
  if (reason) text.append(element("small", reason, { className: "reason" }));
  if (mark) text.append(element("mark", mark));
  item.append(text);
  if (action) item.append(element("button", action, { onclick: act, ariaLabel: `${action} ${name}` }));
  if (dismiss) {
    const labels = { title: "Not this one", ariaLabel: `Not this one: ${name}` };
    item.append(element("button", "✕", { onclick: dismiss, className: "dismiss", ...labels }));
  }
  return item;
}

// The keyboard keeps its place in a list that is drawn again.
export function fill(pane, items) {
  const place = [...$(pane).children].findIndex((item) => item.contains(document.activeElement));
  const control = document.activeElement.matches(".dismiss") ? ".dismiss" : "button";
  $(pane).replaceChildren(...items);
  const current = items[Math.max(0, Math.min(place, items.length - 1))];
  if ($(pane).classList.contains("long")) items.forEach((item) => reachByTab(item, item === current));
  if (place >= 0) (current?.querySelector(control) ?? $("query")).focus({ preventScroll: true });
}

// Tab stops at one row of a long list, and the arrow keys move to the others.
function reachByTab(item, reachable) {
  for (const control of item.querySelectorAll("a, button")) control.tabIndex = reachable ? 0 : -1;
}

for (const list of document.querySelectorAll(".long")) {
  list.onkeydown = (event) => {
    const item = event.target.closest("li");
    const moves = {
      ArrowDown: item?.nextSibling, ArrowUp: item?.previousSibling, Home: list.firstChild, End: list.lastChild,
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key].querySelector("button").focus();
  };
  list.addEventListener("focusin", (event) => {
    for (const control of list.querySelectorAll('[tabindex="0"]')) control.tabIndex = -1;
    reachByTab(event.target.closest("li") ?? list.firstChild, true);
  });
}

// After the first click of a double click, or the first beat of a held key, another song lies under the pointer.
function ignoreRepeat(event) {
  const repeated = event.detail > 1 || (event.repeat && event.key === "Enter");
  if (!repeated || !event.target.closest("button:not(#undo), a")) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreRepeat, true);
addEventListener("keydown", ignoreRepeat, true);

export function whenTypingPauses(act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, TYPING_PAUSE_MS);
  };
}
