// The user's playlist: its changes, their undoing, and the copy that the browser keeps.

import { counted, nameOf, notify, say } from "./dom.js";
import { limits } from "./server.js";

const KEY = "segue.playlist";
const FORMAT = 1;
export const EMPTY = { title: "", seeds: [], skipped: [], hint: null, dismissed: [] };

export let playlist = EMPTY;
// For each change, the playlist `before` it and the title `after` it.
let changes = [];
const watchers = [];

export const watch = (watcher) => watchers.push(watcher);
export const canUndo = () => changes.length > 0;

export function change(parts, confirmation) {
  const before = playlist;
  playlist = { ...playlist, ...parts };
  changes.push({ before, after: playlist.title });
  publish();
  notify(confirmation, true);
}

export function add(tracks) {
  const held = new Set(playlist.seeds.map((seed) => seed.uri));
  const fresh = tracks.filter(({ uri }) => !held.has(uri) && held.add(uri));
  const what = tracks.length === 1 ? nameOf(tracks[0]) : counted(fresh.length, "song");
  if (!fresh.length) return notify(`Your playlist has ${tracks.length === 1 ? what : "these songs"} already.`);
  if (playlist.seeds.length + fresh.length > limits.tracks) {
    return notify(`A playlist holds at most ${counted(limits.tracks, "song")}.`);
  }
  change({ seeds: [...playlist.seeds, ...fresh] }, `Added ${what}.`);
}

export function dismiss(track) {
  change({ dismissed: [...playlist.dismissed, track.uri] }, `${nameOf(track)} will not be suggested.`);
}

// Typing is no change to undo, and a title typed since a change outlasts its undoing.
export function typeTitle(title) {
  playlist = { ...playlist, title };
  keep();
}

export function undo() {
  const { before, after } = changes.pop();
  const retitled = before.title !== after && playlist.title === after;
  playlist = { ...EMPTY, ...before, title: retitled ? before.title : playlist.title };
  publish();
  notify("Undone.");
}

function publish() {
  keep();
  watchers.forEach((watcher) => watcher());
}

// The last change is kept too where there is room, so that Undo works after a reload.
function keep() {
  for (const last of [changes.slice(-1), []]) {
    try {
      localStorage.setItem(KEY, JSON.stringify({ format: FORMAT, playlist, changes: last }));
      return say("kept", "");
    } catch {
      say("kept", "This browser cannot keep your playlist. Download it before you leave.", true);
    }
  }
}

export function restore() {
  try {
    const kept = JSON.parse(localStorage.getItem(KEY));
    if (kept?.format === FORMAT) [playlist, changes] = [{ ...EMPTY, ...kept.playlist }, kept.changes];
  } catch {
    // Storage is switched off, which `keep` reports once there is something to lose.
  }
  notify("");
  watchers.forEach((watcher) => watcher());
}

// Tabs share one playlist, or each would overwrite what the other keeps.
addEventListener("storage", ({ key }) => key === KEY && restore());
addEventListener("pageshow", ({ persisted }) => persisted && restore());
