// Stop and reload rest on what browsers do differently, so these run in two. Puppeteer drives them, as Playwright needs a Firefox of its own.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { chromiumPath, firefoxPath, serve, settled, solve } from "./browser.js";
import { TEXT, drop, example } from "./visitor.js";

const BROWSERS = {
  Chromium: { executablePath: chromiumPath(), args: ["--force-prefers-reduced-motion", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] },
  Firefox: { browser: "firefox", executablePath: firefoxPath(), extraPrefsFirefox: { "ui.prefersReducedMotion": 1 } },
};
const address = await serve("site");

const textOf = (page, selector) => page.$eval(selector, ({ textContent }) => textContent);
const shows = (page, selector, words) => page.waitForFunction((selector, words) => document.querySelector(selector).textContent.includes(words), {}, selector, words);
const fill = (page, selector, value) => page.$eval(selector, (field, value) => Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true })), value);

/** Starts a search that would take minutes, and waits for its first plan. */
async function searchLong(page) {
  await drop(page, { "depot.scen": example("depot.scen"), "depot.map": example("depot.map") });
  await page.select("[name=objective]", "sum_of_costs");
  await fill(page, "[name=seconds]", "600");
  await page.click("#solve");
  await page.waitForFunction(() => /plan \d/.test(document.getElementById("closing").textContent));
}

/** Agents that follow each other along a winding corridor, so that an easy search has a large record. */
function convoy(side, agents) {
  const wall = "@".repeat(side - 1);
  const rows = Array.from({ length: side }, (_, y) => [".".repeat(side), `${wall}.`, ".".repeat(side), `.${wall}`][y % 4]);
  const trips = Array.from({ length: agents }, (_, x) => `0 winding.map ${side} ${side} ${x} 0 ${x} ${side - 1} 0`);
  return { "winding.map": `type octile\nheight ${side}\nwidth ${side}\nmap\n${rows.join("\n")}\n`, "convoy.scen": `version 1\n${trips.join("\n")}\n` };
}

for (const [name, options] of Object.entries(BROWSERS)) {
  const browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1280, height: 900 } });
  after(() => browser.close());

  const scenario = (title, body) => test(`${name}: ${title}`, { timeout: 120_000 }, async () => {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(address);
    await settled(page);
    await body(page).finally(() => page.close());
    assert.deepEqual(errors, []);
  });

  scenario("Stop keeps the best plan, though a limit is mistyped, and a double click starts no other search", async (page) => {
    await searchLong(page);
    assert.equal(await textOf(page, "#verdict"), "Solving…");
    await fill(page, "[name=seconds]", "-1");
    await page.click("#solve");
    await settled(page);
    assert.match(await textOf(page, "#verdict"), /^Feasible: a sum of costs/);
    assert.match(await textOf(page, "#standing"), /you stopped it/);
    await fill(page, "[name=seconds]", "600");
    await page.$eval("#solve", (button) => button.click());
    await shows(page, "#solve", "Stop");
    await page.click("#solve", { count: 2, delay: 100 });
    await settled(page);
    assert.equal(await textOf(page, "#solve"), "Solve");
  });

  scenario("a reload keeps a large plan, with its step, zoom and selection", async (page) => {
    await drop(page, convoy(101, 60));
    await fill(page, "[name=seconds]", "60");
    const [{ record }] = (await solve(page)).answers;
    assert.ok(record.length > 2_000_000, `${record.length}`);
    await page.focus("#finder");
    for (const key of ["7", "Enter", "+", "+", "+", "End", "ArrowLeft"]) await page.keyboard.press(key);
    await page.waitForFunction((step) => history.state.view?.step === step, {}, JSON.parse(record).length - 1);
    const look = () => page.evaluate(async () => {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      return [...["verdict", "clock", "selection"].map((id) => document.getElementById(id).textContent), document.getElementById("board").toDataURL()];
    });
    const before = await look();
    await page.reload();
    await settled(page);
    const after = await look();
    assert.deepEqual(after.slice(0, 3), before.slice(0, 3));
    assert.ok(after[3] === before[3], "the board looks otherwise");
  });

  scenario("a reload asks first during a search, and not after it", async (page) => {
    const asked = [];
    const answered = new Promise((resolve) => page.on("dialog", (dialog) => asked.push(dialog.type()) && resolve(dialog.dismiss())));
    await searchLong(page);
    await page.evaluate(() => void setTimeout(() => location.reload()));
    await answered;
    await page.click("#solve");
    await settled(page);
    const verdict = await textOf(page, "#verdict");
    await page.reload();
    await settled(page);
    assert.deepEqual([await textOf(page, "#verdict"), asked], [verdict, ["beforeunload"]]);
    assert.match(verdict, /^Feasible/);
  });

  scenario("a reload and Back keep the puzzle, its rules, its answer and the theme", async (page) => {
    await fill(page, TEXT, "4 2 2\n#.##\naBAb\n");
    await page.click("[name=following]");
    await page.click("#theme");
    await solve(page);
    const state = async () => [await page.$eval("#draft", ({ elements: { text, following } }) => [text.value, following.checked]), await textOf(page, "#verdict"), await textOf(page, "#theme")];
    const before = await state();
    for (const leave of [() => page.reload(), () => drop(page, { "frogs.toml": example("frogs.toml") }).then(() => page.evaluate(() => history.back()))]) {
      await leave();
      await shows(page, "#verdict", before[1]);
      assert.deepEqual(await state(), before);
    }
  });
}
