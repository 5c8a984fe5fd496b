// stepper.d.ts: what report/trace_data.c writes. An index of -1 stands for none.

/** Its text, the event that handed it on, and its run-time type. */
type ValueData = [text: string, origin?: number, type?: string];

interface RowData {
  statement: number;
  block: number;
  label: string;
  where?: string;
  /** The text of that line, if the function has no page. */
  source?: string;
  /** Plain text, and uses of values with the statement that defines each. */
  code: (string | [string, number])[];
}

interface TraceData {
  /** Of this script, below the report's folder. */
  path: string;
  name: string;
  commit: string;
  stepCount: number;
  /** Why the run was stopped, or "". */
  ending: string;
  /** The step of each run at which they first differ. */
  firstDifference?: { commit: number; base: number };
  /** `page` is "" if it has none; `rows` are those of the blocks that the trace visits. */
  functions: { name: string; page: string; parameters: string[]; rows: RowData[] }[];
  frames: [callee: number, parent: number, call: number, ...arguments: ValueData[]][];
  held: [frame: number, statement: number, ...ValueData][];
  iterations: [parent: number, count: number][];
  events: [stepsSinceLast: number, frame: number, statement: number, iteration: number, ...ValueData][];
}

declare var irlensStepper: { receive(data: TraceData): void };
