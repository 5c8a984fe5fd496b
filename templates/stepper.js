// stepper.js: walks a stored trace on a function's page. A step in another function goes to that
// function's page; code that has none, such as the base's, is shown in the stepper's own pane.
// The address holds the step: #trace=FOLDER&step=N, with &side=base for the base's run, and
// &from=N after a move that passed over steps which are not stored.
"use strict";
/* global StoredTrace */

{
  const { make } = irlens;
  /** @param {string} id */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const chooser = /** @type {HTMLSelectElement} */ (part("stepper-case"));
  const timeline = /** @type {HTMLInputElement} */ (part("stepper-timeline"));
  const [code, ownPane, status] = [part("code"), part("stepper-code"), part("stepper-status")];
  const ownCode = /** @type {HTMLElement} */ (ownPane.lastElementChild);
  const { root = "", page } = document.body.dataset;
  const column = document.querySelector(".columns .o");
  const columnHeading = column?.textContent ?? "";

  /** @type {Map<string, StoredTrace>} */
  const loaded = new Map();
  window.irlensStepper = { receive: (data) => void loaded.set(data.path, new StoredTrace(data)) };

  /** @type {{trace: StoredTrace, folder: string, side: string, position: number, from: number} | null} */
  let now = null;
  /** The function whose rows the own pane holds. @type {object | null} */
  let drawn = null;

  /** @param {string} path @returns {Promise<StoredTrace | undefined>} */
  const load = (path) =>
    new Promise((resolve) => {
      if (loaded.has(path)) return resolve(loaded.get(path));
      const script = make("script", { src: root + path });
      script.onload = script.onerror = () => resolve(loaded.get(path));
      document.head.append(script);
    });

  /** @param {string} folder @param {string} side @param {string | number} place */
  const fragment = (folder, side, place) => `#trace=${folder}&step=${place}${side === "base" ? "&side=base" : ""}`;
  /** @param {number} number */
  const grouped = (number) => number.toLocaleString("en-US");
  /** @param {string} link */
  const folderOf = (link) => new URL(link, location.href).href.slice(new URL(root, location.href).href.length);

  /** @param {string} text @param {string} title @param {number} position */
  const jumper = (text, title, position) => {
    const button = make("button", { type: "button", title }, text);
    button.addEventListener("click", () => jump(position));
    return button;
  };

  /** @param {StepValue} value */
  const valueButton = ({ text, origin, type, position }) => [
    jumper(text, `${text}: go to the step that produced it`, origin >= 0 ? origin : position),
    type && ` ${type}`,
  ];

  /** @param {StoredTrace} trace @param {number} frame */
  const drawOwnCode = (trace, frame) => {
    const callee = trace.functionOf(frame);
    if (drawn === callee) return;
    drawn = callee;
    part("stepper-title").textContent = `${callee.name} in ${trace.data.commit}: the blocks that this trace visits`;
    ownCode.replaceChildren();
    callee.rows.forEach((row, i) => {
      if (callee.rows[i - 1]?.block !== row.block) ownCode.append(make("h3", {}, `${row.label}:`));
      if (row.source && (callee.rows[i - 1]?.where !== row.where || callee.rows[i - 1].block !== row.block))
        ownCode.append(make("div", { class: "line" }, make("small", {}, row.where ?? ""), make("code", {}, row.source)));
      const pieces = row.code.map((piece) =>
        typeof piece === "string" ? piece : make("button", { type: "button", "data-from": `${piece[1]}` }, piece[0]),
      );
      ownCode.append(make("p", { id: `t${row.statement}` }, make("small", {}, row.source ? "" : (row.where ?? "")), make("code", {}, ...pieces)));
    });
  };

  /** @param {StoredTrace} trace @param {number} position @param {boolean} own */
  const drawValues = (trace, position, own) => {
    const { frame, statement, iteration } = trace.events[position];
    const branch = trace.branch(position);
    const turnStart = trace.seek(position, -1, (event) => event.frame === frame && event.iteration !== iteration);
    for (const [id, value] of trace.values(position)) {
      const taken = id === branch?.from.statement ? ` → ${branch.to.label}` : "";
      const cell = make("span", { class: value.position > turnStart ? "now" : "now earlier" });
      cell.append(...(value.text ? valueButton(value) : []), taken);
      irlens.find(`${own ? "t" : "s"}${id}`)?.append(cell);
    }
    irlens.mark(own ? null : statement, branch && [branch.from.block, branch.to.block]);
    const row = own && document.getElementById(`t${statement}`);
    if (!row) return;
    row.classList.add("current");
    /** @type {Element | null} */
    let line = row;
    while (line?.matches("p")) line = line.previousElementSibling;
    if (line?.matches(".line")) line.classList.add("current");
    irlens.hold(() => irlens.reveal(row));
  };

  /** @param {StoredTrace} trace @param {number} position */
  const drawStack = (trace, position) => {
    let { frame, statement } = trace.events[position];
    for (let at = position; frame >= 0; ) {
      const item = make("li", {}, jumper(trace.functionOf(frame).name, "Go to this frame", at));
      if (at === position) {
        const shown = trace.argumentsOf(frame).flatMap((value, i) => [
          `${i ? ", " : ""}${value.name}${value.name && "="}`,
          ...valueButton({ ...value, position: trace.callOf(frame) }),
        ]);
        item.append("(", ...shown, ")");
      }
      item.append(` ${trace.rowOf(frame, statement)?.where ?? ""}`);
      part("stepper-stack").append(item);
      at = trace.callOf(frame);
      [, frame, statement] = trace.data.frames[frame];
    }
  };

  /** @param {NonNullable<typeof now>} state */
  const drawStatus = ({ trace, folder, side, position, from }) => {
    const { stepCount, firstDifference, ending, commit } = trace.data;
    const { step } = trace.events[position];
    const coordinates = trace.coordinates(position);
    /** @param {string} kind @param {(Node | string)[]} children */
    const say = (kind, ...children) => status.append(make("span", { class: kind }, ...children), " ");
    say("", "Step ", make("b", {}, grouped(step)), ` of ${grouped(stepCount)}${side === "base" ? ` in the base, ${commit}` : ""}`);
    if (coordinates.length) say("", irlens.term(`iteration (${coordinates})`));
    if (from >= 0) say("gap skipped", `The move from step ${grouped(from)} passed over steps that are not stored, so other calls may lie between`);
    const gaps = trace.events.flatMap((_, at) => [trace.gap(at, 1) ?? []].filter((gap) => gap.length));
    const beside = trace.gap(position, 1) ?? trace.gap(position, -1);
    if (gaps.length) say(beside ? "gap" : "", `Not stored: steps ${gaps.map((gap) => gap.map(grouped).join("–")).join(", ")}`);
    if (ending && position === trace.events.length - 1) say("ending", ending);
    if (!firstDifference) return;
    const other = side === "base" ? "commit" : "base";
    const own = side === "base" ? firstDifference.base : firstDifference.commit;
    say(
      step === own ? "gap" : "",
      step === own ? "The runs first differ here" : make("a", { href: fragment(folder, side, own) }, "Where the runs first differ"),
    );
    const href = fragment(folder, other, firstDifference[other]);
    say("", make("a", { href }, `That step in the ${other}`));
  };

  /** @type {[text: string, key: string, description: string, move: (trace: StoredTrace, at: number) => number][]} */
  const moves = [
    ["◀", "ArrowLeft", "Step back", (_, at) => at - 1],
    ["▶", "ArrowRight", "Step forward, into calls", (trace, at) => (at + 1 < trace.events.length ? at + 1 : -1)],
    ["◁ over", "[", "Step back over calls", (trace, at) => trace.outward(at, -1, 0)],
    ["over ▷", "]", "Step forward over calls", (trace, at) => trace.outward(at, 1, 0)],
    ["◁ out", "O", "Go back to the call", (trace, at) => trace.outward(at, -1, 1)],
    ["out ▷", "o", "Finish this call", (trace, at) => trace.outward(at, 1, 1)],
    ["◁ loop", "I", "Previous iteration", (trace, at) => trace.turn(at, -1)],
    ["loop ▷", "i", "Next iteration", (trace, at) => trace.turn(at, 1)],
    ["origin", "v", "Go to where this value came from", (trace, at) => trace.events[at].value.origin],
  ];
  const buttons = moves.map(([text, key, description, move]) =>
    irlens.button(text, `${text}: ${description} (${key.replace("Arrow", "")})`, () => {
      if (!now) return;
      const { trace, position } = now;
      const next = move(trace, position);
      if (text === "origin") go(next, true);
      else go(next, false, next >= 0 && trace.hasGapBetween(position, next) ? trace.events[position].step : -1);
    }),
  );

  const draw = () => {
    for (const old of document.querySelectorAll(".now")) old.remove();
    for (const old of ownCode.querySelectorAll(".current")) old.classList.remove("current");
    status.replaceChildren();
    part("stepper-stack").replaceChildren();
    part("stepper-moves").hidden = timeline.hidden = !now;
    code.classList.toggle("stepping", now !== null);
    if (column) column.textContent = now ? "At this step" : columnHeading;
    ownPane.hidden = !now || now.trace.functionOf(now.trace.events[now.position].frame).page === page;
    if (!now) return;
    const { trace, position } = now;
    timeline.max = `${trace.events.length - 1}`;
    timeline.value = `${position}`;
    moves.forEach(([, , , move], i) => (buttons[i].disabled = move(trace, position) < 0));
    if (!ownPane.hidden) drawOwnCode(trace, trace.events[position].frame);
    drawStatus(now);
    drawStack(trace, position);
    drawValues(trace, position, !ownPane.hidden);
  };

  /** @param {number} position @param {boolean} [remembered] whether Back should return here
   * @param {number} [from] the step before a gap that the move crossed @param {string} [at] a row's id */
  const go = (position, remembered = false, from = -1, at = "") => {
    if (!now || position < 0) return;
    const { trace, folder, side } = now;
    const hash = fragment(folder, side, trace.placeOf(position)) + (from < 0 ? "" : `&from=${from}`) + (at && `&at=${at}`);
    const target = trace.functionOf(trace.events[position].frame).page;
    if (target && target !== page) return location[remembered ? "assign" : "replace"](root + target + hash);
    Object.assign(now, { position, from });
    draw();
    history[remembered ? "pushState" : "replaceState"](null, "", hash);
    irlens.follow();
  };

  /** @param {number} position */
  const jump = (position) => {
    if (position >= 0) return go(position, true);
    if (!status.querySelector(".absent")) status.append(make("span", { class: "gap absent" }, "That step is not in the stored trace"));
  };

  /** @param {string} folder @param {string} side @param {URLSearchParams} asked */
  const open = async (folder, side, asked) => {
    const place = asked.get("step");
    const trace = /^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/.test(folder) ? await load(`${folder}/${side}.js`) : undefined;
    now = trace?.events.length ? { trace, folder, side, position: 0, from: -1 } : null;
    if (!now || !trace) {
      draw();
      return status.append("This report has no trace of that case.");
    }
    moves.forEach(([, key, description], i) => irlens.key(key, description, () => buttons[i].click()));
    if (![...chooser.options].some((option) => option.value && folderOf(option.value) === folder))
      chooser.append(make("option", { value: root + folder }, trace.data.name));
    chooser.selectedIndex = [...chooser.options].findIndex((option) => option.value && folderOf(option.value) === folder);
    const first = trace.seek(-1, 1, (event) => trace.functionOf(event.frame).page === page);
    if (place !== null) return go(trace.positionOf(place), false, Number(asked.get("from") ?? -1), asked.get("at") ?? "");
    if (first >= 0) return go(first);
    draw();
    status.append(make("span", { class: "gap" }, "This function ran only in steps that are not stored"));
  };

  const close = () => {
    now = null;
    chooser.selectedIndex = 0;
    draw();
    irlens.mark(null);
  };

  const followAddress = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    const folder = asked.get("trace");
    if (folder) return void open(folder, asked.get("side") === "base" ? "base" : "commit", asked);
    if (!now) return;
    close();
    irlens.follow();
  };

  /** A click on a use of a value goes to the step that produced it. @param {MouseEvent} event */
  const followUse = (event) => {
    const use = /** @type {Element} */ (event.target).closest('code > a[href^="#s"], code > a[href^="#d"], [data-from]');
    if (!now || !use) return;
    const { trace, position } = now;
    const { frame } = trace.events[position];
    const definition = Number(use.getAttribute("data-from") ?? /^#s(\d+)$/.exec(use.getAttribute("href") ?? "")?.[1] ?? -1);
    const argument = trace.argumentsOf(frame).find(({ name }) => name === use.textContent);
    if (definition < 0 && !argument) return;
    event.preventDefault();
    const variable = !use.textContent?.startsWith("%");
    if (definition >= 0) jump(trace.producer(position, Number(use.closest("p")?.id.slice(1)), definition, variable));
    else if (argument) jump(argument.origin >= 0 ? argument.origin : trace.callOf(frame));
  };

  chooser.addEventListener("change", () => {
    chooser.blur(); // so that the keys step, and do not choose
    if (chooser.value) return void open(folderOf(chooser.value), "commit", new URLSearchParams());
    close();
    history.replaceState(null, "", location.pathname + location.search);
  });
  // While the thumb is dragged the page must stay, so other functions show in the own pane.
  timeline.addEventListener("input", () => {
    if (now) Object.assign(now, { position: timeline.valueAsNumber, from: -1 });
    draw();
  });
  timeline.addEventListener("change", () => go(timeline.valueAsNumber));
  code.addEventListener("click", followUse);
  ownCode.addEventListener("click", followUse);
  addEventListener("hashchange", followAddress);
  part("stepper-moves").append(...buttons);
  part("stepper").hidden = false;
  irlens.ready(followAddress);
}
