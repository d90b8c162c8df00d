// The suggested songs and the similar playlists, which follow each change.

import { $, fill, say, whenTypingPauses } from "./dom.js";
import { playlist, watch } from "./playlist.js";
import { playlistRow, trackRow } from "./rows.js";
import { download, empty, json, load } from "./server.js";

const SIMILAR = 10;

// A song that is not known here goes as it was given, since its artist may be.
const asked = (seed) => seed.uri ?? seed.given ?? null;
const question = (n) => ({ tracks: playlist.seeds.map(asked), title: playlist.title, n });
const count = () => Number($("count").value);

function suggest() {
  const nothing = !playlist.seeds.length && !playlist.title.trim();
  $("download").disabled = nothing;
  say("csv", "");
  for (const [pane, path, n, toRow] of [
    ["tracks", "continue", count(), trackRow],
    ["playlists", "similar", SIMILAR, playlistRow],
  ]) {
    if (nothing || $(pane).closest("[hidden]")) empty(pane, "Nothing yet: your playlist is empty.");
    else load(pane, path, json(question(n)), (found) => {
      fill(pane, found[pane].map((each) => toRow(each, found.version)));
      say(pane, found.notes.join(" "));
    });
  }
}

watch(suggest);
$("title").addEventListener("input", whenTypingPauses(suggest));
$("count").onchange = suggest;
$("download").onclick = () => download("csv", "continue?format=csv", question(count()), "segue-tracks.csv");
