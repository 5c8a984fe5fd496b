// diff.js: the split and the unified view, and moving from change to change.
"use strict";

irlens.ready(() => {
  const diffs = [...document.querySelectorAll(".scroll.diff")];
  if (!diffs.length) return;
  /** @type {Element | undefined} */
  let current;

  const allHunks = () => {
    diffs.forEach(irlens.unpack);
    return diffs.flatMap((diff) => [...diff.querySelectorAll(".hunk")]);
  };

  /** @param {Element | undefined} hunk @param {Element | undefined} [row] what to scroll to */
  const choose = (hunk, row = hunk) => {
    current?.classList.remove("current");
    current = hunk;
    hunk?.classList.add("current");
    if (!row) return;
    const fitsWindow = innerWidth > 900 && row.closest(".screen");
    irlens.reveal(row, true);
    irlens.hold(() => {
      irlens.reveal(row);
      if (fitsWindow) scrollTo(0, 0);
      else (row.firstElementChild ?? row).scrollIntoView({ block: "nearest" });
    });
  };

  /** @param {number} step */
  const move = (step) => {
    const hunks = allHunks();
    const at = current ? hunks.indexOf(current) : Math.min(0, -step);
    const next = (at + step + hunks.length) % hunks.length;
    if (!hunks.length) return;
    choose(hunks[next]);
    history.replaceState(null, "", `#change=${next + 1}`);
  };

  /** The hunk that holds a row, or else one on its source line, or else the nearest.
   * @param {Element} row */
  const hunkNear = (row) => {
    const hunks = allHunks();
    const line = row.querySelector(".is")?.getAttribute("data-l");
    const next = hunks.find((hunk) => row.compareDocumentPosition(hunk) & Node.DOCUMENT_POSITION_FOLLOWING);
    return row.closest(".hunk") ?? hunks.find((hunk) => hunk.querySelector(`.is[data-l="${line}"]`)) ?? next ?? hunks.at(-1);
  };

  /** The address names a change by its number, a finding, a statement or a block. */
  const followAddress = () => {
    const number = /^#change=(\d+)$/.exec(location.hash);
    if (number) return choose(allHunks()[Number(number[1]) - 1]);
    const target = irlens.find(location.hash.slice(1));
    if (target?.matches(".diff hr")) return choose(current, target);
    if (!target?.closest(".diff, .pointers")) return;
    const row = target.matches(".diff p") ? target : irlens.find(target.dataset.statement ?? "");
    const hunk = row ? hunkNear(row) : allHunks()[0];
    choose(hunk, row && hunk?.contains(row) ? row : hunk);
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
    const button = irlens.make("button", { type: "button" }, "Show facts");
    button.addEventListener("click", () => showFacts(diff.classList.contains("hides-facts")));
    factSwitches.push(button);
    irlens.toolbar(/** @type {Element} */ (diff.previousElementSibling)).append(button);
  }
  if (irlens.parameter("facts") === "shown") showFacts(true);
  for (const hunk of document.querySelectorAll(".screen .diff.source:first-of-type > .hunk:first-of-type")) irlens.reveal(hunk);
  setView((irlens.parameter("view") ?? irlens.preference("view")) === "unified");
  addEventListener("hashchange", followAddress);
  followAddress();
  irlens.key("n", "Next change", () => move(1));
  irlens.key("p", "Previous change", () => move(-1));
  irlens.key("u", "Switch between the split and the unified view", switchView);
});
