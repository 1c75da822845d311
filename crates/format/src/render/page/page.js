// The page that `halfway show` writes. Its address names the record that is open, so the browser's history agrees with it.

import { Player, listScenes, picker } from "./player.js";

const sources = [...document.querySelectorAll("script.scene")];
const names = sources.map((source) => source.getAttribute("data-name") ?? "");
const named = () => Number(location.hash.slice(1)) - 1;
const picked = () => (sources[named()] ? named() : 0);
/** Each is parsed only when it is picked. */
const pickedScene = () => JSON.parse(sources[picked()].textContent);

const player = new Player(document.body, pickedScene());
picker.addEventListener("change", () => (location.hash = String(picker.selectedIndex + 1)));
listScenes(names, picked());
addEventListener("hashchange", () => {
  listScenes(names, picked());
  player.open(pickedScene());
});
