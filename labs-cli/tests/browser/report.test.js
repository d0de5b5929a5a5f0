// @ts-check
// Works in the report of `labs grade`, for a class of 500, in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const CLASS_SIZE = 500;
const MARKUP = "</pre><img src=x onerror=alert(1)>";

const repository = resolve(import.meta.dirname, "../../..");
const program = resolve(process.env.LABS ?? join(repository, "target/debug/labs"));
const folder = mkdtempSync(join(tmpdir(), "report-"));

/**
 * @param {string} path
 * @param {string} text
 */
function put(path, text) {
  const file = join(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
let roster = "First name,Last name,ID\nZoë,Åberg,z77\nAl,Young,y88\nCy,Absent,c99\n";
for (let student = 3; student <= CLASS_SIZE; student++) {
  roster += `Kim,Student ${student},s${student}\n`;
  put(`in/s${student}/ANSWERS.md`, `## Fragment 1\nIt is ${student}n.`);
}
put("class.csv", roster);
put("in/z77/min_loop.rs", `\n// ${MARKUP}\nfn broken() -> u8 { "a // b" }`);
put("in/z77/submission.toml", "not a manifest");
put("in/y88/min_loop.rs", readFileSync(join(repository, "complexity/src/min_loop.rs"), "utf8"));

const env = { ...process.env, XDG_CACHE_HOME: join(repository, "target/tmp/cache") };
const line = ["grade", "in", "-o", "Kim's grades", "--only", "min_loop", "--roster", "class.csv"];
const run = spawnSync(program, [...line, "--no-sandbox"], { cwd: folder, env, encoding: "utf8" });
assert.equal(run.status, 0, run.stderr);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open() {
  const page = await browser.newPage({ viewport: { width: 400, height: 800 } });
  await page.goto(pathToFileURL(join(folder, "Kim's grades/report.html")).href);
  const names = () => page.locator("#list tbody tr:not([hidden]) td > :first-child:not(i)").allInnerTexts();
  return { page, names, shown: page.locator("#view h1") };
}

test("a note leads to its student's code, which is numbered text and fits a phone", async () => {
  const { page, shown } = await open();
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 400);
  await page.locator("details").getByRole("link", { name: "Zoë Åberg" }).first().click();
  await page.getByRole("link", { name: "min_loop" }).click();
  await page.locator("#view .rust").waitFor();
  assert.equal(await shown.innerText(), "Zoë Åberg");
  const lines = await page.locator("#view .rust div").allTextContents();
  assert.deepEqual(lines, ["", `// ${MARKUP}`, 'fn broken() -> u8 { "a // b" }']);
  assert.deepEqual(await page.locator(".keyword, .literal").allInnerTexts(), ["fn", '"a // b"']);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 400);
});

test("the list sorts by family name or by total, and is searched by name or id", async () => {
  const { page, names } = await open();
  const all = await names();
  assert.deepEqual(all.slice(0, 4), ["Zoë Åberg", "Cy Absent", "Kim Student 3", "Kim Student 4"]);
  assert.deepEqual(all.slice(CLASS_SIZE - 1), ["Kim Student 500", "Al Young"]);
  await page.getByRole("button", { name: "Total" }).dblclick();
  assert.equal((await names())[0], "Al Young");
  for (const [typed, found] of [["aberg zoe", "Zoë Åberg"], ["Y88", "Al Young"]]) {
    await page.getByLabel("Name or id").fill(typed);
    assert.deepEqual(await names(), [found]);
  }
});

test("a count under Parts, and each filter, leads to those students", async () => {
  const { page, names } = await open();
  await page.getByRole("link", { name: "1 does not compile" }).click();
  await page.getByText("Showing 1 of").waitFor();
  assert.deepEqual(await names(), ["Zoë Åberg"]);
  await page.locator("#result").selectOption("");
  await page.locator("#show").selectOption("missing");
  assert.deepEqual(await names(), ["Cy Absent"]);
  await page.locator("#show").selectOption("unmarked");
  assert.equal((await names()).length, CLASS_SIZE - 2);
});

test("the keys find a student, and move on in the list at the same tab", async () => {
  const { page, shown } = await open();
  await page.keyboard.type("/s49");
  await page.keyboard.press("Enter");
  assert.equal(await shown.innerText(), "Kim Student 49");
  for (const key of ["ArrowRight", "n", "n", "p"]) await page.keyboard.press(key);
  assert.equal(await shown.innerText(), "Kim Student 490");
  assert.match(await page.locator("#view").innerText(), /not marked yet, out of 4.\s+It is 490n/);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").innerText(), "Kim Student 490");
});

test("a question gathers every answer under its student's name", async () => {
  const { page } = await open();
  await page.getByText("Fragment 1 (fragment_1").click();
  await page.locator(".answers h3").first().waitFor();
  assert.match(await page.locator("[open] .answers").innerText(), /^Kim Student 3\s[^]*?It is 3n/);
  assert.equal(await page.locator(".answers pre").count(), CLASS_SIZE - 2);
});

test("the command on the page grades the class again, from anywhere", async () => {
  const { page } = await open();
  const command = (await page.locator("#again").innerText()).replace(/^labs/, '"$0"');
  const again = spawnSync("sh", ["-c", command, program], { env, encoding: "utf8" });
  assert.match(again.stdout, /not tested again: 500/, again.stderr);
});
