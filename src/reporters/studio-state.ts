import type { ErrorRecord } from '../core/base/errors.js';
import type { Progress } from '../core/base/progress.js';
import type { FixResult } from '../core/commands/fix/result.js';
import type { ConfigPlace } from '../core/commands/studio/declaration.js';
import type { DiffLine } from '../core/config/settings-text.js';
import type { FileReport, Report } from '../core/gate/report.js';
import type { ClipReview } from '../core/pictures/review-data.js';

// What a live page is told, by the studio's server or by its own worker. None of it is stored.

export const NO_MODELS_YET = 'There is no model to check yet.';

/** What the checking is doing now. */
export interface Activity {
  /** While a check runs. */
  progress?: Progress;
  /** Files that are still being written. */
  waiting: string[];
  /** Why the last check could not run. */
  problem?: ErrorRecord;
}

/** What the studio's server sends as anything happens. */
export interface StudioEvent extends Activity {
  inputs: string[];
  /** Changes whenever the state does. Absent until the first check has ended. */
  revision?: string;
}

/** The latest export of one file. */
export interface Export {
  path: string;
  /** Changes with the file, with its verdict and with the settings. What was made from another version is out of date. */
  version: string;
  /** Milliseconds since 1970. Absent for a file that is as it was at the start. */
  time?: number;
  /** When it was last saved with the very same content. */
  savedAgain?: number;
  /** No export before it could be read. */
  isNew: boolean;
  isComparing: boolean;
  /** What `check --against` says of it, against the export before. */
  against?: FileReport;
  /** Why it could not be compared. */
  notCompared?: string;
}

export interface StudioState {
  /** Absent while there is no model to check. */
  report?: Report;
  omitted: string[];
  /** The ids of the blocks that can be asked for. */
  blocks: string[];
  /** One for each file, the newest first. */
  exports: Export[];
  place?: ConfigPlace;
  declarable: Declarable;
  /** What the studio has written, the newest first. */
  changes: Change[];
}

export interface Declarable {
  /** The values of each fact that has a list of them. */
  choices: Record<string, string[]>;
  takesBaseline: boolean;
}

export interface ShownEdit {
  path: string;
  isNew: boolean;
  diff: DiffLine[];
}

/** A change of the config or the baseline, or a repair that was saved. */
export interface Change {
  /** For one that is only proposed, a hash of it. */
  id: string;
  summary: string;
  edits: ShownEdit[];
  /** The path of the repaired copy. */
  saved?: string;
}

/** A repair that has been made in memory, and can be saved. */
export interface RepairPreview extends Pick<FixResult, 'clips' | 'meshes' | 'leftOut' | 'sets' | 'exported'> {
  /** Of the file that would be saved, under the path that it would have. */
  report: FileReport;
  /** What saving it would change in the config and the baseline. */
  edits: ShownEdit[];
  reviews: ClipReview[];
  /** The id of the block that holds its model. The studio is asked to save it by this id too. */
  model?: string;
}
