// Starts the page. Each of these modules looks after one panel.

import "./editor.js";
import "./importer.js";
import "./search.js";
import "./suggestions.js";

import { $, counted, say } from "./dom.js";
import { restore } from "./playlist.js";
import { limits, load } from "./server.js";

restore();
load("info", "info", {}, (info) => {
  Object.assign(limits, info.limits);
  say("info", `${counted(info.playlists, "playlist")}, ${counted(info.tracks, "song")}`);
  $("synthetic").hidden = !info.synthetic;
  document.body.classList.toggle("synthetic", info.synthetic);
  $("cap").hidden = !info.artists;
  $("similar").hidden = !info.similar;
});
