// stepper.test.js: walking the demo's stored traces.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { checkAccessibility, demoPage, demoUrl, irlens, withPage } = require("./support.js");

/** @typedef {import("playwright-core").Page} Page */

const COMMIT = "3-rounding";

/** @param {Page} page @param {string} stage */
async function openRamp(page, stage) {
  await page.goto(demoUrl(COMMIT, demoPage(COMMIT, new RegExp(`^filter-${stage}_ll-.*/filter_halve-\\w+\\.html$`))));
  await page.selectOption("#stepper-case", { label: "halve-ramp" });
  await page.waitForSelector("#code .current");
}

/** @param {Page} page */
const currentCode = (page) => page.locator(".code p.current:not(.source *) code").innerText();
/** @param {Page} page */
const currentValue = (page) => page.locator(".code p.current .now button");
/** @param {Page} page */
const status = (page) => page.locator("#stepper-status").innerText();

/** Presses a key that leads to another function's page.
 * @param {Page} page @param {string} key @param {RegExp} address */
async function travel(page, key, address) {
  await page.keyboard.press(key);
  await page.waitForURL(address);
  await page.waitForSelector("#code .current");
}

test("at each iteration the values are those of irlens trace --scalars", () =>
  withPage(async (page) => {
    await openRamp(page, "o2");
    const words = ["--db", "demo.db", "--commit", COMMIT, "--case", "halve-ramp", "--stage", "O2.ll"];
    const lines = irlens("trace", ...words, "--scalars").trim().split("\n").map((line) => line.split(" "));
    const looping = lines.filter(([name]) => /\(\d+\)/.test(name));
    assert.ok(looping.length >= 3);
    for (const [name, ...scalars] of looping) {
      const iteration = name.slice(name.indexOf("("));
      if (!(await status(page)).includes(`iteration ${iteration}`)) await page.keyboard.press("i");
      while (/ = phi /.test(await currentCode(page))) await page.keyboard.press("ArrowRight");
      assert.ok((await status(page)).includes(`iteration ${iteration}`));
      const shown = await page.$$eval("#code p:has(.now button)", (rows) =>
        rows.map((row) => `${row.querySelector("var")?.textContent}=${row.querySelector(".now button")?.textContent}`),
      );
      for (const scalar of scalars) assert.ok(shown.includes(scalar), `${scalar} at ${name} is not among ${shown}`);
    }
    await page.keyboard.press("I");
    assert.match(await status(page), new RegExp(`iteration \\(${looping.length - 2}\\)`));
    while (!/^\s*store/.test(await currentCode(page))) await page.keyboard.press("]");
    assert.ok((await page.locator(".cfg .current").count()) >= 2, "the block and the edge are marked");
    assert.ok(await page.locator(".source .current").count());
    await checkAccessibility(page);
  }));

test("it steps both ways and into a call, follows a value, and reloads a step", () =>
  withPage(async (page) => {
    await openRamp(page, "o0");
    const first = await currentCode(page);
    await page.keyboard.press("ArrowRight");
    assert.match(await status(page), /^Step 1 of/);
    await page.keyboard.press("ArrowLeft");
    assert.equal(await currentCode(page), first);

    await page.keyboard.press("i");
    await page.keyboard.press("i");
    while (!/@blend/.test(await currentCode(page))) await page.keyboard.press("]");
    await travel(page, "ArrowRight", /\/blend-/);
    assert.match(await page.locator("#stepper-stack").innerText(), /^blend\(\S+=4, \S+=8, \S+=12\).*filter_halve/);
    await travel(page, "o", /\/filter_halve-/);

    while (!/^\s*store i16/.test(await currentCode(page))) await page.keyboard.press("]");
    const [address, stored] = [page.url(), await currentValue(page).innerText()];
    assert.equal(stored, "8");
    await page.locator('#code .current code > a[href^="#s"]').first().click();
    assert.match(await currentCode(page), /call .*@blend/);
    await travel(page, "v", /\/blend-/);
    assert.match(await currentCode(page), /^\s*ret/);
    while (!/ = load /.test(await currentCode(page))) await page.keyboard.press("ArrowLeft");
    const loaded = await currentValue(page).innerText();
    await currentValue(page).click();
    assert.match(await currentCode(page), /^\s*store/);
    assert.equal(await currentValue(page).innerText(), loaded);

    await page.goto(address);
    await page.reload();
    assert.equal(await currentValue(page).innerText(), stored);
    assert.match(await status(page), /iteration \(1\)/);
  }));

test("a changed result leads to both runs at the step where they part", () =>
  withPage(async (page) => {
    await page.goto(demoUrl(COMMIT));
    await page.locator('a[href*="halve_ramp"][href*="#trace="]:not([href*="side=base"])').first().click();
    await page.getByText("The runs first differ here").waitFor();
    assert.equal(await currentValue(page).innerText(), "24");
    await page.getByText("That step in the base").click();
    await page.waitForSelector("#stepper-code .current");
    assert.equal(await currentValue(page).innerText(), "25");
    await checkAccessibility(page);
  }));
