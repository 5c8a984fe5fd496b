// history.test.js: seventy nights with long names, in which a case is added and a file breaks.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { SCRATCH, ingest, irlens, isInSight, report, testInEachBrowser } = require("./support.js");

const NIGHTS = 70;
const [NEW_CASE, BROKEN, SLOWER] = [60, 64, 68];
/** @param {number} night */
const nameOf = (night) => `nightly-build-of-the-release-branch-${night}`;

const SUM = `define i64 @sum(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 0
}
`;

/** @param {number} night */
function filesOf(night) {
  const cases = [{ name: "few", function: "sum", args: [1000] }];
  if (night >= NEW_CASE) cases.push({ name: "many", function: "sum", args: [9000] });
  const additions = Array.from({ length: night < 30 ? 200 : 204 }, (_, i) => `  %v${i + 1} = add i32 %v${i}, 1\n`);
  const long = `define i32 @long(i32 %v0) {\n${additions.join("")}  ret i32 %v200\n}\n`;
  return {
    "sum.ll": night < SLOWER ? SUM : SUM.replace("  %more", "  %a = mul i64 %i, %i\n  %b = udiv i64 %a, %next\n  %more"),
    "sum.inputs.json": JSON.stringify({ cases }),
    "long.ll": night === BROKEN ? "define i32 @long(" : long,
  };
}

const checkout = path.join(SCRATCH, "checkout");
/** @param {string[]} words */
const git = (...words) => execFileSync("git", ["-C", checkout, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...words]);
fs.mkdirSync(checkout);
git("init", "-q");
for (let night = 1; night <= NIGHTS; night++) {
  for (const [name, content] of Object.entries(filesOf(night))) fs.writeFileSync(path.join(checkout, name), content);
  git("commit", "-q", "--allow-empty", "-m", `Night ${night}: ${"a subject that goes on and on, ".repeat(8)}`);
  const base = night > 1 ? ["--base", nameOf(night - 1)] : [];
  const store = () => irlens("ingest", checkout, "--db", "nights.db", "--commit", nameOf(night), ...base);
  if (night === BROKEN) assert.throws(store, /is it cut short/);
  else store();
}
const rangeUrl = report("nights", "--range", "..", "--only", "changed");

/** @param {import("playwright-core").Page} page @param {number} night */
const rowOf = (page, night) => page.locator(`tbody tr:has(td[title="${nameOf(night)}"])`);

testInEachBrowser("each night's dot and row lead to that night, by pointer and by keyboard", async (page) => {
  await page.goto(rangeUrl(/^index\.html$/));
  const named = await page.locator(".chart").first().evaluate((chart) =>
    [...chart.querySelectorAll("circle")].map((dot) => {
      const box = dot.getBoundingClientRect();
      return document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)?.closest("a")?.textContent;
    }),
  );
  assert.deepEqual(named.map((title) => Number(/-(\d+):/.exec(title ?? "")?.[1])), Array.from(named, (_, i) => i + 1));
  assert.equal(named.length, NIGHTS);
  await page.locator(".chart a").nth(5).focus();
  await page.keyboard.press("Enter");
  await page.locator(".verdict").waitFor();
  assert.match(await page.locator(".context").innerText(), /branch-6\b/);
  await page.getByRole("link", { name: "History" }).click();
  await rowOf(page, 3).getByRole("link").click();
  await page.locator(".verdict").waitFor();
  assert.match(await page.locator(".context").innerText(), /branch-3\b/);
});

testInEachBrowser("a small rise shows, and totals compare like with like", async (page) => {
  await page.goto(report("nights", "--commit", nameOf(BROKEN - 1))(/^history\.html$/));
  const heights = await page.locator(".chart").first().locator("circle").evaluateAll((dots) => dots.map((dot) => Number(dot.getAttribute("cy"))));
  assert.ok(Math.max(...heights) - Math.min(...heights) > 20);
  assert.match(await page.locator("tbody td").first().innerText(), /goes on and on/);
  assert.ok(await isInSight(page.locator("tbody tr").first().locator("td").last()));
  for (const night of [NEW_CASE, BROKEN, BROKEN + 1]) {
    const url = report("nights", "--commit", nameOf(night));
    await page.goto(url(/^history\.html$/));
    assert.deepEqual(await rowOf(page, night).locator(".worse, .better").allInnerTexts(), []);
    assert.deepEqual(await page.locator("figcaption:not(:has-text('warnings')) :is(.worse, .better)").allInnerTexts(), []);
  }
});

testInEachBrowser("one growth has one figure, and tests sort by it", async (page) => {
  await page.goto(report("nights", "--commit", nameOf(SLOWER))(/^index\.html$/));
  const [, growth] = /\((\+\d+%)\)/.exec(await page.locator("#findings .message").first().innerText()) ?? [];
  assert.match(await page.locator("figcaption", { hasText: "Steps" }).innerText(), new RegExp(`\\${growth}$`));
  await page.getByRole("link", { name: "Tests", exact: true }).click();
  await page.getByRole("button", { name: "Growth" }).click();
  const ratios = await page.locator("td.growth").evaluateAll((cells) => cells.map((cell) => Number(cell.dataset.ratio)));
  assert.ok(ratios.length === 2 && ratios[0] > ratios[1] && ratios[1] > 1, `${ratios}`);
});

testInEachBrowser("counts of findings agree between pages, also after one is accepted", async (page) => {
  const project = `accepts-${page.context().browser()?.version()}`;
  for (const night of [SLOWER - 1, SLOWER]) ingest(project, nameOf(night), filesOf(night));
  for (const errors of [["1 error"], []]) {
    const url = report(project);
    for (const pattern of [/^history\.html$/, /^sum-\w+-\w+\/index\.html$/]) {
      await page.goto(url(pattern));
      assert.deepEqual(await page.locator("td .chip.error").allInnerTexts(), errors);
    }
    if (errors.length) irlens("accept", "steps-up", "--db", `${project}.db`, "--reason", "meant");
  }
});
