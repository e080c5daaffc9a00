import { naming } from '../../base/errors.js';
import { type ComparedClip, compareVersions, type PlacedClip } from '../../compare/compare.js';
import type { Comparison } from '../../compare/comparison.js';
import type { NamePair } from '../../compare/pair-clips.js';
import { versionOf } from '../../gate/judge-change.js';
import { openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { planSurface } from '../../pictures/before-and-after.js';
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
}

export interface Diffed {
  comparison: Comparison;
  /** The later model, then the earlier; and for each clip that moved, its sheet. */
  models: Uint8Array[];
  sheets: { clip: number; sheet: Sheet }[];
  /** Where the meshes differ, if they do. */
  surface?: Sheet;
  /** For each clip of the comparison, if they were asked for. */
  reviews: DiffReview[];
}

function reviewChange(compared: ComparedClip, tolerance: number): DiffReview {
  const { clip, index } = (compared.now ?? compared.old) as PlacedClip;
  const { rig } = clip.character.model;
  const furthest = compared.change.status === 'same' ? undefined : compared.distance?.joints;
  return {
    ...reviewClip(clip, [], []),
    clip: index,
    ghost: ghostOf(compared, tolerance),
    marked: furthest && rig.sourceIndices[furthest.node],
  };
}

export async function diffFiles(project: Project, job: DiffJob): Promise<Diffed> {
  const before = await naming(job.before, openFile(project, job.before));
  const after = await naming(job.after, openFile(project, job.after));
  const compared = compareVersions(versionOf(before), versionOf(after), job.tolerance, job.pairs);
  const { comparison, clips } = compared;
  const sheets = clips.flatMap(({ change, old, now, distance }, clip) =>
    job.sheets && old && now && distance && change.status !== 'same'
      ? [{ clip, sheet: planDiffSheet([now.clip, old.clip], [now.index, old.index], change, distance) }]
      : [],
  );
  const surface = job.sheets && comparison.surface ? planSurface(compared, comparison.surface) : undefined;
  const reviews = job.reviews ? clips.map((clip) => reviewChange(clip, job.tolerance)) : [];
  const isShown = surface !== undefined || sheets.length + reviews.length > 0;
  const models = isShown ? await Promise.all([after, before].map((file) => viewerModel(project, file))) : [];
  return { comparison, models, sheets, surface, reviews };
}
