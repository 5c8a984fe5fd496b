// panes.js: source, code and graph as linked panes. A statement's row names its source lines in
// data-l and data-i, and a node of the graph links to its block.
"use strict";

irlens.ready(() => {
  const listings = [...document.querySelectorAll(".listing .scroll")];
  const ROW = ".code p[id], .listing .label, .cfg a";

  /** @param {Element} row */
  const linesOf = (row) => ["data-i", "data-l"].flatMap((name) => row.getAttribute(name) ?? []);
  /** @param {string} id */
  const byId = (id) => irlens.find(id) ?? [];

  /** @param {string} line */
  const statementsOn = (line) => [...document.querySelectorAll(`.listing p:is([data-l="${line}"], [data-i="${line}"])`)];
  /** The graph's nodes for these rows. @param {Element[]} rows */
  const nodesOf = (rows) => {
    const blocks = new Set(rows.map((row) => `#${row.parentElement?.id}`));
    return [...document.querySelectorAll(".cfg a")].filter((node) => blocks.has(node.getAttribute("href") ?? ""));
  };

  /** What belongs to a row or a node in every pane, the most telling first.
   * @param {Element} element @returns {Element[]} */
  const relatives = (element) => {
    if (element.closest(".source")) {
      const rows = element.closest(".pane") ? statementsOn(element.id.slice(1)) : [];
      return [element, ...rows, ...nodesOf(rows)];
    }
    if (element.closest(".cfg")) {
      const id = (element.getAttribute("href") ?? "").slice(1);
      const rows = [...(irlens.find(id)?.querySelectorAll(":scope > p") ?? [])];
      const block = id.slice(id.lastIndexOf("b") + 1);
      const edges = element.closest("svg")?.querySelectorAll(`[data-e^="${block} "], [data-e$=" ${block}"]`);
      return [element, ...rows, ...rows.flatMap(linesOf).flatMap((line) => byId(`l${line}`)), ...(edges ?? [])];
    }
    const lines = linesOf(element);
    const abreast = listings.length > 1 ? statementsOn(lines.at(-1) ?? "") : [];
    const elsewhere = abreast.filter((row) => row.closest(".listing") !== element.closest(".listing"));
    return [element, ...lines.flatMap((line) => byId(`l${line}`)), ...nodesOf([element]), ...elsewhere];
  };

  /** @type {Map<string, Element[]>} */
  const painted = new Map();
  /** Moves a class to these elements. @param {string} name @param {Element[]} elements */
  const paint = (name, elements) => {
    for (const element of painted.get(name) ?? []) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
    painted.set(name, elements);
  };

  /** Scrolls each pane to the first of its elements. @param {Element[]} elements */
  const revealEach = (elements) => {
    const panes = new Set();
    for (const element of elements)
      if (panes.size < panes.add(element.closest(".scroll")).size && !element.closest(".whole-graph:not([open])"))
        irlens.reveal(element);
  };

  /** @param {Element[]} elements */
  const select = (elements) => {
    paint("current", elements);
    revealEach(elements);
  };

  irlens.mark = (statement, edge) => {
    const row = statement === null ? null : irlens.find(`s${statement}`);
    const edges = edge ? document.querySelectorAll(`[data-e="${edge.join(" ")}"]`) : [];
    select(row ? [...relatives(row), ...edges] : []);
  };

  /** @type {Map<string | null, Element[]>[]} */
  const twins = [];
  document.addEventListener("unpacked", () => (twins.length = 0));
  /** Every mention of the same value in a listing. @param {Element} token */
  const twinsOf = (token) => {
    const index = listings.findIndex((listing) => listing.contains(token));
    if (!twins[index]) {
      twins[index] = new Map();
      for (const other of listings[index].querySelectorAll("p > code > :is(a, var)"))
        if (!twins[index].get(other.textContent)?.push(other)) twins[index].set(other.textContent, [other]);
    }
    return twins[index].get(token.textContent) ?? [];
  };

  /** @param {Event} event */
  const light = (event) => {
    const target = /** @type {Element} */ (event.target);
    const row = target.closest(ROW);
    paint("lit", row && !row.closest(".diff") ? relatives(row) : []);
    paint("twin", target.matches(".listing p > code > :is(a, var)") ? twinsOf(target) : []);
  };
  document.addEventListener("pointerover", light);
  document.addEventListener("focusin", light);

  const followHash = () => {
    const target = irlens.find(location.hash.slice(1));
    if (!target) return;
    if (!target.matches(":target")) location.replace(location.hash); // it was deferred
    irlens.reveal(target);
    if (!target.closest(".screen")) return target.scrollIntoView();
    let row = target.matches(".listing .scroll > div") ? target.firstElementChild : target;
    while (row?.matches(".finding")) row = row.previousElementSibling;
    const line = document.getElementById(`l${target.dataset.line}`);
    const elements = row?.matches(".listing p, .source p") ? relatives(row) : [];
    select(line ? [line, ...elements.filter((element) => !element.closest(".source"))] : elements);
  };

  /** The browser would scroll the whole page, and the target to its pane's top; only panes should
   * move, and only if they must. @param {string} hash */
  const go = (hash) => {
    const pane = irlens.find(hash.slice(1))?.closest(".scroll");
    const [pageTop, paneTop] = [scrollY, pane?.scrollTop];
    location.hash = hash;
    if (pane && innerWidth > 900 && pane.closest(".screen")) {
      scrollTo(0, pageTop);
      pane.scrollTop = paneTop ?? 0;
    }
    followHash();
  };

  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = target.closest("a")?.getAttribute("href");
    const row = target.closest(".code p[id]");
    if (link?.startsWith("#") && target.closest(".panes, .pointers")) {
      event.preventDefault();
      go(link);
    } else if (!link && row && getSelection()?.isCollapsed && !row.closest(".stepping, .file")) {
      go(`#${row.id}`);
    } else if (row?.closest(".file") && getSelection()?.isCollapsed) {
      const top = scrollY;
      location.hash = row.id;
      scrollTo(0, top);
    }
  });
  addEventListener("hashchange", followHash);
  // The browser goes on scrolling to the target until the page has loaded and been drawn.
  addEventListener("load", () =>
    requestAnimationFrame(() =>
      setTimeout(() => {
        followHash();
        const target = irlens.find(location.hash.slice(1));
        if (target?.closest(".screen") && innerWidth > 900) {
          scrollTo(0, 0);
          irlens.reveal(target, true);
        }
      }),
    ),
  );

  if (!listings.length) return;
  /** @param {number} step */
  const move = (step) => {
    listings.forEach(irlens.unpack);
    const statements = [...document.querySelectorAll(".listing p[id*=s]")];
    const at = statements.findIndex((row) => row.classList.contains("current"));
    const next = statements[Math.min(statements.length - 1, Math.max(0, at + step))];
    if (next) go(`#${next.id}`);
  };
  irlens.key("j", "Next statement", () => move(1));
  irlens.key("k", "Previous statement", () => move(-1));
});
