// The page that `halfway show` writes. Its address names the record that is open, so the browser's history agrees with it.

import { Player } from "./player.js";

const sources = [...document.querySelectorAll("script.scene")];
const names = sources.map((source) => source.getAttribute("data-name") ?? "");
const named = () => Number(location.hash.slice(1)) - 1;
const picked = () => (sources[named()] ? named() : 0);
/** Each is parsed only when it is picked. */
const pickedScene = () => JSON.parse(sources[picked()].textContent);

const player = new Player(document.body, pickedScene(), (index) => (location.hash = String(index + 1)));
player.list(names, picked());
addEventListener("hashchange", () => {
  player.list(names, picked());
  player.open(pickedScene());
});
