// Pasted lines and opened files. What is no playlist is refused here, and the user's own stays as it is.

import { $, counted, say } from "./dom.js";
import { change } from "./playlist.js";
import { limits, load } from "./server.js";

const refuse = (cause) => say("import", `${cause.replace(/\.$/, "")}. Your playlist is unchanged.`, true);

function read(body, choice) {
  $("chooser").hidden = !choice;
  $("choice").onchange = () => $("choice").value && read(body, $("choice").value);
  if (body.size > limits.bytes) return refuse(`That is over the limit of ${counted(limits.bytes, "byte")}`);
  const path = `match?${new URLSearchParams(choice && { playlist: choice })}`;
  const refused = ({ error, choices }) => (choices ? offer(choices) : refuse(error));
  load("import", path, { method: "POST", body }, take, { once: true, refused });
}

function take({ seeds, unused, export_title: hint }) {
  const songLines = new Set(seeds.map((seed) => seed.line));
  const skipped = unused.filter(({ line }) => !songLines.has(line));
  if (!seeds.length) {
    return refuse(`That holds no songs${skipped.length ? ` (line ${skipped[0].line}: ${skipped[0].reason})` : ""}`);
  }
  if (!seeds.some((seed) => seed.uri || seed.known_artist || seed.did_you_mean.length)) {
    return refuse("No song or artist in that is known here");
  }
  const matched = seeds.filter((seed) => seed.uri).length;
  const found = `Found ${matched.toLocaleString("en")} of ${counted(seeds.length, "song")}.`;
  const near = seeds.filter((seed) => seed.did_you_mean.length).length;
  say("import", near ? `${found} For ${near} more, see “Did you mean” under your playlist.` : found);
  change({ seeds: seeds.map(kept), skipped, hint }, found);
}

// Only what the page needs, since the browser has little room for it.
function kept({ uri, name, artist, album, matched, text, given, did_you_mean: near }) {
  return uri ? { uri, name, artist, album, matched } : { text, given, near };
}

function offer(choices) {
  const options = choices.map((name, place) => new Option(name || "Untitled", `#${place + 1}`));
  $("choice").replaceChildren(new Option("Choose…", ""), ...options);
  $("chooser").hidden = false;
  say("import", `That holds ${counted(choices.length, "playlist")}.`);
  $("choice").focus();
}

$("use").onclick = () => read(new Blob([$("paste").value]));
$("file").onclick = () => ($("file").value = "");
$("file").onchange = () => $("file").files.length && read($("file").files[0]);
