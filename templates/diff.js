// diff.js: the split and the unified view, and moving from change to change.
"use strict";

irlens.ready(() => {
  const diffs = [...document.querySelectorAll(".scroll.diff")];
  if (!diffs.length) return;
  let current = -1;

  /** @param {number} step */
  const move = (step) => {
    diffs.forEach(irlens.unpack);
    const hunks = diffs.flatMap((diff) => [...diff.querySelectorAll(".hunk")]);
    if (!hunks.length) return;
    hunks[current]?.classList.remove("current");
    current = (Math.max(current, step > 0 ? -1 : 0) + step + hunks.length) % hunks.length;
    hunks[current].classList.add("current");
    irlens.reveal(hunks[current], true);
    hunks[current].firstElementChild?.scrollIntoView({ block: "nearest" });
  };

  /** @type {HTMLButtonElement[]} */
  const switches = [];
  /** @param {boolean} unified */
  const setView = (unified) => {
    for (const diff of diffs) diff.classList.toggle("split", !unified);
    for (const button of switches) button.setAttribute("aria-pressed", String(unified));
  };
  const switchView = () => {
    const view = diffs[0].classList.contains("split") ? "unified" : "split";
    irlens.preference("view", view);
    irlens.parameter("view", view);
    setView(view === "unified");
  };

  for (const diff of diffs) {
    const unified = irlens.button("Unified", "Unified view (u)", switchView);
    switches.push(unified);
    irlens.toolbar(/** @type {Element} */ (diff.previousElementSibling)).append(
      irlens.button("↑", "Previous change (p)", () => move(-1)),
      irlens.button("↓", "Next change (n)", () => move(1)),
      unified,
    );
  }
  const hiding = diffs.filter((diff) => diff.classList.contains("hides-facts"));
  /** @type {HTMLButtonElement[]} */
  const factSwitches = [];
  /** @param {boolean} shown */
  const showFacts = (shown) => {
    for (const diff of hiding) {
      irlens.unpack(diff);
      diff.classList.toggle("hides-facts", !shown);
      for (const rows of diff.querySelectorAll("details.facts")) rows.toggleAttribute("open", shown);
    }
    for (const button of factSwitches) button.textContent = shown ? "Hide facts" : "Show facts";
    irlens.parameter("facts", shown ? "shown" : "");
  };
  for (const diff of hiding) {
    const button = irlens.button("Show facts", "Lines that differ only in facts", () => showFacts(diff.classList.contains("hides-facts")));
    factSwitches.push(button);
    irlens.toolbar(/** @type {Element} */ (diff.previousElementSibling)).append(button);
  }
  if (irlens.parameter("facts") === "shown") showFacts(true);
  for (const hunk of document.querySelectorAll(".diff.source:first-of-type > .hunk:first-of-type")) irlens.reveal(hunk);
  setView((irlens.parameter("view") ?? irlens.preference("view")) === "unified");
  irlens.key("n", "Next change", () => move(1));
  irlens.key("p", "Previous change", () => move(-1));
  irlens.key("u", "Switch between the split and the unified view", switchView);
});
