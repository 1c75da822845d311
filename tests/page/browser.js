// The browsers, the command and the playground's files, for the tests and the benchmark. CHROMIUM, FIREFOX and HALFWAY name the programs.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

export function halfway(words, input = "") {
  return execFileSync(process.env.HALFWAY ?? "halfway", words, { input, stdio: "pipe", encoding: "utf8", maxBuffer: 1 << 28 });
}

const located = (command) => execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();
export const chromiumPath = () => process.env.CHROMIUM ?? located("command -v chromium");
export const firefoxPath = () => process.env.FIREFOX ?? located("command -v firefox-esr || command -v firefox");

export function launch() {
  return chromium.launch({ executablePath: chromiumPath() });
}

/** Serves a folder as plain files, below the root as a project's pages often are, and gives its address. */
export async function serve(folder) {
  const server = createServer(async ({ url }, response) => {
    const name = new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = name.startsWith("/site/") && (await readFile(join(folder, name.slice("/site/".length))).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(body || "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/site/`;
}

/** Waits until the playground has read what it was given. */
export function settled(page) {
  return page.waitForSelector("#result[aria-busy=false]");
}

/** Presses Solve, and gives the answers and the milliseconds until the frame that shows them. */
export async function solve(page) {
  await settled(page);
  return page.evaluate(async () => {
    const [began, result] = [performance.now(), document.getElementById("result")];
    await new Promise((resolve) => {
      new MutationObserver(() => result.ariaBusy === "false" && requestAnimationFrame(resolve)).observe(result, { attributes: true });
      document.getElementById("solve").click();
    });
    const milliseconds = performance.now() - began;
    const { shownResult } = await import("./state.js");
    return { answers: shownResult().answers, milliseconds };
  });
}
