import { parse } from 'node:path';
import { gzipSync } from 'node:zlib';
import { distinctFileNames } from '../../core/base/escape.js';
import type { CheckedFile } from '../../core/commands/check/check.js';
import type { FileReport } from '../../core/gate/report.js';
import {
  blockId,
  type ClipReview,
  changeBlockId,
  modelBlockId,
  pathKey,
  picturedIn,
} from '../../core/pictures/review-data.js';
import type { StateSet } from '../../core/states/state-set.js';
import type { Attachments } from '../../reporters/attachments.js';
import { nodePlatform } from '../platform.js';
import type { DrawnSheet } from '../render/encode.js';
import type { ReportFolder } from '../report-folder.js';
import type { Run } from './run.js';

/** A before and after picture. `of` is a place in `picturedIn(report)`. */
export interface ChangePicture {
  of: number;
  title: string;
  sheet: Uint8Array;
  /** For the HTML report. */
  small?: Uint8Array;
}

/** A file judged and drawn: what the cache keeps. */
export interface FinishedFile {
  report: FileReport;
  resources: CheckedFile['resources'];
  pictures: DrawnSheet[];
  changes?: ChangePicture[];
  reviews: ClipReview[];
  /** The GLB for the HTML report, gzipped. */
  model?: Uint8Array;
}

/** Each file's and each state set's folder under sheets/. Made from them all, before sharding, so that shards agree. */
export function sheetFolders(paths: string[], sets: StateSet[]): Map<string | StateSet, string> {
  const names = distinctFileNames([...paths.map((path) => parse(path).name), ...sets.map(({ name }) => `set-${name}`)]);
  return new Map([...paths, ...sets].map((own, at) => [own, `sheets/${names[at]}`]));
}

/** Writes a file's pictures into `folder`, notes their paths in `report`, and hands the page what it embeds. */
export async function publishFile(finished: FinishedFile, report: FileReport, folder: string, run: Run): Promise<void> {
  if (finished.pictures.length > 0) await writePictures(finished.pictures, report, run.out, folder);
  if (run.attachments) attach(finished, run.attachments);
  await publishChanges(finished.changes ?? [], report, `${folder}/changes`, run);
}

async function publishChanges(pictures: ChangePicture[], report: FileReport, folder: string, run: Run): Promise<void> {
  const [holders, names] = [picturedIn(report), distinctFileNames(pictures.map(({ title }) => title))];
  for (const [at, { of, sheet, small }] of pictures.entries()) {
    const path = `${folder}/${names[at]}.png`;
    holders[of].sheet = path;
    await run.out.writeSheet(path, sheet);
    // They are what a reviewer opens the page for, so they are the last to be left out.
    if (small)
      run.attachments?.add({
        id: changeBlockId(report.path, path),
        failing: true,
        data: Buffer.from(small).toString('base64'),
      });
  }
}

async function writePictures(
  pictures: DrawnSheet[],
  report: FileReport,
  out: ReportFolder,
  folder: string,
): Promise<void> {
  const names = distinctFileNames(report.clips.map(({ name }) => name));
  await Promise.all(
    pictures.map(async ({ sheet, preview }, at) => {
      const clip = report.clips[at];
      clip.sheet = `${folder}/${names[at]}.png`;
      await out.writeSheet(clip.sheet, sheet);
      if (!preview) return;
      clip.preview = `${folder}/${names[at]}.gif`;
      await out.writeSheet(clip.preview, preview);
    }),
  );
}

/** Hands the HTML report what it embeds. A model is known by its content, so copies of one are embedded once. */
export function attach({ report, pictures, reviews, model }: FinishedFile, attachments: Attachments): void {
  const key = pathKey(report.path);
  const add = (id: string, bytes: Uint8Array, failing: boolean): void =>
    attachments.add({
      id,
      failing,
      data: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64'),
    });
  const modelId = model && modelBlockId(nodePlatform.sha256(model));
  if (model && modelId) add(modelId, model, report.verdict === 'fail');
  for (const [at, { verdict }] of report.clips.entries()) {
    const small = pictures[at]?.small;
    if (reviews[at])
      add(blockId('review', key, at), gzipSync(JSON.stringify({ ...reviews[at], model: modelId })), verdict === 'fail');
    for (const kind of ['sheet', 'thumbnail'] as const)
      if (small) add(blockId(kind, key, at), small[kind], verdict === 'fail');
  }
}
