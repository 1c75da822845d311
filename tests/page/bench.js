// Usage: node tests/page/bench.js SITE MAZES. Measures the playground's size and speed, and the player's frame rate.
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { halfway, launch, serve, settled, solve } from "./browser.js";

const RUNS = 9;
const [site, mazes] = process.argv.slice(2);
const address = await serve(site);
const median = (values) => values.toSorted((first, second) => first - second)[values.length >> 1].toFixed(1);

const files = readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
for (const [name, compress] of [["gzip", gzipSync], ["brotli", brotliCompressSync]]) {
  const sizes = files.map((file) => compress(readFileSync(join(file.parentPath, file.name))).length);
  console.log(`every file, by ${name}: ${sizes.reduce((sum, size) => sum + size)} bytes`);
}

/** Each run has a browser of its own, which has compiled nothing yet. */
async function time(name, paths, words) {
  const [clicks, firsts, natives] = [[], [], []];
  const spent = (records) => records.reduce((sum, record) => sum + 1000 * JSON.parse(record).stats.seconds, 0);
  for (let run = 0; run < RUNS; run++) {
    const browser = await launch();
    const page = await browser.newPage({ reducedMotion: "reduce" });
    await page.goto(address);
    await settled(page);
    await page.setInputFiles("#files", paths);
    // About as long as a hand takes to reach the button.
    await page.waitForTimeout(500);
    const { answers, milliseconds } = await solve(page);
    clicks.push(milliseconds);
    firsts.push(spent(answers.map(({ record }) => record)));
    await browser.close();
    natives.push(spent(halfway([...words, paths[0], "--json", "--threads", "1"]).trim().split("\n")));
  }
  console.log(`${name}: click to answers ${median(clicks)} ms; solving ${median(firsts)} ms; native ${median(natives)} ms`);
}

await time("mazes", [mazes], ["ghosts"]);
await time("depot", ["examples/depot.scen", "examples/depot.map"], ["mapf"]);
await time("checkers", ["examples/checkers.toml"], ["jump"]);

const folder = mkdtempSync(join(tmpdir(), "halfway-"));
const [map, file] = ["crowd.map", "crowd.html"].map((name) => join(folder, name));
writeFileSync(map, `type octile\nheight 64\nwidth 64\nmap\n${`${".".repeat(64)}\n`.repeat(64)}`);
const scenario = halfway(["generate", "mapf", "--agents", "1000", "--map", map]);
halfway(["show", "-o", file], halfway(["mapf", "-", "--map", map, "--json"], scenario));
const browser = await launch();
const page = await browser.newPage();
await page.goto(pathToFileURL(file).href);
for (const key of ["r", "Space"]) await page.keyboard.press(key);
const frames = await page.evaluate(async () => {
  let frames = 0;
  for (const end = performance.now() + 5000; performance.now() < end; frames++) await new Promise(requestAnimationFrame);
  return frames;
});
console.log(`1,000 agents with Routes on: ${frames / 5} frames a second`);
await browser.close();
rmSync(folder, { recursive: true });
