// stepper-trace.js: a stored trace, and the ways to move in it. A position is the index of an event.
// A move gives -1 if there is nowhere to go.
"use strict";

/** A value, and the event that it belongs to, or -1 if that step was left out.
 * @typedef {{text: string, origin: number, type: string, position: number}} StepValue */

/* exported StoredTrace */
class StoredTrace {
  /** @param {TraceData} data */
  constructor(data) {
    this.data = data;
    let step = 0;
    this.events = data.events.map(([distance, frame, statement, iteration, text, origin = -1, type = ""], position) => ({
      step: (step += distance),
      frame,
      statement,
      iteration,
      value: { text, origin, type, position },
    }));
    /** @type {number[]} */
    this.depths = [];
    for (const [, parent] of data.frames) this.depths.push(parent < 0 ? 0 : this.depths[parent] + 1);
    this.rows = data.functions.map(({ rows }) => new Map(rows.map((row) => [row.statement, row])));
  }

  /** @param {number} frame */
  functionOf(frame) {
    return this.data.functions[this.data.frames[frame][0]];
  }

  /** @param {number} frame @param {number} statement */
  rowOf(frame, statement) {
    return this.rows[this.data.frames[frame][0]].get(statement);
  }

  /** The nearest position beyond this one, in a direction, whose event passes the test.
   * @param {number} position @param {number} direction
   * @param {(event: StoredTrace["events"][0]) => boolean} test */
  seek(position, direction, test) {
    for (let next = position + direction; next >= 0 && next < this.events.length; next += direction)
      if (test(this.events[next])) return next;
    return -1;
  }

  /** Phis share the step of the statement after them, so a place is "STEP" or, for the Nth event
   * before that statement, "STEP.N". @param {number} position */
  placeOf(position) {
    const { step } = this.events[position];
    let later = 0;
    while (this.events[position + later + 1]?.step === step) later++;
    return later ? `${step}.${later}` : `${step}`;
  }

  /** A step that was left out gives the last one kept before it. @param {string} place */
  positionOf(place) {
    const [step, later = 0] = place.split(".").map((number) => parseInt(number) || 0);
    return Math.max(0, this.seek(this.events.length, -1, (event) => event.step <= step) - Math.max(0, later));
  }

  /** The first and last step left out next to a position, or null.
   * @param {number} position @param {number} direction */
  gap(position, direction) {
    const here = this.events[position].step;
    const there = this.events[position + direction]?.step ?? (direction > 0 ? this.data.stepCount : -1);
    return Math.abs(there - here) > 1 ? [Math.min(here, there) + 1, Math.max(here, there) - 1] : null;
  }

  /** @param {number} one @param {number} other two positions, in any order */
  hasGapBetween(one, other) {
    for (let at = Math.min(one, other); at < Math.max(one, other); at++) if (this.gap(at, 1)) return true;
    return false;
  }

  /** Passes over calls; with `levels` 1, over the rest of this one too.
   * @param {number} position @param {number} direction @param {number} levels */
  outward(position, direction, levels) {
    const depth = this.depths[this.events[position].frame] - levels;
    return this.seek(position, direction, (event) => this.depths[event.frame] <= depth);
  }

  /** The start of the next or previous turn of the innermost cycle; after its last, what follows.
   * @param {number} position @param {number} direction */
  turn(position, direction) {
    const { frame, iteration } = this.events[position];
    if (iteration < 0) return this.seek(position, direction, (event) => event.frame === frame && event.iteration >= 0);
    const { iterations } = this.data;
    /** The turn of this cycle, or of one beside it, that holds an event. @param {number} inner */
    const turnOf = (inner) => {
      while (inner >= 0 && iterations[inner][0] !== iterations[iteration][0]) inner = iterations[inner][0];
      return inner;
    };
    const other = this.seek(position, direction, (event) => event.frame === frame && turnOf(event.iteration) !== iteration);
    const turn = other < 0 ? -1 : turnOf(this.events[other].iteration);
    return turn < 0 ? other : this.seek(-1, 1, (event) => event.frame === frame && turnOf(event.iteration) === turn);
  }

  /** @param {number} position */
  coordinates(position) {
    const counts = [];
    for (let turn = this.events[position].iteration; turn >= 0; turn = this.data.iterations[turn][0])
      counts.unshift(this.data.iterations[turn][1]);
    return counts;
  }

  /** What each statement of the position's frame holds once its event has run; a call that is about
   * to enter its callee holds nothing yet. @param {number} position */
  values(position) {
    const { frame, statement } = this.events[position];
    /** @type {Map<number, StepValue>} */
    const values = new Map();
    for (const [owner, held, text, origin = -1, type = ""] of this.data.held)
      if (owner === frame) values.set(held, { text, origin, type, position: -1 });
    for (const event of this.events.slice(0, position + 1)) if (event.frame === frame) values.set(event.statement, event.value);
    const next = this.events[position + 1];
    if (next && this.data.frames[next.frame][1] === frame) values.delete(statement);
    return values;
  }

  /** The frame's arguments. @param {number} frame @returns {(StepValue & {name: string})[]} */
  argumentsOf(frame) {
    const [, , , ...values] = this.data.frames[frame];
    const names = this.functionOf(frame).parameters;
    return values.map(([text, origin = -1, type = ""], i) => ({ name: names[i] ?? "", text, origin, type, position: -1 }));
  }

  /** The call that made a frame. @param {number} frame */
  callOf(frame) {
    const [, parent, call] = this.data.frames[frame];
    const start = this.seek(-1, 1, (event) => event.frame >= frame);
    return this.seek(start, -1, (event) => event.frame === parent && event.statement === call);
  }

  /** The event that produced the operand which the latest instance of `user` took from `definition`.
   * A variable has several definitions, so only the trace knows which one it was.
   * @param {number} position @param {number} user @param {number} definition @param {boolean} variable */
  producer(position, user, definition, variable) {
    const { frame } = this.events[position];
    const use = this.seek(position + 1, -1, (event) => event.frame === frame && event.statement === user);
    const handed = this.events[this.events[use]?.value.origin];
    if (handed?.frame === frame && (variable || handed.statement === definition)) return handed.value.position;
    return this.seek(use < 0 ? position + 1 : use, -1, (event) => event.frame === frame && event.statement === definition);
  }

  /** The blocks of the branch that an event takes, or else of the one that led to it.
   * @param {number} position @returns {{leaving: boolean, from: RowData, to: RowData} | null} */
  branch(position) {
    const { frame } = this.events[position];
    /** @param {number} at */
    const edgeAfter = (at) => {
      const next = this.outward(at, 1, 0);
      const from = this.rowOf(frame, this.events[at].statement);
      const to = next >= 0 && this.events[next].frame === frame && this.rowOf(frame, this.events[next].statement);
      return from && to && this.rowOf(frame, from.statement + 1)?.block !== from.block && !this.gap(at, 1) ? { from, to } : null;
    };
    const leaving = edgeAfter(position);
    if (leaving) return { leaving: true, ...leaving };
    const last = this.seek(position, -1, (event) => event.frame === frame && edgeAfter(event.value.position) !== null);
    const entering = last < 0 ? null : edgeAfter(last);
    return entering && { leaving: false, ...entering };
  }
}
