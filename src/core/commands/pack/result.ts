import type { Omission } from '../../account/omission.js';
import type { Exported } from '../../export/result.js';
import type { Report } from '../../gate/report.js';

export interface PackResult {
  verdict: Report['verdict'];
  output: string;
  /** How an FBX or a BVH was written, and what it lacks. */
  exported?: Exported;
  /** The output's size. */
  bytes: number;
  /** For each source, the clips that it gave and what is worth knowing about them. */
  sources: { path: string; clips: string[]; notes: string[]; warnings: string[] }[];
  /** What the inputs hold and the output does not. Each source's notes and warnings say the same in words. */
  leftOut: Omission[];
  /** Validator errors that runtimes do not tolerate. */
  errors: string[];
}
