// report.test.js: the demo's reports, used as a reader would.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { Ajv2020 } = require("ajv/dist/2020");
const support = require("./support.js");

const { DEMO_COMMITS, SCRATCH, TOP, checkAccessibility, demoFolder, demoPage, demoUrl, irlens, isInSight, withPage } = support;

const SLOWER = "2-devectorized";
const FUNCTION = /^mix-o2_ll-\w+\/mix_add-\w+\.html$/;
const DIFF = /^mix-o2_ll-\w+\/mix_add-\w+\.diff\.html$/;
const STAGES = /^mix-o2_ll-\w+\/mix_add-\w+\.stages\.html$/;
const MODULE = /^mix-o2_ll-\w+\/index\.html$/;

/** @param {RegExp} pattern */
const urlOf = (pattern) => demoUrl(SLOWER, demoPage(SLOWER, pattern));

/** @param {string} folder @param {string} name */
const readJson = (folder, name) => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8"));

for (const { commit, rule, source } of [
  { commit: SLOWER, rule: "vectorization-lost", source: /for \(/ },
  { commit: SLOWER, rule: "steps-up", source: /for \(/ },
  { commit: "3-rounding", rule: "result-changed", source: /blend\(|>> 2/ },
  { commit: "4-spills", rule: "spills-up", source: /echo\(/ },
  { commit: "5-unstable", rule: "type-unstable", source: /slope/ },
  { commit: "8-uncoalesced", rule: "uncoalesced", source: /samples\[channel/ },
])
  test(`one click leads from the index to the cause of ${rule}`, () =>
    withPage(async (page) => {
      await page.goto(demoUrl(commit));
      await page.locator("#findings > .finding", { has: page.getByText(rule, { exact: true }) }).first().getByText("Go to the cause").click();
      await page.waitForLoadState();
      await page.locator("#code p.current").waitFor();
      assert.ok(await isInSight(page.locator(".finding:target .message")));
      const statement = page.locator("#code p.cause.current");
      assert.ok(await isInSight(statement));
      const line = page.locator("#source p.current").first();
      assert.match(await line.innerText(), source);
      assert.ok(await isInSight(line));
    }));

test("a quiet night looks quiet", () =>
  withPage(async (page) => {
    await page.goto(demoUrl("1-comment"));
    assert.equal(await page.locator(".verdict.quiet").count(), 1);
    assert.equal(await page.locator(".finding:visible").count(), 0);
  }));

test("search finds a function from any page", () =>
  withPage(async (page) => {
    await page.goto(urlOf(DIFF));
    await page.keyboard.press("/");
    await page.keyboard.type("on_clip");
    await page.getByRole("option").nth(1).waitFor();
    await checkAccessibility(page);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(/mix-o2_ll.*mix_on_clip/);
    await page.getByRole("combobox", { name: "Find a function" }).fill("no such thing");
    await page.getByText("No function has such a name").waitFor();
  }));

test("tables sort and filter, and the URL keeps both", () =>
  withPage(async (page) => {
    await page.goto(demoUrl(SLOWER, "tests.html"));
    const table = page.getByRole("table", { name: "Cases" });
    const steps = async () =>
      (await table.locator("tbody tr:visible td:nth-last-child(3)").allInnerTexts())
        .filter(Boolean)
        .map((text) => parseInt(text.replaceAll(",", "")));
    const all = await steps();
    await table.getByRole("button", { name: "Steps" }).click();
    assert.deepEqual(await steps(), all.toSorted((a, b) => b - a));
    await table.getByRole("button", { name: "Steps" }).click();
    await page.getByLabel("Filter cases").fill("halve");
    const some = await steps();
    assert.ok(some.length > 1 && some.length < all.length);
    assert.deepEqual(some, some.toSorted((a, b) => a - b));
    await page.reload();
    assert.deepEqual(await steps(), some);
  }));

test("pointing in one pane lights the others", () =>
  withPage(async (page) => {
    await page.goto(urlOf(FUNCTION));
    const statement = page.locator("#code p[data-l]", { hasText: "store" }).first();
    const line = page.locator(`#l${await statement.getAttribute("data-l")}`);
    const node = page.locator(`.cfg a[href="#${await statement.evaluate((row) => row.parentElement?.id)}"]`);
    for (const pointed of [statement, line, node]) {
      await page.locator("h1").hover();
      assert.equal(await page.locator(".lit").count(), 0);
      await pointed.hover();
      for (const lit of [statement, line, node]) assert.match(`${await lit.getAttribute("class")}`, /\blit\b/);
    }
  }));

test("a use leads to its definition, and keys walk the statements", () =>
  withPage(async (page) => {
    await page.goto(urlOf(FUNCTION));
    const use = page.locator('#code code a[href^="#s"]').first();
    await use.click();
    assert.ok((await page.locator("#code :target").innerText()).trim().startsWith(`${await use.innerText()} =`));
    const statement = Number(page.url().split("#s")[1]);
    await page.keyboard.press("j");
    await page.waitForURL(new RegExp(`#s${statement + 1}$`));
    await page.keyboard.press("k");
    await page.waitForURL(new RegExp(`#s${statement}$`));
    await page.keyboard.press("t");
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    await page.keyboard.press("?");
    assert.match(await page.getByRole("dialog").innerText(), /Next statement/);
  }));

test("columns switch off, and the graph zooms and pans", () =>
  withPage(async (page) => {
    await page.goto(urlOf(FUNCTION));
    assert.ok(await page.locator("#code .o:visible").count());
    await page.getByRole("checkbox", { name: "Observed" }).uncheck();
    assert.equal(await page.locator("#code .o:visible").count(), 0);
    const width = Number(await page.locator("#g0").getAttribute("width"));
    for (let i = 0; i < 3; i++) await page.getByRole("button", { name: "Zoom in" }).click();
    assert.ok(Number(await page.locator("#g0").getAttribute("width")) > 2 * width);
    const pane = page.locator(".graph .scroll");
    const top = await pane.evaluate((element) => element.scrollTop);
    const box = (await pane.boundingBox()) ?? assert.fail();
    await page.mouse.move(box.x + 3, box.y + 100);
    await page.mouse.down();
    await page.mouse.move(box.x + 3, box.y + 50);
    assert.equal(await pane.evaluate((element) => element.scrollTop), top + 50);
  }));

test("a diff is split or unified, and keys go from change to change", () =>
  withPage(async (page) => {
    await page.goto(urlOf(DIFF));
    assert.match(await page.locator(".diff.source .added").first().innerText(), /\w/);
    assert.ok(await page.locator(".cfg :is(.added, .changed)").count());
    const row = page.locator(".scroll.diff p.changed").first();
    const isAbreast = async () =>
      (await row.locator(".was").boundingBox())?.y === (await row.locator(".is").boundingBox())?.y;
    assert.ok(await isAbreast());
    await page.keyboard.press("u");
    await page.reload();
    assert.ok(!(await isAbreast()));
    for (const key of "nnnp") await page.keyboard.press(key);
    assert.match(`${await page.locator(".scroll.diff .hunk").nth(1).getAttribute("class")}`, /current/);
  }));

test("pages can be read with scripts off", () =>
  withPage(
    async (page) => {
      await page.goto(demoUrl(SLOWER));
      await page.getByText("Go to the cause").first().click();
      await page.locator(".finding:target").waitFor();
      await page.locator("#g0").waitFor();
      assert.equal(await page.locator("button:visible").count(), 0);
    },
    { javaScriptEnabled: false },
  ));

test("the index fits a phone", () =>
  withPage(
    async (page) => {
      await page.goto(demoUrl(SLOWER));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
      await checkAccessibility(page);
    },
    { viewport: { width: 375, height: 700 } },
  ));

for (const colorScheme of /** @type {const} */ (["light", "dark"]))
  test(`no kind of page has a serious accessibility finding in the ${colorScheme} theme`, () =>
    withPage(
      async (page) => {
        const kinds = [/^index/, /^history/, /^tests/, /^edits/, MODULE, FUNCTION, DIFF, STAGES, /\.case\./, /^source/, /^raw\/mix/];
        for (const kind of kinds) {
          await page.goto(urlOf(kind));
          await checkAccessibility(page);
        }
      },
      { colorScheme },
    ));

test("the page of irlens diff needs no other file", () =>
  withPage(async (page) => {
    const [before, after] = ["1-comment", SLOWER].map((name) => path.join(TOP, "corpus/commits", name, "mix.O2.ll"));
    fs.writeFileSync(path.join(SCRATCH, "alone.html"), irlens("diff", before, after, "--html"));
    await page.goto(`${pathToFileURL(SCRATCH)}/alone.html`);
    assert.match(await page.locator(".context").innerText(), /Before.*1-comment.*After.*2-devectorized/s);
    await page.keyboard.press("n");
    assert.equal(await page.locator(".hunk.current").evaluate((hunk) => getComputedStyle(hunk, "::after").borderStyle), "solid");
    await checkAccessibility(page);
  }));

test("the page of irlens diff names a changed toolchain", () =>
  withPage(async (page) => {
    const sides = ["8-uncoalesced", "9-new-processor"].map((name) => path.join(TOP, "corpus/commits", name, "mix.O2.ll"));
    fs.writeFileSync(path.join(SCRATCH, "upgrade.html"), irlens("diff", ...sides, "--html"));
    await page.goto(`${pathToFileURL(SCRATCH)}/upgrade.html`);
    assert.match(await page.locator(".shift").first().innerText(), /x86-64 → x86-64-v2/);
  }));

for (const [name, damage] of Object.entries({
  report: { findings: [{ severity: "dire" }] },
  functions: { functions: [{ name: "f" }] },
}))
  test(`${name}.json keeps to its schema`, () => {
    const ajv = new Ajv2020({ allowUnionTypes: true });
    for (const file of ["report.schema.json", "functions.schema.json"])
      ajv.addSchema(readJson(path.join(TOP, "docs"), file), file);
    /** @param {unknown} json */
    const validate = (json) => ajv.validate(`${name}.schema.json`, json);
    for (const commit of DEMO_COMMITS) assert.ok(validate(readJson(demoFolder(commit), `${name}.json`)), ajv.errorsText());
    assert.ok(!validate({ ...readJson(demoFolder(SLOWER), `${name}.json`), ...damage }));
  });
