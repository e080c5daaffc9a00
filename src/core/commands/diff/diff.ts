import { type ErrorCode, MotionQcError, toErrorRecord } from '../../base/errors.js';
import { readOptionsFor } from '../../config/settings.js';
import { readAsset } from '../../formats/read.js';
import { type ComparedClip, compareFiles, type Version } from '../../gate/compare-files.js';
import type { Comparison } from '../../gate/comparison.js';
import { type OpenFile, openAsset, openFile } from '../../gate/open.js';
import type { NamePair } from '../../gate/pair-clips.js';
import type { Project } from '../../gate/project.js';
import { planDiffSheet } from '../../pictures/diff-sheet.js';
import { ghostOf } from '../../pictures/ghost.js';
import { reviewClip } from '../../pictures/review.js';
import type { DiffReview } from '../../pictures/review-data.js';
import type { Sheet } from '../../pictures/sheets.js';
import { viewerModel } from '../../pictures/viewer-model.js';

export interface DiffJob {
  before: string;
  after: string;
  /** Millimetres. */
  tolerance: number;
  pairs?: readonly NamePair[];
  sheets: boolean;
  /** Whether to plan what diff.html plays. */
  reviews?: boolean;
  /** Set when `before` is a copy of `after`'s past self under this folder, and takes `after`'s settings. */
  beforeRoot?: string;
}

export interface Compared {
  comparison: Comparison;
  /** The later model, then the earlier; and for each clip that moved, its sheet. */
  models: Uint8Array[];
  sheets: { clip: number; sheet: Sheet }[];
  /** For each clip of the comparison, if they were asked for. */
  reviews: DiffReview[];
}

/** Of two files, an error must say which. */
async function naming(path: string, opening: Promise<OpenFile>): Promise<OpenFile> {
  try {
    return await opening;
  } catch (error) {
    const { code, message, hint } = toErrorRecord(error);
    throw message.includes(path) ? error : new MotionQcError(code as ErrorCode, `${path}: ${message}`, hint);
  }
}

async function openPast(project: Project, { before, after, beforeRoot }: DiffJob): Promise<OpenFile> {
  const reading = { ...readOptionsFor(project.config, after), root: beforeRoot };
  return openAsset(project, { ...(await readAsset(project.platform, before, reading)), path: after });
}

function reviewChange(compared: ComparedClip, tolerance: number): DiffReview {
  const { clip, index } = (compared.now ?? compared.old) as Version;
  const { rig } = clip.character.model;
  const furthest = compared.change.status === 'same' ? undefined : compared.distance?.joints;
  return {
    ...reviewClip(clip, [], []),
    clip: index,
    ghost: ghostOf(compared, tolerance),
    marked: furthest && rig.sourceIndices[furthest.node],
  };
}

export async function diffFiles(project: Project, job: DiffJob): Promise<Compared> {
  const before = await (job.beforeRoot ? openPast(project, job) : naming(job.before, openFile(project, job.before)));
  const after = await naming(job.after, openFile(project, job.after));
  const { comparison, compared } = compareFiles(before, after, job.tolerance, job.pairs);
  const sheets = compared.flatMap(({ change, old, now, distance }, clip) =>
    job.sheets && old && now && distance && change.status !== 'same'
      ? [{ clip, sheet: planDiffSheet([now.clip, old.clip], [now.index, old.index], change, distance) }]
      : [],
  );
  const reviews = job.reviews ? compared.map((clip) => reviewChange(clip, job.tolerance)) : [];
  const isShown = sheets.length + reviews.length > 0;
  const models = isShown ? await Promise.all([after, before].map((file) => viewerModel(project, file))) : [];
  return { comparison, models, sheets, reviews };
}
