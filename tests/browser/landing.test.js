// landing.test.js: each link leaves what it names in sight, and a click moves only the panes.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const support = require("./support.js");

const { DEMO_COMMITS, demoPage, demoUrl, ingest, irlens, isInSight, report, settle, testInEachBrowser } = support;

/** @typedef {import("playwright-core").Page} Page */

/** The index of each commit of CORPUS/story, if there is such a folder. */
const storyIndexes = (() => {
  const story = path.join(process.env.CORPUS ?? "", "story");
  return (process.env.CORPUS ? fs.readdirSync(story).sort() : []).map((commit) => {
    irlens("ingest", path.join(story, commit), "--db", "story.db", "--commit", commit);
    return report("story")(/^index\.html$/);
  });
})();

/** @param {Page} page @param {string} selector @param {string} what */
async function assertInSight(page, selector, what) {
  const element = page.locator(selector).first();
  // Rows that come into view are laid out a few frames later.
  for (let tries = 0; tries < 10 && !(await isInSight(element)); tries++) await settle(page);
  assert.ok(await isInSight(element), `${what} is out of sight at ${page.url()}`);
}

/** @param {Page} page @param {string} link @param {boolean} hasSource */
async function checkLink(page, link, hasSource) {
  const steps = link.includes("#trace=");
  await page.goto("about:blank");
  await page.goto(link);
  for (const reloads of [false, true]) {
    if (reloads && !steps && !storyIndexes.length) return;
    if (reloads) await page.reload();
    await page.locator(steps ? "#code p.current" : ".finding.current").waitFor({ state: "attached" });
    await settle(page);
    if (steps || (await page.locator("#code .finding.current").count())) await assertInSight(page, "#code p.current", "the statement");
    if (!steps) await assertInSight(page, ".finding.current .message", "the finding");
    if (hasSource) await assertInSight(page, "#source p.current", "the source line");
  }
}

/** The links of the findings on an index, each with whether it quotes a source line.
 * @param {Page} page @param {string} index @param {string} findings a selector */
async function linksOf(page, index, findings) {
  await page.goto(index);
  return page.locator(findings).evaluateAll((articles) =>
    articles.flatMap((article) =>
      [...article.querySelectorAll(/** @type {"a"} */ (".actions a"))]
        .filter((link) => /^(Go to the cause|Step to where the runs part)$/.test(link.textContent ?? ""))
        .map((link) => ({ link: link.href, hasSource: article.querySelector(".quoted") !== null })),
    ),
  );
}

for (const viewport of [
  { width: 1280, height: 720 },
  { width: 1920, height: 1080 },
])
  testInEachBrowser(
    `each finding's link leaves its statement and source line in sight at ${viewport.width} px`,
    async (page) => {
      const links = [];
      for (const commit of DEMO_COMMITS) links.push(...(await linksOf(page, demoUrl(commit), ".finding:not(#open *)")));
      links.push(...(await linksOf(page, demoUrl(DEMO_COMMITS.at(-1) ?? ""), "#open > .finding")));
      for (const index of storyIndexes) links.push(...(await linksOf(page, index, ".finding")));
      assert.ok(links.filter(({ hasSource }) => hasSource).length > 20);
      for (const { link, hasSource } of links) await checkLink(page, link, hasSource);
    },
    viewport,
  );

const SLOWER = "2-devectorized";
const mixAdd = () => demoUrl(SLOWER, demoPage(SLOWER, /^mix-o2_ll-\w+\/mix_add-\w+\.html$/));

testInEachBrowser("a phi lights a source line", async (page) => {
  await page.goto(mixAdd());
  await page.locator("#code p:not([data-l])", { hasText: "= phi" }).first().click({ position: { x: 10, y: 8 } });
  await assertInSight(page, "#source p.current", "the source line");
});

testInEachBrowser("the source pane opens on the function, and not on what was inlined into it", async (page) => {
  await page.goto(demoUrl(SLOWER, demoPage(SLOWER, /^pack-o2_ll-\w+\/pack_decode-\w+\.html$/)));
  assert.ok(await isInSight(page.locator("#source p", { hasText: "pack_decode(" })));
  assert.ok(!(await isInSight(page.locator("#source p").first())));
});

testInEachBrowser("a click moves the panes, and not the page", async (page) => {
  await page.goto(demoUrl(SLOWER, demoPage(SLOWER, /^pack-o0_ll-\w+\/pack_decode-\w+\.html$/)));
  await page.locator("#source .scroll").evaluate((pane) => pane.scrollTo(0, 0));
  for (const row of [page.locator("#code .label").last(), page.locator("#code p[data-l]").nth(12)]) {
    await row.evaluate((element) => element.closest(".scroll")?.scrollTo(0, /** @type {HTMLElement} */ (element).offsetTop - 100));
    const { x, y } = (await row.boundingBox()) ?? assert.fail("the row has no box");
    await page.mouse.click(x + 10, y + 8);
    await settle(page);
    assert.equal(await page.evaluate("scrollY"), 0);
    await assertInSight(page, "#source p.current", "the source line");
  }
});

testInEachBrowser("a diff quotes an edit that lies outside the function", async (page) => {
  await page.goto(demoUrl("4-spills"));
  await page.locator("#findings > .finding").getByText("Diff", { exact: true }).click();
  await assertInSight(page, ".diff.source .added:has-text('TAPS = 20')", "the edit");
  await page.goto(demoUrl("5-unstable"));
  await page.locator("#findings > .finding").getByText("Diff", { exact: true }).click();
  await assertInSight(page, ".diff.source .removed:has-text('slope::Float64')", "the edit");
});

/** Many changed additions, and then a division that traps. @param {boolean} edited */
function manyHunks(edited) {
  const lines = ["define i32 @many(i32 %v0, ptr %p) {"];
  for (let i = 1; i <= 2000; i++) lines.push(`  %v${i} = ${edited && i % 20 === 0 ? "xor" : "add"} i32 %v${i - 1}, ${i}`);
  lines.push(`  %last = ${edited ? "sdiv i32 %v2000, 0" : "add i32 %v2000, 0"}`, "  ret i32 %last", "}");
  const cases = [{ name: "one", function: "many", args: [1, null] }];
  return { "many.ll": `${lines.join("\n")}\n`, "many.inputs.json": JSON.stringify({ cases }) };
}
ingest("hunks", "before", manyHunks(false));
ingest("hunks", "after", manyHunks(true));
const hunksUrl = report("hunks");

testInEachBrowser("a finding's Diff link opens at its hunk, whose outline shows and is in the address", async (page) => {
  await page.goto(hunksUrl(/^index\.html$/));
  await page.locator("#findings > .finding").first().getByText("Diff", { exact: true }).click();
  await page.locator(".hunk.current").waitFor();
  await settle(page);
  await assertInSight(page, ".hunk.current p:has-text('sdiv')", "the hunk");
  assert.equal(await page.locator(".hunk.current").evaluate((hunk) => getComputedStyle(hunk, "::after").position), "absolute");
  await page.keyboard.press("p");
  const previous = await page.locator(".hunk.current").innerText();
  assert.match(previous, /xor/);
  await page.reload();
  await settle(page);
  assert.equal(await page.locator(".hunk.current").innerText(), previous);
  await assertInSight(page, ".hunk.current p", "the hunk");
});

testInEachBrowser("the end of a long function stays in sight while its rows are laid out", async (page) => {
  const [{ link }] = await linksOf(page, hunksUrl(/^index\.html$/), "#findings > .finding");
  await checkLink(page, link, false);
  assert.match(await page.locator("#code p.current").innerText(), /sdiv/);
});

testInEachBrowser("a flame graph's frame leads to the hottest line, and the source shows heat", async (page) => {
  await page.goto(demoUrl(SLOWER, demoPage(SLOWER, /^mix-o2_ll-\w+\/add_quiet_voice-\w+\.case\.html$/)));
  await page.locator(".flame a", { hasText: "mix_add" }).first().click();
  await page.locator("#source p.current").first().waitFor();
  await settle(page);
  await assertInSight(page, "#source p.current.h4", "the hot line");
  await assertInSight(page, "#code p.current:has(.h4)", "the hot statement");
});

testInEachBrowser("the headline says what happened, and its terms explain themselves", async (page) => {
  await page.goto(demoUrl(SLOWER));
  assert.match(await page.locator("h1").innerText(), /^mix_add does 9.8 times the work, because its loop is no longer vectorized/);
  assert.match((await page.locator(".message abbr", { hasText: "steps" }).first().getAttribute("title")) ?? "", /Instructions/);
  await page.goto(demoUrl("3-rounding"));
  assert.match((await page.locator(".why abbr", { hasText: "iteration (1)" }).first().getAttribute("title")) ?? "", /turn 1 of the loop/);
});
