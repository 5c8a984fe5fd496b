// graph.js: panning and zooming. A graph is as large as its zoom says, within a pane that scrolls.
"use strict";

irlens.ready(() => {
  const ZOOM_STEP = 1.3;
  const SMALLEST_LEGIBLE = 0.7;

  /** @param {HTMLElement} pane @param {Element} heading */
  const addZoom = (pane, heading) => {
    const sheets = [...pane.querySelectorAll("svg")];
    if (!sheets.length) return;
    const whole = sheets[0].viewBox.baseVal;
    let scale = 1;

    /** Keeps the point at (x, y) of the pane where it is.
     * @param {number} wanted @param {number} x @param {number} y */
    const zoom = (wanted, x = pane.clientWidth / 2, y = pane.clientHeight / 2) => {
      const factor = Math.min(3, Math.max(0.02, wanted)) / scale;
      const [left, top] = [(pane.scrollLeft + x) * factor - x, (pane.scrollTop + y) * factor - y];
      scale *= factor;
      for (const sheet of sheets) {
        sheet.setAttribute("width", String(sheet.viewBox.baseVal.width * scale));
        sheet.setAttribute("height", String(sheet.viewBox.baseVal.height * scale));
      }
      pane.scrollTo(left, top);
    };
    const fitting = () => Math.min(1, pane.clientWidth / whole.width, (pane.clientHeight - 2) / whole.height);
    const enlarge = () => {
      pane.closest(".panes")?.classList.toggle("graph-alone");
      zoom(Math.max(SMALLEST_LEGIBLE, fitting()));
    };

    irlens.toolbar(heading).append(
      irlens.button("−", "Zoom out", () => zoom(scale / ZOOM_STEP)),
      irlens.button("+", "Zoom in", () => zoom(scale * ZOOM_STEP)),
      irlens.button("Fit", "Fit the whole graph", () => zoom(fitting())),
      irlens.button("⤢", "Give the graph more room, or less", enlarge),
    );
    pane.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const box = pane.getBoundingClientRect();
      zoom(scale * Math.exp(-event.deltaY / 300), event.clientX - box.left, event.clientY - box.top);
    });
    zoom(Math.max(SMALLEST_LEGIBLE, fitting()), 0, 0);
    const first = [".current", ".added, .changed", 'a[href$="b0"]'].flatMap((kind) => sheets[0].querySelector(kind) ?? []);
    if (first.length) irlens.reveal(first[0]);
  };

  /** @param {HTMLElement} pane */
  const addPan = (pane) => {
    pane.addEventListener("pointerdown", (event) => {
      const onControl = /** @type {Element} */ (event.target).closest("a, summary");
      if (event.pointerType === "mouse" && !onControl) pane.setPointerCapture(event.pointerId);
    });
    pane.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && pane.hasPointerCapture(event.pointerId))
        pane.scrollBy(-event.movementX, -event.movementY);
    });
  };

  /** Measuring a graph lays out the page, which a page of many diffs cannot afford for each.
   * @param {Element} element @param {() => void} action */
  const whenSeen = (element, action) =>
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      action();
    }).observe(element);

  for (const graph of document.querySelectorAll(".graph")) {
    const [heading, pane] = /** @type {HTMLElement[]} */ ([...graph.children]);
    const start = () => {
      irlens.unpack(pane);
      addZoom(pane, heading);
      addPan(pane);
    };
    const fold = pane.querySelector(".whole-graph");
    if (fold) fold.addEventListener("toggle", start, { once: true });
    else if (graph.closest(".screen")) start();
    else whenSeen(graph, start);
  }
});
