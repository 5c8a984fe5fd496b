// terms.js: the report's own words explain themselves when they are pointed at.
"use strict";

irlens.ready(() => {
  /** @type {Record<string, string>} */
  const MEANINGS = {
    steps: "Instructions of IR that ran. The count is exact, and the same on every machine.",
    cycles: "The time that one fixed processor would take, estimated from what ran, with caches and branches.",
    facts: "What the compiler inferred, such as that an addition cannot overflow. It changes no instruction.",
    moved: "The code is the same, and only its source positions differ.",
    growth: "The cycles against those of the base, or the steps where there are no cycles.",
    instructions: "How many the compiled code has, whether they run or not.",
    spills: "Values that were put on the stack for lack of registers.",
    occupancy: "The share of a multiprocessor's warps that can run at a time.",
    runs: "How often the statement ran, in all tests and cases together.",
    inferred: "What holds for the value in every possible run.",
    observed: "The least and the greatest value that tests and cases saw.",
    base: "The commit that this one is compared with.",
  };
  const IN_PROSE = /\b(steps|cycles|spills|occupancy|iteration \(\d+(?:,\d+)*\))/;
  const IN_LABELS = new RegExp(`\\b(${Object.keys(MEANINGS).join("|")})\\b`, "i");

  /** @param {string} term */
  const meaningOf = (term) => {
    const counts = term.match(/\d+/g);
    if (!counts) return MEANINGS[term.toLowerCase()];
    const turns = counts.map((count, depth) => `turn ${count} of the loop${depth ? " within it" : ""}`);
    return `In ${turns.join(", and ")}. Turns count from 0.`;
  };

  irlens.term = (term) => irlens.make("abbr", { title: meaningOf(term) }, term);

  /** Explains each term once in an element. @param {Element} element @param {RegExp} pattern */
  const explain = (element, pattern) => {
    const told = new Set();
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      const match = node.parentElement?.closest("abbr, code") ? null : pattern.exec(node.data);
      if (!match || told.has(match[0])) continue;
      told.add(match[0]);
      const word = node.splitText(match.index);
      word.splitText(match[0].length);
      word.replaceWith(irlens.term(match[0]));
    }
  };

  const MOST_OF_A_KIND = 400;
  /** @param {string} selector @param {RegExp} pattern */
  const explainAll = (selector, pattern) =>
    [...document.querySelectorAll(selector)].slice(0, MOST_OF_A_KIND).forEach((element) => explain(element, pattern));

  explainAll("th, .metrics dt, .verdict dt, figcaption, .columns > :not(h2)", IN_LABELS);
  explainAll(".chip:is(.facts, .moved)", IN_LABELS);
  explainAll(".verdict h1, .finding :is(.message, .why)", IN_PROSE);
});
