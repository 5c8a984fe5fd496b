// support.js: what the browser tests share. tests/peers/browser_test.sh runs them, and sets IRLENS,
// CHROMIUM and SCRATCH.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after } = require("node:test");
const { pathToFileURL } = require("node:url");
const { launchChromium } = require("./chromium.js");

/** @typedef {import("playwright-core").Page} Page */

const TOP = path.resolve(__dirname, "../..");
const SCRATCH = process.env.SCRATCH ?? assert.fail("run this through tests/peers/browser_test.sh");
const DEMO_COMMITS = fs.readdirSync(path.join(TOP, "corpus/commits")).sort();

/** Runs irlens in the scratch folder and returns its output. It may find things, but not fail.
 * @param {string[]} words */
function irlens(...words) {
  const ran = spawnSync(process.env.IRLENS ?? "irlens", words, { cwd: SCRATCH, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(ran.status === 0 || ran.status === 1, `irlens ${words.join(" ")}: ${ran.stderr}`);
  return ran.stdout;
}

/** The folder of a demo commit's report; the store, demo.db, and the report are made on first use.
 * @param {string} commit */
function demoFolder(commit) {
  if (!fs.existsSync(path.join(SCRATCH, "demo.db")))
    for (const name of DEMO_COMMITS)
      irlens("ingest", path.join(TOP, "corpus/commits", name), "--db", "demo.db", "--commit", name);
  const folder = path.join(SCRATCH, commit);
  if (!fs.existsSync(folder)) irlens("report", "--db", "demo.db", "--commit", commit, "--out", folder);
  return folder;
}

/** @param {string} commit @param {string} page a path in its report, perhaps with a fragment */
function demoUrl(commit, page = "index.html") {
  return `${pathToFileURL(demoFolder(commit))}/${page}`;
}

/** The path of the page of a demo commit whose path matches.
 * @param {string} commit @param {RegExp} pattern */
function demoPage(commit, pattern) {
  const paths = fs.readFileSync(path.join(demoFolder(commit), "irlens-files.txt"), "utf8").split("\n");
  return paths.find((one) => pattern.test(one)) ?? assert.fail(`no page matches ${pattern}`);
}

/** @type {import("playwright-core").Browser | undefined} */
let browser;
after(() => browser?.close());

/** Gives a new page to `use`, and fails on any console error and any request but for a file.
 * @param {(page: Page) => Promise<unknown>} use
 * @param {import("playwright-core").BrowserContextOptions} options */
async function withPage(use, options = {}) {
  browser ??= await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("request", (request) => request.url().startsWith("file:") || problems.push(request.url()));
  try {
    await use(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(problems, []);
}

/** Fails on any finding of axe-core that is serious or critical.
 * @param {Page} page */
async function checkAccessibility(page) {
  await page.evaluate(fs.readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
  /** @type {import("axe-core").AxeResults} */
  const results = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
  const serious = results.violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(serious, [], page.url());
}

module.exports = { DEMO_COMMITS, SCRATCH, TOP, checkAccessibility, demoFolder, demoPage, demoUrl, irlens, withPage };
