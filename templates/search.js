// search.js: finding a function by its name or its symbol. The names load when the box is first used.
"use strict";

irlens.ready(() => {
  const MOST_MATCHES = 50;
  const root = document.body.dataset.root;
  const bar = document.querySelector(".bar");
  if (!root || !bar) return;
  const { make } = irlens;

  /** @typedef {{text: string, name: string, place: string, page: string}} Entry */
  /** @type {Entry[] | null} */
  let entries = null;
  let chosen = 0;
  const list = make("div", { id: "matches", class: "matches", role: "listbox", "aria-label": "Functions", hidden: "" });
  const input = make("input", {
    type: "search",
    placeholder: "Find a function  ( / )",
    "aria-label": "Find a function",
    role: "combobox",
    "aria-controls": "matches",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
  });
  irlens.toolbar(bar).prepend(input, list);

  /** Lower is better: the name itself, then a name that starts so, then short names.
   * @param {Entry} entry @param {string} word */
  const rank = (entry, word) => {
    const name = entry.name.toLowerCase();
    const at = name.indexOf(word);
    const starts = at === 0 || name[at - 1] === ":";
    const whole = starts && !/\w/.test(name[at + word.length] ?? "");
    return (at < 0 ? 3 : whole ? 0 : starts ? 1 : 2) * 1000 + name.length;
  };

  /** @param {number} index */
  const choose = (index) => {
    list.children[chosen]?.setAttribute("aria-selected", "false");
    chosen = (index + list.children.length) % list.children.length;
    list.children[chosen].setAttribute("aria-selected", "true");
    list.children[chosen].scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `match-${chosen}`);
  };

  /** @param {boolean} open */
  const setOpen = (open) => {
    list.hidden = !open;
    input.setAttribute("aria-expanded", String(open));
  };

  const search = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    setOpen(words.length > 0 && entries !== null);
    if (!entries || list.hidden) return;
    const matches = entries.filter((entry) => words.every((word) => entry.text.includes(word)));
    const options = matches
      .map((entry) => ({ entry, order: rank(entry, words[0]) }))
      .sort((left, right) => left.order - right.order)
      .slice(0, MOST_MATCHES)
      .map(({ entry }, index) =>
        make(
          "a",
          { href: root + entry.page, id: `match-${index}`, role: "option" },
          make("code", {}, entry.name),
          make("span", {}, entry.place),
        ),
      );
    const none = make("p", { id: "match-0", class: "empty", role: "option" }, "No function has such a name.");
    const rest = `And ${(matches.length - MOST_MATCHES).toLocaleString("en-US")} more; type more of the name.`;
    list.replaceChildren(...(options.length ? options : [none]));
    if (matches.length > MOST_MATCHES) list.append(make("p", { id: `match-${MOST_MATCHES}`, class: "empty", role: "option" }, rest));
    choose(0);
  };

  irlens.receiveNames = (modules) => {
    entries = modules.flatMap(([module, stage, functions]) =>
      functions.map(([whole, name, page, symbol = ""]) => {
        const place = `${module} · ${stage}`;
        return { text: `${whole} ${symbol} ${place}`.toLowerCase(), name, place, page };
      }),
    );
    search();
  };

  const load = () => document.head.append(make("script", { src: `${root}assets/names.js` }));
  input.addEventListener("focus", load, { once: true });
  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      setOpen(false);
      input.blur();
    } else if (!list.hidden && event.key === "Enter") {
      /** @type {HTMLElement} */ (list.children[chosen]).click();
    } else if (!list.hidden && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      event.preventDefault();
      choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    }
  });
  document.addEventListener("click", (event) => event.target === input || setOpen(false));
  irlens.key("/", "Find a function", () => input.focus());
});
