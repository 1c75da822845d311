// The playground takes the files that the command does, and says what it leaves out.
import assert from "node:assert/strict";
import { settled, solve } from "./browser.js";
import { TEXT, drop, example, pick, visitor } from "./visitor.js";

const { scenario } = await visitor();
const BAY = "@@.@@\n.....\n";

scenario("text after 0 0 0 is told of where the answer is", async (page) => {
  await page.fill(TEXT, `${example("maze.txt")}3 1 1\na A\n`);
  await solve(page);
  assert.match(await page.locator("#result #cautions").innerText(), /line \d+: this follows `0 0 0`/i);
});

scenario("Agents outlasts a drop, and a count that is none is refused", async (page) => {
  await pick(page, "depot.scen depot.map");
  await page.fill("[name=agents]", "7");
  await drop(page, { "other.scen": example("depot.scen") });
  assert.match(await page.textContent("#about"), /^7 agents/);
  for (const count of ["0", "200.5", "20000", "1e"]) {
    await page.fill("[name=agents]", "");
    await page.locator("[name=agents]").pressSequentially(count);
    await settled(page);
    assert.match(await page.innerText("#refusal"), /Agents must be a whole number/);
    assert.equal(await page.textContent("#verdict"), "Nothing to solve yet");
  }
});

scenario("a scenario on the wrong map names the one that it asks for", async (page) => {
  await drop(page, { "depot.scen": example("depot.scen"), "bay.map": BAY });
  assert.match(await page.innerText("#refusal"), /depot\.map/);
  assert.doesNotMatch(await page.innerText("#refusal"), /swapping|--/);
  await drop(page, { "hall.map": `${".".repeat(40)}\n`.repeat(40) });
  assert.match(await page.innerText("#cautions"), /hall\.map.*depot\.map/);
});

scenario("YAML in flow style, a course's instance and a map with no header are solved", async (page) => {
  const agents = "agents: [{name: a, start: [0, 1], goal: [4, 1]}, {name: b, start: [4, 1], goal: [0, 1]}]";
  const forms = [
    { "flow.yaml": `{map: {dimensions: [5, 2], obstacles: [[0, 0], [1, 0], [3, 0], [4, 0]]}, ${agents}}` },
    { "course.txt": `2 5\n${BAY}2\n1 0 1 4\n1 4 1 0\n` },
    { "bay.txt": BAY, "bay.scen": "version 1\n0 bay.txt 5 2 0 1 4 1 4\n0 bay.txt 5 2 4 1 0 1 4\n" },
  ];
  for (const files of forms) {
    await drop(page, files);
    await solve(page);
    assert.match(await page.textContent("#verdict"), /^Optimal: 6 steps/);
  }
});

scenario("a file that is no puzzle is named for what it is, and an unknown key is told of", async (page) => {
  for (const [text, words] of [["schedule:\n  a:\n    - {x: 0, y: 1, t: 0}\n", /a YAML schedule/], ["image: a.pgm\nfree_thresh: 0.2\n", /a ROS map/]]) {
    await page.fill(TEXT, text);
    await settled(page);
    assert.match(await page.innerText("#refusal"), words);
    assert.doesNotMatch(await page.innerText("#refusal"), /ghost/);
  }
  await page.fill(TEXT, `${example("carts.yaml")}colour: green\n`);
  await page.locator("#cautions").getByText("colour").waitFor();
});

scenario("agents' names are shown as text, and find them", async (page) => {
  await page.fill(TEXT, example("carts.yaml").replace("red", "'<img>'"));
  await page.getByText("Agents: 0 (<img>), 1 (blue).").waitFor();
  await page.fill("#finder", "blue");
  await page.getByText("Agent 1 (blue) starts on").waitFor();
});
