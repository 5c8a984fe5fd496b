// stepper.test.js: walking the demo's stored traces.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { checkAccessibility, demoPage, demoUrl, ingest, irlens, report, testInEachBrowser, withPage } = require("./support.js");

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

testInEachBrowser("a click on a line, a block or a finding keeps the step, also after a reload", async (page) => {
  await openRamp(page, "o2");
  await page.keyboard.press("ArrowRight");
  const before = await status(page);
  for (const selector of ["#source p[id] >> nth=3", ".cfg a >> nth=1", ".pointers a >> nth=0"]) {
    await page.locator(selector).click();
    assert.match(page.url(), /#trace=.*&step=.*&at=/);
  }
  await page.reload();
  await page.locator(".finding.chosen").waitFor();
  assert.equal(await status(page), before);
});

testInEachBrowser("Back undoes a move to the origin, and keys work after a click on the timeline", async (page) => {
  await openRamp(page, "o2");
  await page.locator("#stepper-timeline").click();
  const clicked = await status(page);
  await page.keyboard.press("ArrowRight");
  const origin = page.getByRole("button", { name: /^origin/ });
  for (let tries = 0; tries < 40 && (await origin.isDisabled()); tries++) await page.keyboard.press("]");
  const [address, said] = [page.url(), await status(page)];
  assert.notEqual(said, clicked);
  await page.keyboard.press("v");
  assert.notEqual(page.url(), address);
  await page.evaluate("history.back()");
  await page.waitForFunction((text) => document.getElementById("stepper-status")?.innerText === text, said);
});

testInEachBrowser("the base's stepper shows its source", async (page) => {
  await page.goto(demoUrl(COMMIT));
  await page.getByText("The same step in the base").first().click();
  assert.match(await page.locator("#stepper-code .line.current").innerText(), /filter\.c:\d+\s+\S/);
});

ingest("gaps", "one", {
  "gaps.ll": `declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
@_ZTIi = external constant ptr

define void @thrower() {
  %error = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %error, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @catcher() personality ptr @__gxx_personality_v0 {
  invoke void @thrower() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %error = extractvalue { ptr, i32 } %caught, 0
  %object = call ptr @__cxa_begin_catch(ptr %error)
  call void @__cxa_end_catch()
  br label %done
done:
  ret i32 0
}

define void @spin() {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100000
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @twice() {
  call void @spin()
  call void @spin()
  ret i32 0
}
`,
  "gaps.inputs.json": JSON.stringify({ cases: ["catcher", "twice"].map((name) => ({ name, function: name, args: [] })) }),
});
const gapsUrl = report("gaps");

testInEachBrowser("finishing a call says so if it passes over steps that are not stored", async (page) => {
  await page.goto(gapsUrl(/\/spin-\w+\.html$/));
  await page.selectOption("#stepper-case", { label: "twice" });
  await page.waitForSelector("#code .current");
  await travel(page, "o", /twice-/);
  assert.match(await status(page), /passed over steps that are not stored/);
});

testInEachBrowser("a throw is a step like any other", async (page) => {
  await page.goto(gapsUrl(/\/thrower-\w+\.html$/));
  await page.selectOption("#stepper-case", { label: "catcher" });
  await page.waitForSelector("#code .current");
  await page.keyboard.press("ArrowRight");
  assert.match(await currentCode(page), /__cxa_throw/);
  assert.doesNotMatch(await status(page), /not stored/i);
});
