import type { Omission } from '../../account/omission.js';
import type { Exported } from '../../export/result.js';
import type { FileReport } from '../../gate/report.js';

// These types are public, so they stand apart from the modules that would bring the whole engine's types with them.

/** Frames of a take, both kept. The last repeats the first. */
export interface LoopCandidate {
  from: number;
  to: number;
  /** How far its ends differ in pose and velocity, as a share of how far its joints move. */
  mismatch: number;
  /** Metres: the root-mean-square distance between the joints at its two ends, before the seam was closed. */
  gap: number;
}

export interface EditedClip {
  name: string;
  /** Its name in the input. */
  source: string;
  /** What the edits made of it, if they settle that. */
  kind?: 'loop' | 'additive';
  /** What each operation did, or why it did nothing, in words. */
  steps: string[];
  /** The cycle that was cut, the take's frame that it now starts on, and the next best cycles. */
  loop?: LoopCandidate & { start: number; runnersUp: LoopCandidate[] };
}

export interface EditResult {
  verdict: 'pass' | 'fail';
  input: string;
  output: string;
  /** How an FBX or a BVH was written, and what it lacks. */
  exported?: Exported;
  /** The name of the root joint that was added, if one was. */
  addedRoot?: string;
  clips: EditedClip[];
  /** What the input holds and the output does not. */
  leftOut: Omission[];
  /** The gate's report on the output. */
  report: FileReport;
}
