import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { type OptionShape, vetOptions } from '../../core/base/options.js';
import { loadConfig } from '../../core/judge/config.js';
import type { Diff, DiffResult } from '../../core/operations/results.js';
import { diffMarkdown } from '../../reporters/diff.js';
import { oneFile } from '../discover.js';
import { writeJson, writeOutput } from '../output.js';
import { nodePlatform } from '../platform.js';
import { runAlone } from '../pool.js';
import { drawSheets } from '../render/sheets.js';
import { DRAWING, millimetres, READING } from './option-shapes.js';
import type { ReadingOptions, SheetOptions } from './options.js';

export interface DiffOptions extends ReadingOptions, SheetOptions {
  /** The folder for diff.json, diff.md, diff.html and the sheets. Default: motionqc-diff. */
  out?: string;
  /** Millimetres that count as the same. Default: 1. */
  tolerance?: number;
  /** Clips to compare whatever their names: the earlier one's, then the later one's. */
  pairs?: [before: string, after: string][];
  /** Whether to write diff.html, which holds both models. Default: true. */
  html?: boolean;
}

const SHAPE: OptionShape<DiffOptions> = {
  ...READING,
  ...DRAWING,
  out: z.string(),
  tolerance: millimetres,
  pairs: z.array(z.tuple([z.string(), z.string()])),
  html: z.boolean(),
};

const listedSheets = z.object({ clips: z.array(z.object({ sheet: z.string().optional() })) });

/** The sheets of the comparison that was last written to `out`. Nothing else there is known to be motionqc's. */
async function earlierSheets(out: string): Promise<string[]> {
  try {
    const { clips } = listedSheets.parse(JSON.parse(await readFile(join(out, 'diff.json'), 'utf8')));
    return clips.flatMap(({ sheet }) => (sheet && /^sheets\/[^/\\]+\.png$/.test(sheet) ? [sheet] : []));
  } catch {
    return [];
  }
}

/** Finds what moved between two exports, in any formats. */
export async function diff(beforeInput: string, afterInput: string, given: DiffOptions = {}): Promise<DiffResult> {
  const options = vetOptions('diff', SHAPE, given);
  const { out = 'motionqc-diff', tolerance = 1, pairs, sheets: draws = true } = options;
  const config = await loadConfig(nodePlatform, options);
  const [before, after] = [await oneFile(beforeInput), await oneFile(afterInput)];
  const { comparison, models, sheets } = await runAlone(
    'diff',
    { before, after, config, tolerance, pairs, sheets: draws },
    options,
  );
  // Before the new ones are drawn, since on some disks a name that differs only in case is the same file.
  await Promise.all((await earlierSheets(out)).map((sheet) => rm(join(out, sheet), { force: true })));
  const batch = { models, sheets: sheets.map(({ sheet }) => sheet), folder: 'sheets' };
  const { paths, notices } = await drawSheets([batch], out, options.browser ?? config.browser);
  for (const [at, { clip }] of sheets.entries()) comparison.clips[clip].sheet = paths[0][at];
  const result: Diff = { schemaVersion: 1, before, after, ...comparison };
  await writeJson(join(out, 'diff.json'), result);
  await writeOutput(join(out, 'diff.md'), diffMarkdown(result));
  return { ...result, notices };
}
