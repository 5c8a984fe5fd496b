// support.js: what the browser tests share. tests/peers/browser_test.sh runs them, and sets IRLENS,
// CHROMIUM, FIREFOX and SCRATCH.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { launchers } = require("./browsers.js");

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

/** @type {Record<string, import("playwright-core").Browser>} */
const browsers = {};
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** Gives a new page to `use`, and fails on any console error and any request but for a file.
 * @param {(page: Page) => Promise<unknown>} use
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {keyof typeof launchers} name */
async function withPage(use, options = {}, name = "Chromium") {
  browsers[name] ??= await launchers[name]();
  const page = await browsers[name].newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(20000);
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

/** @param {string} title @param {(page: Page) => Promise<unknown>} use */
function testInEachBrowser(title, use, viewport = { width: 1280, height: 720 }) {
  for (const name of /** @type {const} */ (["Chromium", "Firefox"]))
    test(`${title}, in ${name}`, () => withPage(use, { viewport }, name));
}

/** Whether nothing covers the element's first line, and that lies within its pane and the window.
 * @param {import("playwright-core").Locator} locator */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const box = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(9, box.height / 2)));
  });

/** Waits until all rows are unpacked and laid out. @param {Page} page */
async function settle(page) {
  await page.waitForFunction(() => document.readyState === "complete" && !document.querySelector(".deferred:not(.whole-graph *)"));
  await page.evaluate(async () => {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  });
}

/** Writes a folder of files, and stores it as a commit of the project's own store.
 * @param {string} project @param {string} commit @param {Record<string, string>} files @param {string[]} options */
function ingest(project, commit, files, ...options) {
  const folder = fs.mkdtempSync(path.join(SCRATCH, "commit-"));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  irlens("ingest", folder, "--db", `${project}.db`, "--commit", commit, ...options);
}

/** Writes a report of the project's store. Returns what gives the address of a page in it.
 * @param {string} project @param {string[]} options */
function report(project, ...options) {
  const folder = fs.mkdtempSync(path.join(SCRATCH, "report-"));
  irlens("report", "--db", `${project}.db`, "--out", folder, ...options);
  const paths = fs.readFileSync(path.join(folder, "irlens-files.txt"), "utf8").split("\n");
  return (/** @type {RegExp} */ pattern) =>
    `${pathToFileURL(folder)}/${paths.find((one) => pattern.test(one)) ?? assert.fail(`no page matches ${pattern}`)}`;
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

module.exports = {
  DEMO_COMMITS,
  SCRATCH,
  TOP,
  checkAccessibility,
  demoFolder,
  demoPage,
  demoUrl,
  ingest,
  irlens,
  isInSight,
  report,
  settle,
  testInEachBrowser,
  withPage,
};
