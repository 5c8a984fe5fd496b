// core.js: keys, the theme, and helpers for the other scripts. All scripts but the stepper's are
// joined into one, in the order of their names, and that runs before the page is drawn.
"use strict";

window.irlens = /** @type {Irlens} */ ({});

{
  /** @type {Map<string, {description: string, handler: () => void}>} */
  const keys = new Map();

  irlens.key = (key, description, handler) => void keys.set(key, { description, handler });

  irlens.ready = (handler) => document.addEventListener("DOMContentLoaded", handler);

  irlens.make = (tag, attributes, ...children) => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };

  irlens.button = (text, label, handler) => {
    const button = irlens.make("button", { type: "button", "aria-label": label, title: label }, text);
    button.addEventListener("click", handler);
    return button;
  };

  irlens.toolbar = (parent) =>
    parent.querySelector(".toolbar") ?? parent.appendChild(irlens.make("span", { class: "toolbar" }));

  // A browser may refuse storage to a file or a sandboxed page; the choice then lasts for the page.
  irlens.preference = (name, value) => {
    try {
      if (value !== undefined) localStorage.setItem(`irlens.${name}`, value);
      return localStorage.getItem(`irlens.${name}`);
    } catch {
      return null;
    }
  };

  irlens.parameter = (name, value) => {
    const url = new URL(location.href);
    if (value === undefined) return url.searchParams.get(name);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    history.replaceState(null, "", url);
    return value;
  };

  irlens.reveal = (element, always = false, last = element) => {
    for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
      fold.open = true;
    const pane = element.closest(".scroll, .loose");
    if (!pane) return;
    // A block that is out of sight has only an estimated height, which its rows overflow.
    element.closest("[data-long] > div")?.classList.add("laid-out");
    const inner = element.getBoundingClientRect();
    const outer = pane.getBoundingClientRect();
    const height = Math.min(last.getBoundingClientRect().bottom - inner.top, pane.clientHeight);
    const [above, below] = [inner.top - outer.top, outer.top + pane.clientHeight - inner.top - height];
    if (always || above < -1 || below < -1) pane.scrollTop += above - (pane.clientHeight - height) / 3;
    if (inner.left < outer.left || inner.right > outer.right)
      pane.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  };

  const page = document.documentElement;
  const theme = irlens.preference("theme");
  if (theme) page.dataset.theme = theme;

  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    page.dataset.theme = (page.dataset.theme ?? system) === "dark" ? "light" : "dark";
    irlens.preference("theme", page.dataset.theme);
  };

  const showKeys = () => {
    const { make } = irlens;
    const rows = [...keys].flatMap(([key, { description }]) => [
      make("dt", {}, make("kbd", {}, key)),
      make("dd", {}, description),
    ]);
    const dialog = make("dialog", { "aria-label": "Keys" }, make("h2", {}, "Keys"), make("dl", {}, ...rows));
    dialog.append(irlens.button("Close", "Close", () => dialog.close()));
    dialog.addEventListener("close", () => dialog.remove());
    document.body.appendChild(dialog).showModal();
  };

  irlens.key("?", "Show these keys", showKeys);
  irlens.key("t", "Switch between light and dark", switchTheme);

  document.addEventListener("keydown", (event) => {
    const typing = /** @type {Element} */ (event.target).closest(
      "input:not([type=checkbox], [type=range]), select, textarea, dialog",
    );
    const key = keys.get(event.key);
    if (!key || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    key.handler();
  });

  irlens.ready(() => {
    const bar = document.querySelector(".bar");
    if (!bar) return;
    irlens.toolbar(bar).append(
      irlens.button("◐", "Switch between light and dark", switchTheme),
      irlens.button("?", "Show the keys", showKeys),
    );
  });
}
