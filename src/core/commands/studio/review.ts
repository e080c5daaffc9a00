import { gunzipSync } from 'fflate';
import { compareVersions as compare, TOLERANCE } from '../../compare/compare.js';
import type { Comparison } from '../../compare/comparison.js';
import { versionOf } from '../../gate/judge-change.js';
import { openBytes } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { planPictures } from '../../pictures/file-pictures.js';
import { ghostOf } from '../../pictures/ghost.js';
import type { ClipReview, Ghost } from '../../pictures/review-data.js';
import { type Fixed, fixFile } from '../fix/fix.js';

// What the studio and the drop page ask for beyond a check.

export interface VersionsJob {
  path: string;
  /** The models that a page played for the file, then and now, gzipped. They are whole, so the old export need not be kept. */
  before: Uint8Array;
  after: Uint8Array;
}

/** What an export changed. There is a ghost for each clip that moved. */
export async function compareVersions(
  project: Project,
  { path, before, after }: VersionsJob,
): Promise<{ changes: Comparison; ghosts: (Ghost | undefined)[] }> {
  // The models are already cut and scaled as the settings ask.
  const layers = project.config.layers.map((layer) => ({ ...layer, ranges: undefined, scale: undefined }));
  const plain = { ...project, config: { ...project.config, layers } };
  const [old, now] = await Promise.all(
    [before, after].map((glb) => openBytes(plain, gunzipSync(glb) as Uint8Array<ArrayBuffer>, path)),
  );
  const { comparison, clips } = compare(versionOf(old), versionOf(now));
  return {
    changes: comparison,
    ghosts: clips.map((clip) => (clip.change.status === 'same' ? undefined : ghostOf(clip, TOLERANCE))),
  };
}

export interface RepairJob {
  path: string;
  /** The rule whose finding is to be mended. */
  rule: string;
  /** The place of the clip that has it. Absent for a finding about the file. */
  clip?: number;
}

export interface Repaired extends Fixed {
  model?: Uint8Array;
  reviews: ClipReview[];
}

/** Repairs one finding as `fix` would, and plans how a page plays the result. */
export async function previewRepair(project: Project, { path, rule, clip }: RepairJob): Promise<Repaired> {
  const fixed = await fixFile(project, { path, only: [rule], clip });
  const file = await openBytes(project, new Uint8Array(fixed.glb), path);
  const wants = { sheets: false, reviews: true, model: true };
  const { model, reviews } = await planPictures(project, file, fixed.report, wants);
  return { ...fixed, model, reviews };
}
