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
  for (const hunk of document.querySelectorAll(".diff.source:first-of-type > .hunk:first-of-type")) irlens.reveal(hunk);
  setView((irlens.parameter("view") ?? irlens.preference("view")) === "unified");
  irlens.key("n", "Next change", () => move(1));
  irlens.key("p", "Previous change", () => move(-1));
  irlens.key("u", "Switch between the split and the unified view", switchView);
});
