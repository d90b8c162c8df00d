// Names reach the page only through textContent, so none can become markup.

const $ = (id) => document.getElementById(id);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const MOST_UNUSED = 200;

let playlist = { seeds: [], unused: [], hint: null };
const earlier = [];
const pending = new Map();
let limits = {};
let imported = null;

async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Is segue serve still running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `${response.status} ${response.statusText}` }));
  throw Object.assign(new Error(refusal.error), { choices: refusal.choices });
}

function say(pane, text, failed = false) {
  $(`${pane}-status`).textContent = text;
  $(`${pane}-status`).classList.toggle("error", failed);
}

// A pane shows the answer to its latest request alone, in whatever order the answers arrive.
async function load(pane, path, options, show, fail = () => fill(pane, [])) {
  const ticket = {};
  pending.set(pane, ticket);
  $(pane)?.setAttribute("aria-busy", true);
  const outcome = await call(path, options).then((response) => response.json()).catch((error) => error);
  if (pending.get(pane) !== ticket) return;
  $(pane)?.removeAttribute("aria-busy");
  if (!(outcome instanceof Error)) return show(outcome);
  say(pane, outcome.message, true);
  fail(outcome);
}

function empty(pane, text) {
  pending.delete(pane);
  $(pane).removeAttribute("aria-busy");
  fill(pane, []);
  say(pane, text);
}

// The keyboard keeps its place in a list that is drawn again.
function fill(pane, items) {
  const place = [...$(pane).children].findIndex((item) => item.contains(document.activeElement));
  $(pane).replaceChildren(...items);
  if (place >= 0) (items[Math.min(place, items.length - 1)]?.querySelector("button") ?? $("query")).focus();
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function row({ name, details, mark, action, act }) {
  const [item, text] = [element("li"), element("div")];
  text.append(element("bdi", name), element("small", details.filter(Boolean).join(" · ")));
  if (mark) text.append(element("mark", mark));
  item.append(text);
  if (action) {
    item.append(Object.assign(element("button", action), { onclick: act, ariaLabel: `${action} ${name}` }));
  }
  return item;
}

function trackRow(track) {
  const act = () => {
    if (!playlist.seeds.some((seed) => seed.uri === track.uri)) change({ seeds: [...playlist.seeds, track] });
    else say("seeds", `${track.name ?? track.uri} is in the playlist already.`);
  };
  return row({ name: track.name ?? track.uri, details: [track.artist, track.album], action: "Add", act });
}

function seedRow(seed) {
  return row({
    name: seed.name ?? seed.uri ?? seed.text,
    details: [seed.artist],
    mark: seed.uri ? seed.matched === "name" && "matched by name" : "not in the corpus",
    action: "Remove",
    act: () => change({ seeds: playlist.seeds.filter((other) => other !== seed) }),
  });
}

function playlistRow({ id, pid, title, artists, length, similarity }) {
  const details = [similarity !== undefined && `similarity ${similarity.toFixed(2)}`, counted(length, "track"), artists];
  const show = (found) => change({ seeds: found.tracks, unused: [], hint: found.title }, "");
  const act = () => load("seeds", `playlists/${id}`, {}, show, () => {});
  return row({ name: title ?? `Playlist ${pid}`, details, action: "Open", act });
}

function question(n) {
  const asked = { tracks: playlist.seeds.map((seed) => seed.uri), title: $("title").value, n };
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(asked) };
}

function change(changes, title = $("title").value) {
  earlier.push([playlist, $("title").value]);
  playlist = { ...playlist, ...changes };
  $("title").value = title;
  draw();
}

function draw() {
  const { seeds, unused } = playlist;
  fill("seeds", seeds.map(seedRow));
  say("seeds", seeds.length ? counted(seeds.length, "track") : "Add tracks, paste a playlist, or give just a title.");
  const lines = unused.map(({ line, text, reason }) => ({ name: text, details: [`line ${line}`, reason] }));
  if (lines.length > MOST_UNUSED) {
    lines.splice(MOST_UNUSED, Infinity, { name: `and ${counted(unused.length - MOST_UNUSED, "more line")}`, details: [] });
  }
  fill("unused", lines.map(row));
  $("leftovers").hidden = !unused.length;
  $("undo").disabled = !earlier.length;
  answer();
}

function answer() {
  const title = $("title").value.trim();
  $("hint").hidden = !playlist.hint || Boolean(title);
  $("hint").textContent = `Use its title: ${playlist.hint}`;
  $("download").disabled = !playlist.seeds.length && !title;
  for (const [pane, path, n, toRow] of [
    ["tracks", "continue", Number($("count").value), trackRow],
    ["playlists", "similar", 10, playlistRow],
  ]) {
    if ($("download").disabled) empty(pane, "Nothing yet: the playlist is empty.");
    else load(pane, path, question(n), (found) => {
      fill(pane, found[pane].map(toRow));
      say(pane, found.notes.join(" "));
    });
  }
}

function search() {
  const [kind, query] = [$("kind").value, $("query").value.trim()];
  $("query").placeholder = kind === "tracks" ? "Title or artist" : "Title or pid";
  if (!query) return empty("found", "");
  load("found", `${kind}?${new URLSearchParams({ q: query })}`, {}, (found) => {
    fill("found", found[kind].map(kind === "tracks" ? trackRow : playlistRow));
    say("found", found[kind].length ? "" : `No ${kind} found.`);
  });
}

function read(body, choice) {
  imported = body;
  $("chooser").hidden = !choice;
  if (body.size > limits.bytes) return say("import", `That is over the limit of ${counted(limits.bytes, "byte")}.`, true);
  const show = ({ seeds, unused, export_title }) => {
    if (!seeds.length && !unused.length) return say("import", "That holds no tracks.", true);
    say("import", "");
    change({ seeds, unused, hint: export_title });
  };
  load("import", `match?${new URLSearchParams(choice && { playlist: choice })}`, { method: "POST", body }, show, offer);
}

function offer({ choices }) {
  if (!choices) return;
  const options = choices.map((name, place) => new Option(name || "Untitled", `#${place + 1}`));
  $("choice").replaceChildren(new Option("Choose…", ""), ...options);
  $("chooser").hidden = false;
  say("import", `That holds ${counted(choices.length, "playlist")}.`);
  $("choice").focus();
}

async function download() {
  try {
    const response = await call("continue?format=csv", question(Number($("count").value)));
    const href = URL.createObjectURL(await response.blob());
    Object.assign(element("a"), { href, download: "segue-tracks.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    say("tracks", error.message, true);
  }
}

function whenTypingPauses(act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, 150);
  };
}

$("search").onsubmit = (event) => {
  event.preventDefault();
  search();
};
$("query").oninput = whenTypingPauses(search);
$("kind").onchange = search;
$("use").onclick = () => read(new Blob([$("paste").value]));
$("file").onclick = () => ($("file").value = "");
$("file").onchange = () => $("file").files.length && read($("file").files[0]);
$("choice").onchange = () => $("choice").value && read(imported, $("choice").value);
$("title").oninput = whenTypingPauses(answer);
$("count").onchange = answer;
$("download").onclick = download;
$("clear").onclick = () => change({ seeds: [], unused: [], hint: null }, "");
$("hint").onclick = () => {
  change({}, playlist.hint);
  $("title").focus();
};
$("undo").onclick = () => {
  [playlist, $("title").value] = earlier.pop();
  draw();
  if (!earlier.length) $("clear").focus();
};

draw();
load("info", "info", {}, (info) => {
  limits = info.limits;
  $("info-status").textContent = `${counted(info.playlists, "playlist")}, ${counted(info.tracks, "track")}; ranked by ${info.method}`;
  $("synthetic").hidden = !info.synthetic;
}, () => {});
