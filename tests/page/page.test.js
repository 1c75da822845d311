// Drives the pictures of `halfway show` in Chromium. HALFWAY names the command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [BLUE, ORANGE] = ["47,116,208", "217,89,28"];
const folder = mkdtempSync(join(tmpdir(), "halfway-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const troubles = [];
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(troubles, []);
});

/** Two pieces pass each other at a niche. */
const PASSING = {
  format: 1,
  puzzle: { rules: "mapf", board: ["#.#", "..."], starts: [[0, 1], [2, 1]], goals: [[2, 1], [0, 1]] },
  status: "optimal", length: 4, lower_bound: 4, sum_of_costs: 7,
  plan: [[[0, 1], [2, 1]], [[1, 1], [2, 1]], [[1, 0], [1, 1]], [[1, 1], [0, 1]], [[2, 1], [0, 1]]],
};
/** One piece hops right and then down and to the left. */
const CHAIN = {
  format: 1,
  puzzle: {
    rules: "jump", directions: 6, chains: true, kinds: ["a", "b", "b"], board: ["...", "...", "..."],
    starts: [[0, 0], [1, 0], [1, 1]], goals: [[0, 2], [1, 0], [1, 1]],
  },
  status: "optimal", length: 1, lower_bound: 1,
  plan: [[[0, 0], [1, 0], [1, 1]], [[0, 2], [1, 0], [1, 1]]], hops: [[[2, 0], [0, 2]]],
};

async function show(records, extension = "html", options = {}) {
  const file = join(folder, `plan.${extension}`);
  const input = records.map((record) => JSON.stringify(record)).join("\n");
  execFileSync(process.env.HALFWAY ?? "halfway", ["show", "-o", file], { input, stdio: "pipe" });
  const page = await browser.newPage({ viewport: { width: 900, height: 600 }, ...options });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => request.url().startsWith("file:") || troubles.push(request.url()));
  // With the clock stopped, the test decides how far pieces have glided.
  if (extension === "html") {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
  }
  await page.goto(pathToFileURL(file).href);
  if (extension === "html") await page.clock.runFor(100);
  return page;
}

async function press(page, key, milliseconds = 2000) {
  await page.keyboard.press(key);
  await page.clock.runFor(milliseconds);
}

/** The middle of all the pixels of one colour, their number, and the canvas's box. */
function blob(page, colour) {
  return page.locator("canvas").evaluate((canvas, colour) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const [red, green, blue] = colour.split(",").map(Number);
    const isSolid = (at) => data[4 * at] === red && data[4 * at + 1] === green && data[4 * at + 2] === blue;
    const [xs, ys] = [[], []];
    for (let at = 0; at < data.length / 4; at++) {
      // Only a piece is this thick: goals, their labels and routes are not.
      if ([-1, 0, 1].every((row) => [-1, 0, 1].every((column) => isSolid(at + 5 * (row * canvas.width + column))))) {
        xs.push(at % canvas.width);
        ys.push(Math.floor(at / canvas.width));
      }
    }
    const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
    return { x: middle(xs), y: middle(ys), width: canvas.width, height: canvas.height, top: canvas.getBoundingClientRect().top };
  }, colour);
}

/** Small boards are centred, with 80 pixels to a cell. `middle` is the point of the board at the centre. */
async function assertAt(page, colour, middle, [x, y]) {
  const found = await blob(page, colour);
  const at = [middle[0] + (found.x - found.width / 2) / 80, middle[1] + (found.y - found.height / 2) / 80];
  assert.ok(Math.hypot(at[0] - x, at[1] - y) < 0.15, `the piece is at ${at}, and not at ${[x, y]}`);
}

async function assertPassingAt(page, step) {
  await assertAt(page, BLUE, [1, 0.5], PASSING.plan[step][0]);
  await assertAt(page, ORANGE, [1, 0.5], PASSING.plan[step][1]);
  assert.equal(await page.textContent("#clock"), `Step ${step} of 4`);
}

function pixel(page, x, y) {
  return page.locator("canvas").evaluate((canvas, [x, y]) => {
    return canvas.getContext("2d").getImageData(canvas.width / 2 + x, canvas.height / 2 + y, 1, 1).data.slice(0, 3).join();
  }, [x, y]);
}

test("keys, buttons and the scrubber move the pieces", async () => {
  const page = await show([PASSING]);
  assert.equal(await page.textContent("#verdict"), "Optimal: 4 steps, and no plan is shorter");
  await assertPassingAt(page, 0);
  for (const [key, step] of [["ArrowRight", 1], ["ArrowRight", 2], ["End", 4], ["ArrowLeft", 3], ["Home", 0], ["ArrowLeft", 0]]) {
    await press(page, key);
    await assertPassingAt(page, step);
  }
  await page.click("#forward");
  await page.clock.runFor(2000);
  await assertPassingAt(page, 1);
  await page.fill("#scrubber", "3");
  await page.clock.runFor(50);
  await assertPassingAt(page, 3);
});

test("pieces glide while playing, at the speed chosen, and rest on cells when paused", async () => {
  const page = await show([PASSING]);
  await press(page, "Space", 150);
  await assertAt(page, BLUE, [1, 0.5], [0.5, 1]);
  await press(page, "Space");
  await assertPassingAt(page, 1);
  await press(page, "ArrowUp");
  await press(page, "Space", 500);
  await assertPassingAt(page, 4);
  assert.equal(await page.textContent("#play"), "Play");
});

test("a click on a piece shows its route", async () => {
  const page = await show([PASSING]);
  const { x, y, top } = await blob(page, BLUE);
  assert.notEqual(await pixel(page, 0, -20), BLUE);
  await page.mouse.click(x, y + top);
  await page.clock.runFor(50);
  assert.equal(await page.textContent("#selection"), "Piece a is on (x,y) = (0,1), and goes from (0,1) to (2,1).");
  assert.equal(await pixel(page, 0, -20), BLUE);
  await press(page, "]");
  assert.match(await page.textContent("#selection"), /^Piece b is on/);
  assert.notEqual(await pixel(page, 0, -20), BLUE);
});

test("the view pans, zooms and fits again", async () => {
  const page = await show([PASSING]);
  await page.mouse.move(100, 300);
  await page.mouse.down();
  await page.mouse.move(180, 300);
  await page.mouse.up();
  await page.clock.runFor(50);
  await assertAt(page, BLUE, [1, 0.5], [1, 1]);
  await press(page, "0");
  await press(page, "-");
  await assertAt(page, BLUE, [1, 0.5], [1 - 1 / 1.4, 0.5 + 0.5 / 1.4]);
});

test("a chain hops by way of each landing, on a triangular lattice", async () => {
  const page = await show([CHAIN]);
  const middle = [1.5, Math.sqrt(3) / 2];
  await assertAt(page, BLUE, middle, [0, 0]);
  await press(page, "Space", 430);
  await assertAt(page, BLUE, middle, [2, 0]);
  await page.clock.runFor(1000);
  await assertAt(page, BLUE, middle, [1, Math.sqrt(3)]);
});

test("a record with no plan says why, and a record's text stays text", async () => {
  const file = '<!--<script><img src=x onerror="window.ran = true">';
  const stopped = { format: 1, puzzle: PASSING.puzzle, status: "unknown", lower_bound: 3, source: { file } };
  const page = await show([PASSING, stopped]);
  await page.selectOption("#picker", { index: 1 });
  await page.clock.runFor(50);
  assert.match(await page.textContent("#verdict"), /stopped; any plan needs at least 3 steps/);
  assert.ok((await page.textContent("#about")).endsWith(file));
  assert.ok(await page.isDisabled("#play"));
  assert.equal(await page.locator("img").count(), 0);
  await assertAt(page, ORANGE, [1, 0.5], [2, 1]);
});

test("the theme follows the system, and can be switched", async () => {
  const page = await show([PASSING], "html", { colorScheme: "dark" });
  assert.equal(await pixel(page, -300, 0), "18,21,27");
  await press(page, "t");
  assert.equal(await pixel(page, -300, 0), "255,255,255");
});

test("the picture's pieces follow the plan", async () => {
  const page = await show([PASSING], "svg");
  const placesAt = (seconds) => page.evaluate((seconds) => {
    document.documentElement.pauseAnimations();
    document.documentElement.setCurrentTime(seconds);
    return [...document.querySelectorAll("animateTransform")].map(({ parentNode }) => {
      const { e, f } = parentNode.transform.animVal[0].matrix;
      return [Math.round(e) / 100, Math.round(f) / 100];
    });
  }, seconds);
  for (const [step, position] of PASSING.plan.entries()) assert.deepEqual(await placesAt(1.2 + 0.3 * step), position);
  assert.deepEqual(await placesAt(1.35), [[0.5, 1], [2, 1]]);
});

test("a lane has its arrow, and pieces of one kind share a colour", async () => {
  const ends = [[0, 0], [2, 0]];
  const pixels = async (board) => {
    const puzzle = { rules: "mapf", board, kinds: ["cart", "cart"], starts: ends, goals: ends };
    const page = await show([{ format: 1, puzzle, status: "optimal", length: 0, lower_bound: 0, sum_of_costs: 0, plan: [ends] }]);
    await assertAt(page, BLUE, [1, 0], [1, 0]);
    return page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  };
  assert.equal(new Set([await pixels(["..."]), await pixels([".>."]), await pixels([".<."]), await pixels([".>."])]).size, 3);
});
