// landing.js: keeps what a link led to in sight. A long page goes on changing its layout after it has
// loaded, as rows are unpacked and their estimated heights give way to real ones, and a browser
// goes on scrolling the whole page to the target. So this holds the panes and the page in place
// until they have settled, or the reader takes over.
"use strict";

{
  const QUIET_FRAMES = 20;
  /** @type {(() => void) | null} */
  let place = null;
  let framesLeft = 0;

  const positions = () => [scrollY, ...[...document.querySelectorAll(".screen .scroll")].map((pane) => pane.scrollTop)].join();

  const tick = () => {
    const before = positions();
    place?.();
    framesLeft = positions() === before ? framesLeft - 1 : Math.max(framesLeft - 1, QUIET_FRAMES / 2);
    if (framesLeft > 0) requestAnimationFrame(tick);
  };

  const watch = () => {
    if (!place) return;
    if (framesLeft <= 0) requestAnimationFrame(tick);
    framesLeft = QUIET_FRAMES;
  };

  irlens.hold = (action) => {
    place = action;
    action();
    watch();
  };

  document.addEventListener("unpacked", watch);
  addEventListener("load", watch);
  for (const input of ["wheel", "pointerdown", "touchstart", "keydown"])
    addEventListener(input, () => (place = null), { capture: true, passive: true });
}
