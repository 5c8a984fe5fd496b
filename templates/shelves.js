// shelves.js: unpacks the batches of rows that a long page holds as text.
// report/html/deferred_rows.h says why.
"use strict";

{
  /** @param {Element} batch */
  const unpack = (batch) => {
    const parsed = irlens.make("template", {});
    parsed.innerHTML = batch.textContent ?? "";
    batch.replaceWith(...(parsed.content.firstChild?.childNodes ?? []));
    document.dispatchEvent(new Event("unpacked"));
  };

  irlens.unpack = (parent) => parent.querySelectorAll(".deferred").forEach(unpack);

  irlens.find = (id) => {
    if (id && !document.getElementById(id))
      for (const batch of document.querySelectorAll(".deferred"))
        if (batch.textContent?.includes(` id="${id}"`)) unpack(batch);
    return document.getElementById(id);
  };

  // One a frame, so that the reader's input comes first. A large graph waits to be opened.
  addEventListener("load", () => {
    const waiting = [...document.querySelectorAll(".deferred:not(.whole-graph *)")];
    const afterFrame = () =>
      requestAnimationFrame(() =>
        setTimeout(() => {
          const batch = waiting.shift();
          if (batch?.isConnected) unpack(batch);
          if (batch) afterFrame();
        }),
      );
    afterFrame();
  });
}
