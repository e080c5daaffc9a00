import { promisify } from 'node:util';
import { MessageChannel } from 'node:worker_threads';
import { gzip } from 'node:zlib';
import { isRunError, MotionQcError, messageOf, toErrorRecord } from '../../core/base/errors.js';
import type { CheckedFile } from '../../core/commands/check/check.js';
import { layersFor, mergeLayers, narrowedTo } from '../../core/config/settings.js';
import type { Outcome } from '../../core/gate/judge.js';
import type { FileReport } from '../../core/gate/report.js';
import { addOutcome, failedReport } from '../../core/gate/verdict.js';
import { captionsOf } from '../../core/pictures/captions.js';
import { resourcesUnchanged } from '../cache.js';
import type { DrawnSheet } from '../render/encode.js';
import { drawPictures } from '../render/sheets.js';
import type { Against } from '../tasks/all.js';
import { drawChanges } from './draw-changes.js';
import { type FinishedFile, publishFile } from './publish.js';
import type { Run } from './run.js';
import { isValidatedApart } from './validate-apart.js';

/** Where a file's result is kept. */
interface Destination {
  /** For its pictures, from the report's folder. */
  folder: string;
  slot: string;
  key?: string;
}

/**
 * Judges a file, and leaves its drawing in the backlog, which later adds the sheets to the report that is returned.
 * `fromSets` is what the rules about sets said of the file, which its sheets must show too. `against` gives its
 * earlier version, with a key that tells that from any other.
 */
export async function runFile(
  path: string,
  folder: string,
  run: Run,
  { fromSets, against }: { fromSets?: Outcome; against?: Against & { key: string } } = {},
): Promise<FileReport> {
  const slot = JSON.stringify([path, run.wants, against?.change.judges]);
  const key = run.cache && JSON.stringify([await run.dependencies.fingerprint(path), fromSets, against?.key]);
  const cached = key && (await run.cache?.get<FinishedFile>(slot, key));
  if (cached && resourcesUnchanged(path, run.config.root, cached.resources)) {
    await publishFile(cached, cached.report, folder, run);
    return cached.report;
  }

  let judged: CheckedFile;
  try {
    judged = await judge(path, run, against);
  } catch (error) {
    if (isRunError(error)) throw error;
    return failedReport(path, toErrorRecord(error));
  }
  const { report, sheets } = judged;
  addOutcome(report, fromSets);
  for (const [at, sheet] of sheets.entries()) Object.assign(sheet, captionsOf(report.clips[at], report));
  const job = finish.bind(undefined, report, { folder, slot, key }, run);
  await (sheets.length > 0 || judged.changes ? run.backlog.add(judged, job) : job(judged));
  return report;
}

/** Draws, caches and publishes. `judged` holds the report as it was before any baseline, which is what is cached. */
async function finish(report: FileReport, to: Destination, run: Run, judged: CheckedFile): Promise<void> {
  const pictures = await draw(judged, run).catch((error) => {
    Object.assign(report, { verdict: 'fail', error: toErrorRecord(renderFailure(error)) });
    return undefined;
  });
  const { resources, reviews } = judged;
  const model = run.wants.model && judged.model ? await promisify(gzip)(judged.model, { level: 4 }) : undefined;
  const changes = await drawChanges(judged.changes, run);
  const finished = { report: judged.report, resources, reviews, pictures: pictures ?? [], changes, model };
  // A file that could not be read is not kept: it did not get far enough to list all that it depends on.
  if (to.key && pictures && changes && !report.error && !judged.isVolatile)
    await run.cache?.set(to.slot, to.key, finished);
  await publishFile(finished, report, to.folder, run);
}

function renderFailure(error: unknown): MotionQcError {
  return new MotionQcError(
    'RENDER_FAILED',
    `three.js could not draw the file: ${messageOf(error).split('\n')[0]}`,
    'Mend what the validator reports, or check the file with --no-sheets.',
  );
}

async function judge(path: string, run: Run, against?: Against): Promise<CheckedFile> {
  const { wants, pool, validators, dependencies } = run;
  const config = narrowedTo(run.config, (await dependencies.of(path)).content);
  const job = { path, config, run: run.id, pictures: wants, against };
  const files = against ? 2 : 1;
  const validates = mergeLayers(layersFor(config, path)).rules['gltf-validator']?.severity !== 'off';
  if (!validators || !validates || !isValidatedApart(path)) return pool.run('check', job, [], files);
  const { port1, port2 } = new MessageChannel();
  validators
    .run('validate', { path, root: config.root })
    .catch(() => undefined)
    .then((issues) => port1.postMessage(issues));
  return pool.run('check', { ...job, validation: port2 }, [port2], files).finally(() => port1.close());
}

async function draw({ model, sheets, previews }: CheckedFile, { pool, wants }: Run): Promise<DrawnSheet[]> {
  const pictures = sheets.map((sheet, at) => ({ sheet, preview: previews[at] }));
  return model ? drawPictures(pool, [model], pictures, wants.reviews) : [];
}
