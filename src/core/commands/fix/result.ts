import type { Omission } from '../../account/omission.js';
import type { Exported } from '../../export/result.js';
import type { FileReport, Finding, Report, SetReport } from '../../gate/report.js';

export interface RepairOutcome {
  repair: string;
  /** The finding that it was meant for, before and after. */
  before?: Finding;
  after?: Finding;
  /** For the repairs that are asked for: a speed in metres a second, before and after. */
  speeds?: { of: 'travel' | 'sliding'; before: number; after: number };
  /** The furthest that any joint moved, in metres. */
  moved: number;
  /** Why the repair was dropped: a finding that got worse, or one with the code "excessive" if it changed too much. */
  droppedFor?: Finding;
  /** Warnings that came in exchange for an error. */
  sideEffects: Finding[];
}

export interface FixResult {
  verdict: Report['verdict'];
  input: string;
  /** Absent after a dry run. */
  output?: string;
  /** How an FBX or a BVH was written, and what it lacks. */
  exported?: Exported;
  clips: { name: string; outcomes: RepairOutcome[] }[];
  /** The repairs of the file's meshes. */
  meshes: RepairOutcome[];
  /** What the input holds and the result does not. */
  leftOut: Omission[];
  /** The gate's report on the result. */
  report: FileReport;
  /** The config's state sets that take in the file, judged with the result in its place. */
  sets?: SetReport[];
}
