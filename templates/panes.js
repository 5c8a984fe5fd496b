// panes.js: source, code and graph as linked panes. A statement's row names its source lines in
// data-l and data-i, and a node of the graph links to its block.
"use strict";

irlens.ready(() => {
  const listings = [...document.querySelectorAll(".listing .scroll")];
  const ROW = ".code p[id], .listing .label, .cfg a";

  /** Where the page is to stay while the panes move. */
  let pageTop = 0;
  /** Then the panes stand side by side, and fit the window. */
  const isWide = () => innerWidth > 900;
  const isStepping = () => location.hash.startsWith("#trace=");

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

  /** A phi has no line of its own, so it takes that of the statement after it. @param {Element} row */
  const linesNear = (row) => {
    let near = row;
    while (!linesOf(near).length && near.nextElementSibling && row.closest(".listing .scroll > div")) near = near.nextElementSibling;
    return linesOf(near);
  };

  /** @param {string} id of a block @returns {Element[]} */
  const partsOfBlock = (id) => {
    const rows = [...(irlens.find(id)?.querySelectorAll(":scope > p") ?? [])];
    const block = id.slice(id.lastIndexOf("b") + 1);
    const nodes = [...document.querySelectorAll(`.cfg a[href="#${id}"]`)];
    const edges = nodes[0]?.closest("svg")?.querySelectorAll(`[data-e^="${block} "], [data-e$=" ${block}"]`);
    return [...nodes, ...rows, ...rows.flatMap(linesOf).flatMap((line) => byId(`l${line}`)), ...(edges ?? [])];
  };

  /** What belongs to a row or a node in every pane, the most telling first.
   * @param {Element} element @returns {Element[]} */
  const relatives = (element) => {
    if (element.closest(".source")) {
      const rows = element.closest(".pane") ? statementsOn(element.id.slice(1)) : [];
      return [element, ...rows, ...nodesOf(rows)];
    }
    if (element.closest(".cfg")) return partsOfBlock((element.getAttribute("href") ?? "").slice(1));
    const lines = linesNear(element);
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

  /** Scrolls each pane to the first of its elements, and holds the page where it is.
   * @param {Element[]} elements @param {Element} [finding] to be seen too, below the first */
  const show = (elements, finding) => {
    /** @type {Map<Element | null, Element>} */
    const firsts = new Map();
    for (const element of elements) {
      const pane = element.closest(".scroll, .loose");
      if (!firsts.has(pane) && !element.closest(".whole-graph:not([open])")) firsts.set(pane, element);
    }
    const top = pageTop;
    irlens.hold(() => {
      for (const [pane, first] of firsts) irlens.reveal(first, false, pane?.contains(finding ?? null) ? finding : first);
      if (isWide()) scrollTo(0, top);
    });
  };

  irlens.mark = (statement, edge) => {
    const row = statement === null ? null : irlens.find(`s${statement}`);
    const edges = edge ? document.querySelectorAll(`[data-e="${edge.join(" ")}"]`) : [];
    const elements = row ? [...relatives(row), ...edges] : [];
    paint("current", elements);
    paint("chosen", []);
    pageTop = scrollY;
    show(elements);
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

  /** @param {HTMLElement} target @returns {Element[]} */
  const partsOfTarget = (target) => {
    if (target.matches(".listing .scroll > div")) return partsOfBlock(target.id);
    if (!target.matches(".finding")) return target.matches(".listing p, .source p") ? relatives(target) : [];
    /** @type {Element | null} */
    let row = target;
    while (row?.matches(".finding")) row = row.previousElementSibling;
    const elements = row?.matches(".listing p") ? relatives(row) : [];
    const line = irlens.find(`l${target.dataset.line}`);
    return [...(line ? [line, ...elements.filter((element) => !element.closest(".source"))] : elements), target];
  };

  /** While a trace is stepped through, its step keeps the mark, and the target follows "&at=". */
  irlens.follow = () => {
    const target = irlens.find(isStepping() ? (location.hash.split("&at=")[1] ?? "") : location.hash.slice(1));
    if (!target || target.closest(".changes, .pointers")) return;
    if (!isStepping() && !target.matches(":target")) location.replace(location.hash); // it was deferred
    if (!target.closest(".screen")) return irlens.hold(() => (irlens.reveal(target), target.scrollIntoView()));
    const elements = partsOfTarget(target);
    paint(isStepping() ? "chosen" : "current", elements);
    show([...elements, target], target.matches(".finding") ? target : undefined);
  };

  /** The browser would scroll the whole page, and the target to its pane's top; only panes should
   * move, and only if they must. @param {string} hash */
  const go = (hash) => {
    const pane = irlens.find(hash.slice(1))?.closest(".scroll");
    const paneTop = pane?.scrollTop ?? 0;
    pageTop = scrollY;
    if (isStepping()) history.pushState(null, "", `${location.hash.split("&at=")[0]}&at=${hash.slice(1)}`);
    else location.hash = hash;
    if (pane && isWide() && pane.closest(".screen")) {
      scrollTo(0, pageTop);
      pane.scrollTop = paneTop;
    }
    irlens.follow();
  };

  /** Whether the reader has just clicked on what the address is about to name. */
  let stays = false;
  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = target.closest("a")?.getAttribute("href");
    const label = target.closest(".listing .label");
    const row = label?.parentElement ?? target.closest(".code p[id]");
    if (link?.startsWith("#") && !link.startsWith("#trace=") && target.closest(".panes, .pointers")) {
      event.preventDefault();
      go(link);
    } else if (!link && row && getSelection()?.isCollapsed && !target.closest("button, .file, #stepper")) {
      go(`#${row.id}`);
    } else if (row?.closest(".file") && getSelection()?.isCollapsed) {
      const top = scrollY;
      location.hash = row.id;
      irlens.hold(() => scrollTo(0, top));
      stays = true;
    }
  });
  addEventListener("hashchange", () => {
    if (!stays && !isStepping()) irlens.follow();
    stays = false;
  });

  const start = irlens.find(document.getElementById("source")?.dataset.start ?? "");
  if (start) irlens.reveal(start, true);
  irlens.follow();

  if (!listings.length) return;
  /** @param {number} step */
  const move = (step) => {
    listings.forEach(irlens.unpack);
    const statements = [...document.querySelectorAll(".listing p[id*=s]")];
    const at = statements.findIndex((row) => row.classList.contains(painted.get("chosen")?.length ? "chosen" : "current"));
    const next = statements[Math.min(statements.length - 1, Math.max(0, at + step))];
    if (next) go(`#${next.id}`);
  };
  irlens.key("j", "Next statement", () => move(1));
  irlens.key("k", "Previous statement", () => move(-1));
});
