// The suggested songs and the similar playlists, which follow each change.

import { $, counted, fill, say, whenTypingPauses } from "./dom.js";
import { change, dismiss, playlist, watch } from "./playlist.js";
import { playlistRow, trackRow } from "./rows.js";
import { download, empty, json, load } from "./server.js";

const SIMILAR = 10;

// A song that is not known here goes as it was given, since its artist may be.
const asked = (seed) => seed.uri ?? seed.given ?? null;
const question = (n) => ({ tracks: playlist.seeds.map(asked), title: playlist.title, n });
const continuation = () => ({
  ...question(Number($("count").value)),
  exclude: playlist.dismissed.length ? playlist.dismissed : null,
  max_per_artist: Number($("cap").value) || null,
});
const suggestionRow = (track) => trackRow(track, { dismiss: () => dismiss(track) });

function suggest() {
  const nothing = !playlist.seeds.length && !playlist.title.trim();
  $("download").disabled = nothing;
  $("readmit").hidden = !playlist.dismissed.length;
  $("readmit").textContent = `Bring back ${counted(playlist.dismissed.length, "hidden song")}`;
  say("csv", "");
  for (const [pane, path, body, toRow] of [
    ["tracks", "continue", continuation(), suggestionRow],
    ["playlists", "similar", question(SIMILAR), playlistRow],
  ]) {
    if (nothing || $(pane).closest("[hidden]")) empty(pane, "Nothing yet: your playlist is empty.");
    else load(pane, path, json(body), (found) => {
      fill(pane, found[pane].map((each) => toRow(each, found.version)));
      say(pane, found.notes.join(" "));
    });
  }
}

watch(suggest);
$("title").addEventListener("input", whenTypingPauses(suggest));
$("count").onchange = $("cap").onchange = suggest;
$("readmit").onclick = () => {
  change({ dismissed: [] }, "The hidden songs may be suggested again.");
  $("download").focus({ preventScroll: true });
};
$("download").onclick = () => download("csv", "continue?format=csv", continuation(), "segue-tracks.csv");
