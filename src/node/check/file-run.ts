import { MessageChannel } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';
import { isRunError, MotionQcError, messageOf, toErrorRecord } from '../../core/base/errors.js';
import type { Config } from '../../core/judge/config.js';
import type { Outcome } from '../../core/judge/judge.js';
import type { FileReport, Notice } from '../../core/judge/report.js';
import { layersFor, mergeLayers } from '../../core/judge/settings.js';
import { addOutcome, failedReport } from '../../core/judge/verdict.js';
import type { CheckedFile } from '../../core/operations/check.js';
import { captionsOf } from '../../core/pictures/captions.js';
import type { PictureOptions } from '../../core/pictures/file-pictures.js';
import type { ClipReview } from '../../core/pictures/review-data.js';
import { type Cache, resourcesUnchanged } from '../cache.js';
import type { DependencyList } from '../dependencies.js';
import type { Pool } from '../pool.js';
import { NoBrowser, type Renderer } from '../render/renderer.js';

export interface ClipPictures {
  sheet: Uint8Array;
  preview?: Uint8Array;
  /** For the HTML report. */
  small?: { sheet: Uint8Array; thumbnail: Uint8Array };
}

/** A file judged and drawn: what the cache keeps. */
export interface FinishedFile {
  report: FileReport;
  resources: CheckedFile['resources'];
  pictures: ClipPictures[];
  reviews: ClipReview[];
  /** The GLB for the HTML report, gzipped. */
  model?: Uint8Array;
}

/** What all the files of one run share. */
export interface Run {
  config: Config;
  wants: PictureOptions;
  pool: Pool;
  renderer: Renderer;
  cache?: Cache;
  /** Threads for the validator, if cores would stand idle without them. */
  validators?: Pool;
  notices: Map<string, Notice>;
  dependencies: DependencyList;
}

/** `fromSets` is what the rules about sets said of the file, which its sheets must show too. */
export async function finishFile(path: string, run: Run, fromSets?: Outcome): Promise<FinishedFile> {
  const slot = JSON.stringify([path, run.wants]);
  const key = run.cache && JSON.stringify([await run.dependencies.fingerprint(path), fromSets]);
  const cached = key && (await run.cache?.get<FinishedFile>(slot, key));
  if (cached && resourcesUnchanged(path, run.config.root, cached.resources)) return cached;

  try {
    if (run.wants.sheets) run.renderer.warmUp();
    const result = await judge(path, run);
    const { report, resources, reviews } = result;
    addOutcome(report, fromSets);
    for (const [at, sheet] of result.sheets.entries()) Object.assign(sheet, captionsOf(report.clips[at], report));
    const pictures = await draw(result, run).catch((error) => {
      if (error instanceof NoBrowser) run.notices.set('NO_BROWSER', { code: 'NO_BROWSER', message: error.message });
      else Object.assign(report, { verdict: 'fail', error: toErrorRecord(renderFailure(error)) });
      return undefined;
    });
    const model = run.wants.model && result.model ? gzipSync(result.model, { level: 4 }) : undefined;
    const finished = { report, resources, reviews, pictures: pictures ?? [], model };
    // A file that could not be read is not kept: it did not get far enough to list all that it depends on.
    if (key && pictures && !report.error) await run.cache?.set(slot, key, finished);
    return finished;
  } catch (error) {
    if (isRunError(error)) throw error;
    return { report: failedReport(path, toErrorRecord(error)), resources: [], reviews: [], pictures: [] };
  }
}

function renderFailure(error: unknown): MotionQcError {
  return new MotionQcError(
    'RENDER_FAILED',
    `three.js could not draw the file: ${messageOf(error).split('\n')[0]}`,
    'Mend what the validator reports, or check the file with --no-sheets.',
  );
}

function judge(path: string, { config, wants, pool, validators }: Run): Promise<CheckedFile> {
  const job = { path, config, pictures: wants };
  const validates = mergeLayers(layersFor(config, path)).rules['gltf-validator']?.severity !== 'off';
  if (!validators || !validates || /\.(fbx|bvh)$/i.test(path)) return pool.run('check', job);
  const { port1, port2 } = new MessageChannel();
  validators
    .run('validate', { path, root: config.root })
    .catch(() => undefined)
    .then((issues) => port1.postMessage(issues));
  return pool.run('check', { ...job, validation: port2 }, [port2]).finally(() => port1.close());
}

async function draw({ model, sheets, previews }: CheckedFile, { renderer, wants }: Run): Promise<ClipPictures[]> {
  if (!model || sheets.length === 0) return [];
  return renderer.draw([model], [...sheets.keys()], async (page, at) => {
    const { png, small } = await page.drawSheet(sheets[at], wants.reviews);
    const preview = previews[at];
    if (!preview) return { sheet: png, small };
    const { encodePreview } = await import('../render/preview.js');
    return { sheet: png, small, preview: await encodePreview(preview, await page.drawRow(preview.plan)) };
  });
}
