// shelves.js: unpacks the rows that a long page holds as text; report/html/shelves.h says why.
"use strict";

{
  /** @param {Element} shelf */
  const unpack = (shelf) => {
    const parsed = irlens.make("template", {});
    parsed.innerHTML = shelf.textContent ?? "";
    shelf.replaceWith(...(parsed.content.firstChild?.childNodes ?? []));
    document.dispatchEvent(new Event("unpacked"));
  };

  irlens.unpack = (parent) => parent.querySelectorAll(".shelf").forEach(unpack);

  irlens.find = (id) => {
    if (id && !document.getElementById(id))
      for (const shelf of document.querySelectorAll(".shelf"))
        if (shelf.textContent?.includes(` id="${id}"`)) unpack(shelf);
    return document.getElementById(id);
  };

  // One a frame, so that the reader's input comes first. A large graph waits to be opened.
  addEventListener("load", () => {
    const waiting = [...document.querySelectorAll(".shelf:not(.whole-graph *)")];
    const afterFrame = () =>
      requestAnimationFrame(() =>
        setTimeout(() => {
          const shelf = waiting.shift();
          if (shelf?.isConnected) unpack(shelf);
          if (shelf) afterFrame();
        }),
      );
    afterFrame();
  });
}
