// time-pages.js PAGE...: for each page, prints the seconds until it is loaded and drawn, and then
// until a search has drawn its first matches. Each is the best of three tries in a new tab.
"use strict";

const { pathToFileURL } = require("node:url");
const { launchers } = require("./browsers.js");

/** @param {import("playwright-core").Page} page @param {() => Promise<unknown>} action */
async function secondsUntilDrawn(page, action) {
  const start = performance.now();
  await action();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  return (performance.now() - start) / 1000;
}

/** @param {import("playwright-core").Page} page */
async function search(page) {
  await page.keyboard.press("/");
  await page.keyboard.type("e");
  await page.locator("#match-1").waitFor();
}

async function main() {
  const browser = await launchers.Chromium();
  for (const path of process.argv.slice(2)) {
    const [loads, searches] = [[Infinity], [Infinity]];
    for (let i = 0; i < 3; i++) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      loads.push(await secondsUntilDrawn(page, () => page.goto(pathToFileURL(path).href)));
      searches.push(await secondsUntilDrawn(page, () => search(page)));
      await page.close();
    }
    console.log(Math.min(...loads).toFixed(2), Math.min(...searches).toFixed(2));
  }
  await browser.close();
}

main();
