import type { Omission } from '../../account/omission.js';
import type { Exported } from '../../export/result.js';
import type { FileReport, Notice, Report } from '../../gate/report.js';
import type { Quality, SourceOutcome } from '../../retarget/outcome.js';

export interface RetargetResult {
  verdict: Report['verdict'];
  target: string;
  /** The least quality that was asked for. */
  minQuality: Quality;
  sources: SourceOutcome[];
  /** What the sources and the target hold and the output does not. */
  leftOut: Omission[];
  /** Absent when a mapping was refused, and nothing was written. */
  output?: {
    path: string;
    /** Holds retarget.json and the sheets. */
    folder: string;
    /** The gate's report on the result, without the target's own clips. */
    report: FileReport;
    /** Names of the target's own clips, which follow the new ones. */
    kept: string[];
    /** How an FBX or a BVH was written, and what it lacks. */
    exported?: Exported;
  };
  /** Why there are no sheets, if some were wanted. */
  notices: Notice[];
}
