import { gzipSync } from 'node:zlib';
import { vetOptions } from '../../core/base/options.js';
import { byteSize } from '../../core/base/text.js';
import {
  DEFAULT_DIFF_OUT,
  DEFAULT_TOLERANCE,
  DIFF_OPTIONS,
  type DiffOptions,
} from '../../core/commands/diff/options.js';
import type { Diff, DiffResult } from '../../core/commands/diff/result.js';
import { blockId, type DiffReview } from '../../core/pictures/review-data.js';
import type { Block, PageData } from '../../reporters/attachments.js';
import { diffMarkdown } from '../../reporters/diff.js';
import { diffPage } from '../../reporters/html.js';
import { configFor } from '../config-for.js';
import { oneFile } from '../discover.js';
import { runAlone } from '../pool.js';
import { drawSheets } from '../render/sheets.js';
import { type ReportFolder, replaceReport } from '../report-folder.js';
import { readPageCode } from '../write-reports.js';

/** Bytes. */
const LARGEST_PAGE = 256e6;

/** What diff.html embeds. `models` are the later and the earlier. */
function pageDataOf({ clips }: Diff, models: Uint8Array[], reviews: DiffReview[]): PageData {
  const blockOf = (id: string, content: string | Uint8Array): Block => ({
    id,
    data: gzipSync(content, { level: 4 }).toString('base64'),
    failing: false,
  });
  const [later, earlier] = ['model-after', 'model-before'];
  const played = reviews.map(({ ghost, ...review }, at) => ({
    ...review,
    model: clips[at].status === 'removed' ? earlier : later,
    ghost: ghost && { ...ghost, model: earlier },
  }));
  const blocks = [
    ...models.map((model, at) => blockOf([later, earlier][at], model)),
    ...played.map((review, at) => blockOf(blockId('review', 'diff', at), JSON.stringify(review))),
  ];
  const fits = blocks.reduce((size, { data }) => size + data.length, 0) <= LARGEST_PAGE;
  if (fits) return { blocks, omitted: [] };
  return {
    blocks: blocks.slice(models.length),
    omitted: [`The models were left out, to keep this page under ${byteSize(LARGEST_PAGE)}.`],
  };
}

/** Finds what moved between two exports, in any formats. */
export async function diff(beforeInput: string, afterInput: string, given: DiffOptions = {}): Promise<DiffResult> {
  const options = vetOptions('diff', DIFF_OPTIONS, given);
  return replaceReport(options.out ?? DEFAULT_DIFF_OUT, 'diff', (out) =>
    diffInto(out, beforeInput, afterInput, options),
  );
}

async function diffInto(
  out: ReportFolder,
  beforeInput: string,
  afterInput: string,
  options: DiffOptions,
): Promise<DiffResult> {
  const { tolerance = DEFAULT_TOLERANCE, pairs, html = true, sheets: draws = true } = options;
  const config = await configFor(options, [afterInput], [beforeInput]);
  const [before, after] = [oneFile(beforeInput, config), oneFile(afterInput, config)];
  const { comparison, models, sheets, surface, reviews } = await runAlone(
    'diff',
    { before, after, config, tolerance, pairs, sheets: draws, reviews: html },
    options,
  );
  const batch = { models, sheets: sheets.map(({ sheet }) => sheet), folder: 'sheets' };
  // A model that has been a ghost stays one, so the skin has a batch of its own.
  const skin = { models, sheets: surface ? [surface] : [], folder: 'sheets/meshes' };
  const { paths, notices } = await drawSheets([batch, skin], out, options);
  for (const [at, { clip }] of sheets.entries()) comparison.clips[clip].sheet = paths[0][at];
  if (comparison.surface) comparison.surface.sheet = paths[1][0];
  const result: Diff = { schemaVersion: 1, before, after, ...comparison };
  await out.write('diff.md', diffMarkdown(result));
  if (html) await out.write('diff.html', diffPage(result, pageDataOf(result, models, reviews), await readPageCode()));
  await out.finish(result);
  return { ...result, notices };
}
