// long.test.js: a function so long that most of its rows start out deferred, in a long module.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { SCRATCH, irlens, withPage } = require("./support.js");

const STRAIGHT = 1500;
const BLOCKS = 700;
const SMALL_FUNCTIONS = 250;
const STATEMENTS = STRAIGHT + 1 + 2 * BLOCKS + 1;

/** One long block and many short ones. @param {number} last the operand of the last addition */
function longModule(last) {
  const lines = ["define i32 @long(i32 %v0) {", "entry:"];
  for (let i = 1; i <= STRAIGHT; i++) lines.push(`  %v${i} = mul i32 %v${i - 1}, ${i + 1}`);
  lines.push("  br label %b1");
  for (let i = 1; i <= BLOCKS; i++)
    lines.push(`b${i}:`, `  %w${i} = add i32 %v${STRAIGHT}, ${i < BLOCKS ? i : last}`, `  br label %b${i + 1}`);
  lines.push(`b${BLOCKS + 1}:`, `  ret i32 %w${BLOCKS}`, "}");
  for (let i = 1; i <= SMALL_FUNCTIONS; i++) lines.push(`define i32 @small${i}() { ret i32 ${i} }`);
  return `${lines.join("\n")}\n`;
}

before(() => {
  for (const last of [1234, 5678]) {
    const folder = path.join(SCRATCH, `long-${last}`);
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, "long.ll"), longModule(last));
    irlens("run", folder, "--db", "long.db", "--out", "long");
  }
});

/** @param {RegExp} pattern */
function urlOf(pattern) {
  const paths = fs.readFileSync(path.join(SCRATCH, "long/irlens-files.txt"), "utf8").split("\n");
  return `${pathToFileURL(SCRATCH)}/long/${paths.find((one) => pattern.test(one))}`;
}
const FUNCTION = /\/long-\w+\.html$/;

/** Each statement's id, with its block's. @param {import("playwright-core").Page} page */
const outline = (page) =>
  page.locator("#code p[id^=s]").evaluateAll((rows) => rows.map((row) => `${row.closest("div[id]")?.id} ${row.id}`));

test("a long function ends up whole, as it is with scripts off", async () => {
  /** @type {string[]} */
  let plain = [];
  await withPage(
    async (page) => {
      await page.goto(`${urlOf(FUNCTION)}#s${STATEMENTS - 1}`);
      assert.ok((await page.locator("#code .deferred").count()) > 5);
      assert.match(await page.locator(":target").innerText(), /ret i32/);
      plain = await outline(page);
    },
    { javaScriptEnabled: false },
  );
  assert.equal(plain.length, STATEMENTS);
  await withPage(async (page) => {
    await page.goto(urlOf(FUNCTION));
    await page.locator("#code .deferred").first().waitFor({ state: "detached" });
    assert.deepEqual(await outline(page), plain);
  });
});

test("a link into a long function shows its row, which stays in sight", () =>
  withPage(async (page) => {
    await page.goto(`${urlOf(FUNCTION)}#s${STATEMENTS - 301}`);
    const row = page.locator("#code p.current:target");
    assert.match(await row.innerText(), /%w551 = add/);
    await page.locator("#code .deferred").first().waitFor({ state: "detached" });
    const [inner, outer] = [await row.boundingBox(), await page.locator("#code").boundingBox()];
    assert.ok(inner && outer && inner.y >= outer.y && inner.y < outer.y + outer.height);
    assert.equal(await page.evaluate(() => scrollY), 0);
    await row.getByRole("link").click();
    await page.locator(`#s${STRAIGHT - 1}.current`).waitFor();
  }));

test("a large graph opens on request", () =>
  withPage(async (page) => {
    await page.goto(urlOf(FUNCTION));
    await page.getByText(`Show the graph of ${BLOCKS + 2} blocks`).click();
    await page.getByRole("button", { name: "Zoom in" }).waitFor();
    await page.locator('.cfg a[href="#b1"]').click();
    assert.match(await page.locator("#code :target").innerText(), /%w1 = add/);
  }));

test("a key leads to the change at the end of a long diff", () =>
  withPage(async (page) => {
    await page.goto(urlOf(/\.diff\.html$/));
    await page.keyboard.press("n");
    assert.deepEqual(await page.locator(".hunk.current mark").allInnerTexts(), ["1234", "5678"]);
  }));

test("a long table shows its first rows, and sorts and filters all", () =>
  withPage(async (page) => {
    await page.goto(urlOf(/^long-.*\/index\.html$/));
    const names = page.locator("tbody tr:visible .name");
    assert.equal(await names.count(), 200);
    for (let i = 0; i < 2; i++) await page.getByRole("button", { name: /^Function/ }).click();
    assert.equal(await names.first().innerText(), `small${SMALL_FUNCTIONS}`);
    await page.getByLabel("Filter functions").fill("long");
    assert.deepEqual(await names.allInnerTexts(), ["long"]);
    await page.getByLabel("Filter functions").fill("");
    await page.getByRole("button", { name: `Show all ${SMALL_FUNCTIONS + 1}` }).click();
    assert.equal(await names.count(), SMALL_FUNCTIONS + 1);
  }));
