// The panel that shows the user's playlist.

import { $, counted, fill, nameOf, row, say } from "./dom.js";
import { EMPTY, canUndo, change, playlist, typeTitle, undo, watch } from "./playlist.js";
import { download } from "./server.js";

const MOST_SKIPPED = 200;

function seedRow(seed) {
  const name = nameOf(seed);
  const act = () => change({ seeds: playlist.seeds.filter((other) => other !== seed) }, `Removed ${name}.`);
  const mark = seed.uri ? seed.matched === "name" && "matched by name" : "not found here";
  return row({ name, details: [seed.artist], uri: seed.uri ?? seed.given.uri, mark, action: "Remove", act });
}

function nearRow(seed, track) {
  const name = nameOf(track);
  const act = () => change({ seeds: playlist.seeds.map((other) => (other === seed ? track : other)) }, `Took ${name}.`);
  return row({ name, details: [track.artist], uri: track.uri, mark: `for “${seed.text}”`, action: "Use", act });
}

function draw() {
  const { title, seeds, skipped } = playlist;
  if ($("title").value !== title) $("title").value = title;
  fill("seeds", seeds.map(seedRow));
  const found = seeds.filter((seed) => seed.uri).length;
  const size = counted(seeds.length, "song") + (found < seeds.length ? `, ${found} of them found here` : "");
  say("seeds", seeds.length ? size : "Add songs, paste a playlist, or give just a title.");
  say("export", "");

  fill("near", seeds.flatMap((seed) => (seed.near ?? []).map((track) => nearRow(seed, track))));
  $("near-misses").hidden = !$("near").children.length;
  const lines = skipped.map(({ line, text, reason }) => ({ name: text, details: [`line ${line}`, reason] }));
  const rest = lines.splice(MOST_SKIPPED).length;
  if (rest) lines.push({ name: `and ${counted(rest, "more line")}`, details: [] });
  fill("unused", lines.map(row));
  $("leftovers").hidden = !skipped.length;
  drawButtons();
}

function drawButtons() {
  const { title, seeds, hint } = playlist;
  $("hint").hidden = !hint || Boolean(title.trim());
  $("hint").textContent = `Use its title: ${hint}`;
  $("undo").disabled = !canUndo();
  $("clear").disabled = !seeds.length && !title;
  $("save").disabled = !seeds.length;
}

watch(draw);
$("title").addEventListener("input", () => {
  typeTitle($("title").value);
  drawButtons();
});
$("hint").onclick = () => {
  change({ title: playlist.hint }, "Took its title.");
  $("title").focus();
};
$("clear").onclick = () => {
  change(EMPTY, "Cleared your playlist.");
  $("undo").focus();
};
$("undo").onclick = () => {
  undo();
  if (!canUndo()) $("seeds-heading").focus();
};
$("notice-undo").onclick = undo;
$("save").onclick = () => {
  const tracks = playlist.seeds.map(({ given, uri, name, artist, album }) => given ?? { uri, name, artist, album });
  download("export", "export", { title: playlist.title.trim(), tracks }, "segue-playlist.csv");
};
