import type { ErrorRecord } from '../../core/base/errors.js';
import type { Progress } from '../../core/base/progress.js';
import type { RepairJob } from '../../core/commands/studio/repair-job.js';
import type { Report } from '../../core/gate/report.js';
import type { Export, RepairPreview, StudioState } from '../../reporters/studio-state.js';
import type { Packed } from '../../reporters/versions.js';

// What the drop page and its worker say to each other.

export interface Dropped {
  /** Its path in what was dropped, with forward slashes. */
  name: string;
  file: File;
}

export interface Sorted extends Dropped {
  /** A `side` file is one that a model or the config may name. An `other` is of no kind that the page reads. */
  role: 'model' | 'config' | 'baseline' | 'side' | 'other';
}

export interface Checked {
  /** The names of the files that were read. */
  used: string[];
  report: Report;
  exports: Export[];
  blocks: Packed[];
  place: StudioState['place'];
}

export interface Tasks {
  sort(files: Dropped[]): Promise<Sorted[]>;
  check(files: Sorted[]): Promise<Checked>;
  repair(job: RepairJob): Promise<{ preview: RepairPreview; model?: Packed; bytes: Uint8Array }>;
}

/** Each request brings a port of its own, on which any progress comes and then the one outcome. */
export interface TaskRequest {
  task: keyof Tasks;
  input: never;
}

export type TaskReply = { progress: Progress } | { value: unknown } | { error: ErrorRecord };
