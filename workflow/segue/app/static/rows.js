// A song or another person's playlist in a list, and the look inside such a playlist.

import { $, counted, fill, nameOf, row } from "./dom.js";
import { add } from "./playlist.js";
import { empty, load } from "./server.js";

export function trackRow(track, more) {
  const { artist, album, reason, uri } = track;
  return row({ name: nameOf(track), details: [artist, album], reason, uri, action: "Add", act: () => add([track]), ...more });
}

export function playlistRow({ id, pid, title, artists, length, similarity }, version) {
  const name = title ?? `Playlist ${pid}`;
  const alike = similarity !== undefined && `${Math.round(100 * Math.max(0, similarity))}% alike`;
  const act = () => lookInside(id, name, version);
  return row({ name, details: [alike, counted(length, "song"), artists], action: "Look inside", act });
}

function lookInside(id, name, version) {
  $("look-heading").textContent = name;
  $("add-all").disabled = true;
  empty("inside", "");
  $("look").showModal();
  load("inside", `playlists/${id}?${new URLSearchParams({ version })}`, {}, ({ tracks }) => {
    fill("inside", tracks.map((track) => trackRow(track)));
    Object.assign($("add-all"), { disabled: false, onclick: () => add(tracks) });
  });
}

$("back").onclick = () => $("look").close();
