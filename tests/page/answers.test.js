// The playground loses no answer: not to an edit, a second run, a link, or a record that comes back.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { halfway, settled, solve } from "./browser.js";
import { TEXT, drop, example, pick, recordsOf, saved, visitor } from "./visitor.js";

const { address, visit, scenario } = await visitor();

scenario("an answer stays through edits, marked as for the earlier question", async (page) => {
  await pick(page, "depot.scen depot.map");
  await solve(page);
  const verdict = await page.textContent("#verdict");
  const edits = [
    [() => page.uncheck("[name=rotation]"), () => page.check("[name=rotation]"), /earlier question \(Rotation: on\)/],
    [() => page.fill("[name=agents]", "5"), () => page.fill("[name=agents]", ""), /Agents: empty/],
    [() => page.fill("[name=agents]", "0"), () => page.click("#return"), /Agents: empty/],
    [() => page.fill("[name=maxMoves]", "9"), () => page.click("#return"), /Max moves: empty/],
    [() => page.fill(TEXT, example("maze.txt")), () => page.click("#return"), /before your edit is kept/, "Ready to solve"],
  ];
  for (const [change, changeBack, mark, heading = verdict] of edits) {
    await change();
    await settled(page);
    assert.equal(await page.textContent("#verdict"), heading);
    assert.match(await page.innerText("#earlier"), mark);
    await changeBack();
    await settled(page);
    assert.deepEqual([await page.textContent("#verdict"), await page.isHidden("#earlier")], [verdict, true]);
  }
  await page.fill("[name=agents]", "2");
  await solve(page);
  await page.reload();
  await settled(page);
  assert.match(await page.textContent("#about"), /^2 agents/);
  await page.fill("[name=agents]", "");
  await page.getByText(verdict).waitFor();
});

scenario("a search goes on through edits, and another puzzle leaves its plan for Back", async (page) => {
  await pick(page, "depot.scen depot.map");
  await page.selectOption("[name=objective]", "sum_of_costs");
  await page.fill("[name=seconds]", "600");
  await page.click("#solve");
  await page.locator("#closing").getByText(/plan \d+/).waitFor();
  await page.uncheck("[name=rotation]");
  await page.fill("[name=agents]", "3");
  await page.locator("#verdict").getByText("Solving the earlier question…").waitFor();
  await page.click("#return");
  await page.locator("#verdict").getByText("Solving…").waitFor();
  await pick(page, "frogs.toml");
  await solve(page);
  await page.goBack();
  await page.locator("#verdict").getByText(/^Feasible: a sum of costs/).waitFor();
  assert.match(halfway(["verify"], await saved(page, "#save")), /ok: a legal plan/);
});

scenario("a shorter second run keeps the plan, and the bound with its proof, and says that it gained nothing", async (page) => {
  await pick(page, "depot.scen depot.map");
  await page.selectOption("[name=objective]", "sum_of_costs");
  const run = async (seconds) => {
    await page.fill("[name=seconds]", seconds);
    return JSON.parse((await solve(page)).answers[0].record);
  };
  const [first, second] = [await run("2"), await run("0.001")];
  assert.deepEqual(second, first);
  assert.match(await page.textContent("#standing"), /gained nothing: it met the time limit/);

  // A poor plan with that bound: a short run betters the plan, and not the bound.
  const wait = 20;
  const plan = [...Array(wait).fill(first.plan[0]), ...first.plan];
  const poor = { ...first, plan, length: first.length + wait, sum_of_costs: first.sum_of_costs + wait * plan[0].length };
  await page.fill("[name=seconds]", "60");
  await drop(page, { "poor.jsonl": JSON.stringify(poor) });
  const mixed = await run("0.3");
  assert.ok(mixed.sum_of_costs < poor.sum_of_costs, `${mixed.sum_of_costs}`);
  assert.ok(mixed.sum_lower_bound >= first.sum_lower_bound, `${mixed.sum_lower_bound}`);
  assert.match(halfway(["verify", "--proofs"], await saved(page, "#save")), /the proof shows/);
});

scenario("a saved record replays, and its bound is shown only if its proof holds", async (page) => {
  await pick(page, "ghosts.txt");
  await solve(page);
  const [verdict, text] = [await page.textContent("#verdict"), await saved(page, "#save")];
  await drop(page, { "record.jsonl": text });
  assert.equal(await page.textContent("#verdict"), verdict);
  assert.match(await page.textContent("#standing"), /All 2 cases are finished.*its proof holds/);
  assert.deepEqual(recordsOf(await saved(page, "#save")), recordsOf(text));

  const [record] = recordsOf(text);
  const length = record.length + 1;
  const late = { ...record, plan: [record.plan[0], ...record.plan], length, lower_bound: length, sum_of_costs: record.sum_of_costs + record.plan[0].length };
  const forged = [
    [late, /^Unproved record/, /the proof shows less/, length],
    [{ ...record, proof: undefined }, /^Unproved record/, /it has no proof/, record.length],
    [{ ...record, status: "unsolvable", plan: null, length: null, lower_bound: null, sum_of_costs: null }, /^Unproved record/, /the proof shows less/, 0],
    [{ ...record, plan: record.plan.toReversed() }, /faulty/, /fails its check/, record.length],
  ];
  for (const [at, [claim, heading, finding, steps]] of forged.entries()) {
    await drop(page, { [`${at}.jsonl`]: JSON.stringify(claim) });
    assert.match(await page.textContent("#verdict"), heading);
    assert.match(await page.textContent("#standing"), finding);
    assert.equal(await page.getAttribute("#scrubber", "max"), String(steps));
    await solve(page);
    assert.equal(await page.textContent("#verdict"), verdict);
  }
});

scenario("the address follows the puzzle once it is solved or linked, with its rules and its case", async (page) => {
  await pick(page, "ghosts.txt");
  await page.uncheck("[name=rotation]");
  await solve(page);
  await page.selectOption("#picker", { index: 1 });
  await settled(page);
  const other = await visit(page.url());
  assert.equal(other.url(), page.url());
  await solve(other);
  const shown = (page) => Promise.all([page.url(), page.inputValue(TEXT), page.textContent("#verdict"), page.textContent("#about")]);
  assert.deepEqual(await shown(other), await shown(page));
  assert.match(await other.textContent("#about"), /no rotation.*case 2/);
  await other.close();
  await pick(page, "frogs.toml");
  assert.equal(page.url(), address);
  await page.click("#share");
  assert.match(page.url(), /#name=frogs.toml/);
});

scenario("the first release's links and stored answers still open", async (page) => {
  const { hash, state } = JSON.parse(readFileSync("tests/page/released.json", "utf8"));
  const linked = await visit(address + hash);
  assert.deepEqual([await linked.inputValue(TEXT), await linked.isChecked("[name=following]")], [state.values.text, false]);
  await linked.close();
  await page.evaluate((state) => history.replaceState(state, ""), state);
  for (let reload = 0; reload < 2; reload++) {
    await page.reload();
    await settled(page);
    assert.equal(await page.textContent("#verdict"), JSON.parse(state.answers[1].scene).verdict);
    assert.equal(await saved(page, "#save"), state.answers.map(({ record }) => record).join(""));
  }
});

scenario("a browser that allows no database says so, and Back still has the answer", async (page) => {
  await page.addInitScript(() => (IDBFactory.prototype.open = () => {
    throw new DOMException("denied", "SecurityError");
  }));
  await page.reload();
  await solve(page);
  assert.match(await page.textContent("#notice"), /cannot keep these answers/);
  await pick(page, "frogs.toml");
  await page.goBack();
  await page.locator("#verdict").getByText("Optimal: 47").waitFor();
});

scenario("a reload asks first while a flood of edits is still to be stored", async (page) => {
  await solve(page);
  const asks = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  const flood = () => {
    const field = document.querySelector("[name=seconds]");
    for (let value = 1; value <= 150; value++) Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    return !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  };
  assert.equal(await page.evaluate(flood), true);
  await page.waitForURL(/seconds=150/);
  assert.equal(await page.evaluate(asks), false);
  await page.reload();
  await page.locator("#verdict").getByText("Optimal: 47").waitFor();
});
