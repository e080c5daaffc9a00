import { randomUUID } from 'node:crypto';
import { isRunError, messageOf } from '../../core/base/errors.js';
import { distinctFileNames } from '../../core/base/escape.js';
import type { PoolOptions } from '../../core/commands/option-groups.js';
import type { Notice } from '../../core/gate/report.js';
import type { Sheet } from '../../core/pictures/sheets.js';
import { loadSharp } from '../platform.js';
import { Pool } from '../pool.js';
import type { ReportFolder } from '../report-folder.js';
import type { Picture } from './draw.js';
import type { DrawnSheet } from './encode.js';

/** Another thread must load the models again, which pays only for more pictures than this. */
const PICTURES_A_JOB = 12;

function inSharedMemory(bytes: Uint8Array): Uint8Array {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

/** Draws pictures of the same GLBs on a pool's threads, a few to a job, each job under the time limit. */
export async function drawPictures(
  pool: Pool,
  glbs: Uint8Array[],
  pictures: Picture[],
  withSmall = false,
): Promise<DrawnSheet[]> {
  if (pictures.length === 0) return [];
  // sharp's libraries must outlive the threads that use them, so this one holds them too.
  await loadSharp();
  const [id, models] = [randomUUID(), glbs.map(inSharedMemory)];
  const drawn: DrawnSheet[][] = [];
  const waiting = [...Array(Math.ceil(pictures.length / PICTURES_A_JOB)).keys()];
  const drawWaiting = async (): Promise<void> => {
    for (let job = waiting.shift(); job !== undefined; job = waiting.shift()) {
      const own = pictures.slice(job * PICTURES_A_JOB, (job + 1) * PICTURES_A_JOB);
      drawn[job] = await pool.run('draw', { id, models, pictures: own, withSmall });
    }
  };
  // A model that hangs one job would hang the rest.
  await Promise.all(Array.from({ length: pool.size }, drawWaiting)).finally(() => waiting.splice(0));
  return drawn.flat();
}

/** Says that pictures of `what` could not be drawn. */
export function notDrawn(what: string, error: unknown): Notice {
  return { code: 'RENDER_FAILED', message: `${what} could not be drawn: ${messageOf(error).split('\n')[0]}` };
}

/**
 * Draws each batch's sheets into its `folder` under `out`, each named after its title, and returns their paths from `out`.
 * Pictures are no part of a result, so a failure to draw is only a notice.
 */
export async function drawSheets(
  batches: { models: Uint8Array[]; sheets: Sheet[]; folder: string }[],
  out: ReportFolder,
  options: PoolOptions,
): Promise<{ paths: string[][]; notices: Notice[] }> {
  const pool = new Pool(options);
  const paths: string[][] = batches.map(() => []);
  try {
    for (const [at, { models, sheets, folder }] of batches.entries()) {
      const drawn = await drawPictures(
        pool,
        models,
        sheets.map((sheet) => ({ sheet })),
      );
      paths[at] = distinctFileNames(sheets.map(({ title }) => title)).map((name) => `${folder}/${name}.png`);
      for (const [index, { sheet }] of drawn.entries()) await out.writeSheet(paths[at][index], sheet);
    }
    return { paths, notices: [] };
  } catch (error) {
    if (isRunError(error)) throw error;
    return { paths, notices: [notDrawn('The sheets', error)] };
  } finally {
    await pool.close();
  }
}
