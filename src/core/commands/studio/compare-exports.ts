import { type MemoryFile, withFiles } from '../../base/memory-platform.js';
import { TOLERANCE } from '../../compare/compare.js';
import { applyBaseline } from '../../gate/baseline.js';
import { onItsCharacter } from '../../gate/characters/borrow.js';
import type { Project } from '../../gate/project.js';
import type { FileReport } from '../../gate/report.js';
import { skeletonViewOf } from '../../pictures/framing.js';
import { ghostOf } from '../../pictures/ghost.js';
import type { Ghost } from '../../pictures/review-data.js';
import { viewerModel } from '../../pictures/viewer-model.js';
import { ChangeCheck, type FileChange } from '../check/check-change.js';

export interface ExportsJob extends Partial<Pick<FileChange, 'engineFolder' | 'unchanged'>> {
  path: string;
  /** The model with its buffers and images, then and now. */
  before: MemoryFile[];
  after: MemoryFile[];
  /** The path of the run's baseline. */
  baseline?: string;
}

export interface ComparedExports {
  /** The file's entry in the report of `check --against`. */
  against: FileReport;
  /** For each clip that moved. */
  ghosts: (Ghost | undefined)[];
  /** The earlier export for a page to play, if there is a ghost. */
  model?: Uint8Array;
}

/** Judges an export against the one before it. */
export async function compareExports(
  project: Project,
  { path, before, after, baseline, engineFolder, unchanged = [] }: ExportsJob,
): Promise<ComparedExports> {
  const [past, today] = [before, after].map(
    (files): Project => ({ ...project, platform: withFiles(project.platform, files), references: new Map() }),
  );
  const check = new ChangeCheck(today, past, {
    path,
    pictures: { sheets: false, reviews: false, model: false },
    change: { status: 'modified', judges: true, engineFolder, unchanged },
  });
  const { report: against } = await check.present();
  applyBaseline(project.platform, baseline, against);

  const { versions } = check;
  const ghosts = (versions?.compared.clips ?? []).map((clip) =>
    clip.change.status === 'same' ? undefined : ghostOf(clip, TOLERANCE),
  );
  if (!versions || !ghosts.some(Boolean)) return { against, ghosts: [] };
  // A file of clips is compared on its own skeleton, and played on its character.
  const shown = await onItsCharacter(past, versions.before);
  const skeleton = skeletonViewOf(shown.character);
  return {
    against,
    ghosts: ghosts.map((ghost) => ghost && { ...ghost, skeleton }),
    model: await viewerModel(past, shown),
  };
}
