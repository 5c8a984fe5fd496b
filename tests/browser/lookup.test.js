// lookup.test.js: finding one among hundreds of functions whose names are nearly alike.
"use strict";

const assert = require("node:assert/strict");
const { demoPage, demoUrl, ingest, report, testInEachBrowser } = require("./support.js");

const FUNCTIONS = 340;
/** @param {number} number */
const symbolOf = (number) => `_ZN7storage13drop_in_placeINS_9ContainerINS_12ElementNo${100 + number}ENS_16DefaultAllocatorEEEEEvPT_`;

for (const value of [1, 2]) {
  const functions = Array.from({ length: FUNCTIONS }, (_, i) => `define i32 @${symbolOf(i)}() { ret i32 ${i * 3 + value} }\n`);
  ingest("alike", `night-${value}`, { "alike.ll": functions.join("") });
}
const indexUrl = report("alike")(/^index\.html$/);

testInEachBrowser("names that are alike keep what differs, and filters see all of every name", async (page) => {
  await page.goto(indexUrl);
  const names = await page.locator("#changes td.name").allTextContents();
  assert.equal(new Set(names).size, FUNCTIONS);
  assert.ok(names.every((name) => name.length < 90 && /ElementNo\d+/.test(name)));
  await page.getByLabel("Filter what changed").fill(`DefaultAllocator ElementNo${99 + FUNCTIONS}`);
  assert.equal(await page.locator("#changes tbody tr:visible").count(), 1);
});

testInEachBrowser("search says how many more there are, and finds a mangled symbol", async (page) => {
  await page.goto(indexUrl);
  await page.getByLabel("Find a function").fill("drop_in_place");
  await page.getByText(`And ${FUNCTIONS - 50} more`).waitFor();
  await page.getByLabel("Find a function").fill(symbolOf(7));
  assert.match((await page.getByRole("option").allInnerTexts()).join(), /^[^,]*ElementNo107[^,]*$/);
});

testInEachBrowser("the address keeps a whole table and the columns of a listing", async (page) => {
  await page.goto(indexUrl);
  await page.getByRole("button", { name: `Show all ${FUNCTIONS}` }).click();
  await page.reload();
  assert.equal(await page.locator("#changes tbody tr:visible").count(), FUNCTIONS);
  await page.goto(demoUrl("0-base", demoPage("0-base", /^mix-o2_ll-\w+\/mix_add-\w+\.html$/)));
  await page.getByLabel("Inferred").uncheck();
  await page.evaluate("localStorage.clear()");
  await page.reload();
  assert.ok(!(await page.getByLabel("Inferred").isChecked()));
});

testInEachBrowser("the source diff marks each edited line as run or not", async (page) => {
  await page.goto(demoUrl("3-rounding"));
  await page.getByRole("link", { name: "Source diff" }).click();
  assert.match(await page.locator(".added:has(.run)").innerText(), /sum >> 2/);
  await page.goto(demoUrl("8-uncoalesced", "edits.html"));
  assert.match(await page.locator(".added:has(.not-run)").first().innerText(), /samples\[channel/);
});

testInEachBrowser("each residual has a tab beside its own original", async (page) => {
  for (const stage of ["O0", "O2"]) {
    await page.goto(demoUrl("0-base", demoPage("0-base", new RegExp(`^patch-${stage.toLowerCase()}_ll_residual-\\w+/patch_\\w+-\\w+\\.html$`))));
    await page.locator(".tabs a", { hasText: new RegExp(`^${stage}.ll beside ${stage}.ll.residual`) }).click();
    assert.match(await page.locator(".listing h2").first().innerText(), new RegExp(`^${stage}.ll\\s`));
  }
});
