// @ts-check
// Drives the page of `labs trace` in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const repository = resolve(import.meta.dirname, "../../..");
const program = resolve(process.env.LABS ?? join(repository, "target/debug/labs"));
const folder = mkdtempSync(join(tmpdir(), "replay-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} line */
function labs(line) {
  const env = { ...process.env, CARGO_TARGET_DIR: join(repository, "target/tmp/browser") };
  const run = spawnSync(program, line.split(" "), { cwd: folder, env, encoding: "utf8" });
  assert.notEqual(run.status, 2, run.stderr);
}
labs("init . knights queens --solved location,number_of_neighbors,get_neighbor,queens");

/** Writes the plain search, with its call of `watch`, and with one piece of text replaced. */
function writeSearch(old = "", replacement = "") {
  const source = readFileSync(join(repository, "labs-cli/tests/course/plain_tour.txt"), "utf8")
    .replace("path.push(at);", "path.push(at); crate::watch(&path);")
    .replace(old, replacement);
  writeFileSync(join(folder, "knights/src/knights_tour.rs"), source);
}

/**
 * Traces, and opens the page. The test fails if the page throws, or asks for anything.
 * @param {import("node:test").TestContext} context
 * @param {string} what
 */
async function open(context, what, width = 1100) {
  labs(`trace ${what} -o replay.html`);
  const file = join(folder, "replay.html");
  assert.ok(statSync(file).size < 2_000_000);
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  /** @type {string[]} */
  const troubles = [];
  const address = pathToFileURL(file).href;
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => request.url() === address || troubles.push(request.url()));
  context.after(() => assert.deepEqual(troubles, []));
  await page.goto(address);
  return page;
}

test("the keys, the slider and the buttons move through a search", async (context) => {
  writeSearch("1..=number", "1..number");
  const page = await open(context, "knights_tour 3x4");
  const status = () => page.locator("#status").innerText();
  const atTheFinding = "Step 12 of 22. Backs out of (1, 1), without trying a free neighbor.";
  await page.keyboard.press("f");
  assert.equal(await status(), atTheFinding);
  assert.equal(await page.locator("#board .mark0, #board .mark1").count(), 2);

  assert.equal(await page.locator("#tree .fault").count(), 1);
  assert.match(await page.locator("#legend").innerText(), /was on the path earlier/);

  await page.locator("#speed").focus();
  await page.locator("#speed").selectOption("60");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.equal(await status(), "Step 2 of 22. Moves from (0, 0) to (2, 1).");
  assert.equal(await page.locator("#board .stop, #board .head").count(), 2);
  assert.equal(await page.locator("#board .mark0").count(), 0);
  assert.deepEqual(await page.locator("#tree .live").allTextContents(), ["0,0", "2,1"]);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await status(), "Step 1 of 22. Starts on (0, 0).");

  await page.keyboard.press("Space");
  await page.getByText(atTheFinding).waitFor();
  assert.equal(await page.locator("#play").innerText(), "Play");

  await page.locator("#slider").fill("20");
  assert.match(await status(), /^Step 20 /);
  await page.getByRole("button", { name: "Jump to it" }).click();
  assert.equal(await status(), atTheFinding);
});

test("a search too long to keep plays, pauses and fits a phone", async (context) => {
  writeSearch();
  const page = await open(context, "knights_tour 10x10 --time-limit 1s", 320);
  assert.ok(await page.locator("#gaps").isVisible());
  assert.equal(await page.locator("#jump").count(), 0);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 320);

  await page.locator("#play").click();
  await page.getByText("Moves from").waitFor();
  await page.keyboard.press("Space");
  const paused = await page.locator("#step").innerText();
  await page.waitForTimeout(400);
  assert.equal(await page.locator("#step").innerText(), paused);

  await page.keyboard.press("End");
  assert.match(await page.locator("#step").innerText(), /^Step ([\d,]+) of \1\.$/);
  assert.ok((await page.locator("#board .stop, #board .head").count()) > 50);
  assert.match(await page.locator("#skipped").innerText(), /^Jumped over [\d,]+ steps/);
  assert.match(await page.locator("#jumps").innerText(), /^The slider jumps over steps [\d,]+ to/);
});

test("the message of a panic stays text", async (context) => {
  const message = "</script><img src=x>";
  writeSearch("path.pop();", `assert!(path.is_empty(), "${message}");`);
  const page = await open(context, "knights_tour 3x4");
  assert.ok((await page.locator("#verdict").innerText()).includes(message));
  await page.locator("#jump").click();
  assert.match(await page.locator("#step").innerText(), /^Step 6 /);
});

test("the queens and the odometer end where they should", async (context) => {
  for (const [what, caption] of [
    ["position 4", "Tries (3, 2): no check finds a conflict."],
    ["odometer 4", "Looks at [15, 15, 0, 0]: piece 2 conflicts with an earlier one."],
  ]) {
    const page = await open(context, what);
    await page.keyboard.press("End");
    assert.equal(await page.locator("#caption").innerText(), caption);
    assert.equal(await page.locator("#pieces text:not(.count)").count(), 4);
  }
});

test("the odometer shows its numbers, its shared squares and its tree", async (context) => {
  const page = await open(context, "odometer 8");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.match(await page.locator("#caption").innerText(), /^Looks at \[0, 1, 0, 0, 0, 0, 0, 0\]/);
  assert.equal(await page.locator("#board .number").count(), 64);
  assert.deepEqual(await page.locator("#board .count").allTextContents(), ["×7"]);
  assert.deepEqual(await page.locator("#tree .live").allTextContents(), ["0", "1"]);
});

test("the caption of a finding names the check that the finding names", async (context) => {
  const source = `pub fn upper_right(row: usize, board: &crate::Chessboard) -> bool {
    row > 0 && board[row][0]
  }`;
  writeFileSync(join(folder, "queens/src/upper_right.rs"), source);
  const page = await open(context, "position 2");
  await page.keyboard.press("f");
  const [, blamed] = /(\w+) refused/.exec(await page.locator("#verdict").innerText()) ?? [];
  assert.equal(blamed, "upper_right");
  assert.equal(await page.locator("#caption").innerText(), "Tries (1, 0): upper_right refuses it.");
});
