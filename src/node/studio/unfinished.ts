import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ErrorCode } from '../../core/base/errors.js';
import type { FileReport } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { pathKey } from '../../core/pictures/review-data.js';
import { Attachments, type Block } from '../../reporters/attachments.js';
import type { CheckedRun } from '../check/check-all.js';
import { resourcePaths } from '../dependencies.js';

/** Milliseconds after its last write for which a file that cannot be read is taken to be unfinished. */
const PATIENCE = 6000;

/** The errors that the first part of a sound file can give. */
const PARTIAL: ErrorCode[] = [
  'FILE_EMPTY',
  'FILE_TRUNCATED',
  'FILE_UNREADABLE',
  'NOT_A_MODEL',
  'GLTF_INVALID',
  'FBX_INVALID',
  'BVH_INVALID',
  'RESOURCE_MISSING',
];

/** Milliseconds since 1970. A file that is not there, as before an exporter writes it again, last changed with its folder. */
function changeTime(path: string): number {
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.ctimeMs ?? (dirname(path) === path ? 0 : changeTime(dirname(path)));
}

/**
 * The paths of the files that an exporter may still be writing. The times are those at which the watching and this check
 * began. A file that has not changed while it was watched is just broken.
 */
export async function findUnfinished(files: FileReport[], watchTime: number, checkTime: number): Promise<string[]> {
  // A network drive's clock may be ahead of this one, and must not make the wait endless.
  const isFresh = (time: number): boolean =>
    time > Math.max(watchTime, checkTime - PATIENCE) && time < Date.now() + PATIENCE;
  const unfinished: string[] = [];
  for (const { path } of files.filter(({ error }) => PARTIAL.some((code) => code === error?.code))) {
    const parts = [resolve(path), ...(await resourcePaths(resolve(path)))];
    if (parts.map(changeTime).some(isFresh)) unfinished.push(path);
  }
  return unfinished;
}

/** A run in which the unfinished files stand as they did in the last one, or are left out if they are new. */
export function withoutUnfinished(
  run: CheckedRun,
  unfinished: string[],
  last?: CheckedRun,
  megabytes?: number,
): CheckedRun | undefined {
  if (unfinished.length === 0) return run;
  const files = run.report.files.flatMap((file) =>
    unfinished.includes(file.path) ? (last?.report.files.find(({ path }) => path === file.path) ?? []) : file,
  );
  if (files.length === 0) return undefined;
  const isOfUnfinished = ({ id }: Block): boolean => unfinished.some((path) => id.includes(pathKey(path)));
  const [now, before] = [run, last].map((own) => own?.attachments?.finish().blocks ?? []);
  const attachments = run.attachments && new Attachments(megabytes);
  for (const block of [...now.filter((own) => !isOfUnfinished(own)), ...before]) attachments?.add(block);
  // What was said of the run as a whole would blame the unfinished files too.
  return { ...run, attachments, report: conclude({ ...(last ?? run).report, files }) };
}
