// @ts-check
// Takes a quiz in Chromium, with the JSON of the same seed for a key.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = resolve(process.env.LABS ?? join(import.meta.dirname, "../../../target/debug/labs"));
const folder = mkdtempSync(join(tmpdir(), "quiz-"));
const file = join(folder, "quiz.html");
const command = "complexity quiz --seed 4 --count 9 --language java".split(" ");
execFileSync(program, [...command, "-o", file]);
/** @type {{ questions: { code: string, theta: string }[] }} */
const { questions } = JSON.parse(
  execFileSync(program, [...command, "--format", "json"], { encoding: "utf8" }),
);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * The test fails if the page throws, or asks for anything.
 * @param {import("node:test").TestContext} context
 */
async function open(context, width = 1100) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  await page.goto(pathToFileURL(file).href);
  page.on("request", (request) => troubles.push(request.url()));
  context.after(() => assert.deepEqual(troubles, []));
  return page;
}

/** @param {string} theta */
function typeset(theta) {
  const signs = { "^1.585": "^(log₂3)", "^2": "²", "^3": "³", "^4": "⁴", "^n": "ⁿ", "sqrt(n)": "√n" };
  const set = Object.entries(signs).reduce((text, [plain, sign]) => text.replace(plain, sign), theta);
  return `Θ(${set})`;
}

test("every key is accepted, under its own code", async (context) => {
  const page = await open(context);
  for (const [index, { code, theta }] of questions.entries()) {
    const section = page.locator("section").nth(index);
    assert.equal(await section.locator(".code").textContent(), code);
    await section.getByRole("button", { name: typeset(theta), exact: true }).click();
    assert.equal(await section.locator(".reply").textContent(), `Right: it is ${typeset(theta)}.`);
  }
  assert.equal(await page.textContent("#score"), "9 of 9 tried, 9 right the first time");
});

test("a wrong pick is told which way to go, and is what counts", async (context) => {
  const page = await open(context);
  const index = questions.findIndex(({ theta }) => theta === "n");
  const section = page.locator("section").nth(index);
  const replies = [];
  for (const name of ["Θ(n²)", "Θ(log n)", "Θ(n)"]) {
    await section.getByRole("button", { name, exact: true }).click();
    replies.push(await section.locator(".reply").textContent());
  }
  assert.deepEqual(replies, [
    "No: it grows more slowly than Θ(n²). Try again.",
    "No: it grows faster than Θ(log n). Try again.",
    "Right: it is Θ(n).",
  ]);
  assert.equal(await page.textContent("#score"), "1 of 9 tried, 0 right the first time");
});

test("a reload keeps the answers, until the student starts again", async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  const section = page.locator("section").nth(questions.findIndex(({ theta }) => theta === "n"));
  for (const name of ["Θ(n²)", "Θ(n)"]) await section.getByRole("button", { name, exact: true }).click();
  await page.reload();
  assert.equal(await section.locator(".reply").textContent(), "Right: it is Θ(n).");
  assert.equal(await section.locator("button.wrong").textContent(), "Θ(n²)");
  assert.equal(await page.textContent("#score"), "1 of 9 tried, 0 right the first time");
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Start again" }).click()]);
  assert.equal(await page.textContent("#score"), "0 of 9 tried, 0 right the first time");
});

test("the working opens after a pick, by keyboard alone", async (context) => {
  const page = await open(context);
  const section = page.locator("section").first();
  assert.ok(await section.locator("summary").isHidden());
  await section.getByRole("button").last().focus();
  for (const key of ["Enter", "Tab"]) await page.keyboard.press(key);
  assert.ok(await section.locator(".working").isHidden());
  await page.keyboard.press("Enter");
  assert.match(await section.locator(".working").innerText(), /Working, [^]*Read as .*Java/);
});

test("a phone needs no sideways scrolling, with every working open", async (context) => {
  const page = await open(context, 360);
  for (const section of await page.locator("section").all()) {
    await section.getByRole("button").first().click();
    await section.locator("summary").click();
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
