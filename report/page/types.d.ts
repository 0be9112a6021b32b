// The data that weft embeds in the page. Times are seconds from the run's start, and nodes, tasks and boxes are positions in their lists.

type TaskRow = [
  name: string,
  state: string,
  box: number,
  cores: number,
  node: number,
  start: number,
  end: number,
];
type AttemptRow = [
  task: number,
  nodes: number[],
  start: number,
  end: number,
  outcome: string,
  isCritical: number,
];
type TransferRow = [path: string, from: number, to: number, start: number, end: number, bytes: number];

interface Run {
  name: string;
  state: string;
  reason: string;
  job: string;
  started: string;
  algorithm: string;
  basis: string;
  caveats: string[];
  predicted: number | null;
  range: [number, number] | null;
  lowerBound: number;
  makespan: number | null;
  elapsed: number;
  queueWait: number | null;
  coreSecondsUsed: number;
  coreSecondsIdle: number;
  cost: { predicted: number; actual: number | null } | null;
  objectives: [name: string, description: string][];
  why: string;
  parts: { label: string; seconds: number }[];
  advice: string[];
  failures: Failure[];
  nodes: { name: string; label: string; cores: number; speed: number; isReal: boolean }[];
  tasks: TaskRow[];
  attempts: AttemptRow[];
  transfers: TransferRow[];
  boxes: { name: string; level: number }[];
  arrows: [number, number][];
  events: { time: number; isReplan: boolean; what: string }[];
  allocations: Allocation[];
  forecasts: [time: number, end: number][];
}

/** A further job. It has no start while it is queued, or if it was withdrawn. */
interface Allocation {
  job: string;
  partition: string;
  nodes: string;
  size: string;
  state: string;
  asked: number;
  start: number | null;
  end: number;
}

interface Failure {
  task: string;
  state: string;
  attemptCount: number;
  attempts: { number: number; node: string; cause: string; output: string }[];
}

interface Comparison {
  recommendation: { reason: string };
  caveats: string[];
  standings: { algorithm: string; geometric_mean: number; worst: number; planning_seconds: number }[];
  results: { workflow: string; platform: string; algorithm: string; makespan: number; lower_bound: number }[];
}

interface Pareto {
  name: string;
  platform: string;
  algorithm: string;
  caveats: string[];
  front: { makespan: number; cost: number; reliability: number; knee: boolean }[];
  rows: string[][];
}

interface ScalingPoint {
  nodes: number;
  cores: number;
  seconds: number;
  speedup: number;
  efficiency: number;
  ideal_seconds: number;
  ideal_speedup: number;
  estimated: boolean;
}

interface Scaling {
  name: string;
  /** Their measures are null until a size has finished. */
  points: ScalingPoint[];
  recommended: { nodes: number; cores: number } | null;
  conclusion: string;
  caveats: string[];
  rows: string[][];
}

interface PageData {
  scaling?: Scaling;
  pareto?: Pareto;
  run?: Run;
  comparison?: Comparison;
}

/** One rectangle of a Gantt chart. */
interface Bar {
  /** -1 for a transfer. */
  task: number;
  start: number;
  end: number;
  kind: "plain" | "failed" | "running" | "transfer";
  isCritical: boolean;
  describe: () => string[];
}

/** Bars that do not overlap, sorted by start. */
interface Lane {
  node: number;
  isForTransfers: boolean;
  bars: Bar[];
}

interface View {
  from: number;
  to: number;
}
