import { readOptionsFor } from '../../config/settings.js';
import type { FileEdit } from '../../config/settings-text.js';
import { exportModel } from '../../export/export.js';
import { type Exported, exportFormatOf } from '../../export/result.js';
import { judgeFile } from '../../gate/judge-file.js';
import { openBytes } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { FileReport } from '../../gate/report.js';
import type { ClipReview } from '../../pictures/review-data.js';
import { pictured } from '../check/check.js';
import { carryBaseline, carryOverrides, settingsForCopy } from './carry-over.js';

export interface ReviewJob {
  original: FileReport;
  /** What `fix` made of it. */
  glb: Uint8Array;
  /** The path that it would be saved under, which chooses its format. */
  copy: string;
  /** The run's config files and baseline. */
  sources?: string[];
  baseline?: string;
}

export interface ReviewedRepair {
  bytes: Uint8Array;
  exported?: Exported;
  /** What `check` will say of the copy, once it has been saved with `edits`. */
  report: FileReport;
  edits: FileEdit[];
  model?: Uint8Array;
  reviews: ClipReview[];
}

/** Judges the very bytes that would be saved, under the name that they would have, and plans how a page plays them. */
export async function reviewRepair(
  given: Project,
  { original, glb, copy, sources = [], baseline }: ReviewJob,
): Promise<ReviewedRepair> {
  const { platform, config } = given;
  const { path } = original;
  const format = exportFormatOf(copy);
  const origin = { path, reading: readOptionsFor(config, path) };
  const { bytes, exported } = format
    ? await exportModel(platform, { glb, format, origin })
    : { bytes: glb, exported: undefined };
  const project = { ...given, config: settingsForCopy(config, path, copy), references: new Map() };
  const file = await openBytes(project, new Uint8Array(bytes), copy);
  const report = await judgeFile(project, file);
  const edits = [
    ...carryOverrides(platform, sources, path, copy),
    ...(baseline === undefined ? [] : carryBaseline(platform, baseline, original, report)),
  ];
  const { model, reviews } = await pictured(project, file, report, { sheets: false, reviews: true, model: true });
  return { bytes, exported, report, edits, model, reviews };
}
