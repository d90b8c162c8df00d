// The search box and its results.

import { $, counted, fill, say, whenTypingPauses } from "./dom.js";
import { playlistRow, trackRow } from "./rows.js";
import { empty, limits, load } from "./server.js";

const FIRST = 10;
const MORE = 50;

function search(n = FIRST) {
  const [kind, query] = [$("kind").value, $("query").value.trim()];
  const [noun, toRow] = kind === "tracks" ? ["song", (track) => trackRow(track)] : ["playlist", playlistRow];
  $("query").placeholder = kind === "tracks" ? "Song or artist" : "Playlist title";
  if (n === FIRST) $("more").hidden = true;
  if (!query) return empty("found", "");
  load("found", `${kind}?${new URLSearchParams({ q: query, n })}`, {}, ({ [kind]: found, total, corrected, version }) => {
    const shown = $("found").children.length;
    fill("found", found.map((each) => toRow(each, version)));
    if (n === FIRST) $("found").scrollTop = 0;
    else $("found").children[shown]?.querySelector("button").focus();
    const part = found.length < total ? `The first ${found.length} of ` : "";
    const spelling = corrected ? ", spelled a little differently" : "";
    say("found", total ? `${part}${counted(total, noun)}${spelling}.` : `No ${noun}s found.`);
    $("more").hidden = found.length >= Math.min(total, limits.n);
    $("more").onclick = () => search(Math.min(n + MORE, limits.n));
  });
}

$("search").onsubmit = (event) => {
  event.preventDefault();
  search();
};
$("query").oninput = whenTypingPauses(search);
$("kind").onchange = () => search();
