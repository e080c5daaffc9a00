import { join } from 'node:path';
import * as z from 'zod';
import { escapeMarkdown } from '../base/escape.js';
import { writeJson, writeOutput } from '../base/output.js';
import { count, listed } from '../base/text.js';
import { loadConfig } from '../gate/config.js';
import type { ConfigOptions, PoolOptions } from '../gate/options.js';
import { runAlone } from '../gate/pool.js';
import { describeChange } from '../report/changes.js';
import { type Comparison, comparisonSchema } from '../report/schema.js';
import { paint, plain } from '../report/terminal.js';
import { drawSheets, oneFile, type SheetOptions } from './common.js';

export const diffSchema = z
  .object({ schemaVersion: z.literal(1), before: z.string(), after: z.string(), ...comparisonSchema.shape })
  .meta({ title: 'motionqc diff' });

export interface DiffOptions extends ConfigOptions, PoolOptions, SheetOptions {
  out: string;
  /** Millimetres. */
  tolerance?: number;
  json?: boolean;
}

function skeletonLines({ skeleton }: Comparison): string[] {
  const kinds = [...new Set(skeleton.map(({ kind }) => kind))];
  const words: Record<string, string> = { missing: 'removed', extra: 'added' };
  return kinds.map(
    (kind) =>
      `joints ${words[kind] ?? kind}: ${listed(
        skeleton.filter((change) => change.kind === kind).map(({ detail }) => detail),
        12,
      )}`,
  );
}

function headline({ differs, clips, tolerance }: Comparison): string {
  const changed = clips.filter(({ status }) => status !== 'same').length;
  return differs
    ? `${changed} of ${count(clips.length, 'clip')} changed (tolerance ${tolerance} mm)`
    : `No motion differs by more than ${tolerance} mm in ${count(clips.length, 'clip')}`;
}

function markdown(result: z.infer<typeof diffSchema>): string {
  const rows = result.clips
    .filter(({ status }) => status !== 'same')
    .map(
      (clip) =>
        `| ${escapeMarkdown(clip.name)} | ${clip.status} | ${escapeMarkdown(describeChange(clip))} | ${clip.sheet ? `[sheet](${encodeURI(clip.sheet)})` : ''} |`,
    );
  return [
    `## ${escapeMarkdown(result.before)} → ${escapeMarkdown(result.after)}`,
    '',
    `${headline(result)}.`,
    '',
    ...skeletonLines(result).map((line) => `- Skeleton: ${escapeMarkdown(line)}`),
    ...(rows.length > 0 ? ['', '| Clip | Status | Change | |', '|---|---|---|---|', ...rows] : []),
    '',
  ].join('\n');
}

export async function diff(
  beforeInput: string,
  afterInput: string,
  options: DiffOptions,
): Promise<{ text: string; differs: boolean }> {
  const { out, tolerance = 1, sheets = true } = options;
  const config = await loadConfig(options);
  const [before, after] = [await oneFile(beforeInput), await oneFile(afterInput)];
  const {
    comparison,
    models,
    sheets: orders,
  } = await runAlone('diff', { before, after, config, tolerance, sheets }, options);
  const [paths] = await drawSheets(
    [{ models, orders: orders.map(({ order }) => order), folder: 'sheets' }],
    out,
    options.browser ?? config.browser,
  );
  for (const [at, { clip }] of orders.entries()) comparison.clips[clip].sheet = paths[at];
  const result = { schemaVersion: 1 as const, before, after, ...comparison };
  await writeJson(join(out, 'diff.json'), result);
  await writeOutput(join(out, 'diff.md'), markdown(result));

  const changed = comparison.clips.filter(({ status }) => status !== 'same');
  const lines = [
    ...skeletonLines(comparison).map((line) => `  ${paint.cyan('skeleton')}  ${plain(line)}`),
    ...changed.map(
      (clip) =>
        `  ${paint.cyan(clip.status.padEnd(8))}  ${paint.bold(plain(clip.name))}${clip.worst ? `: ${plain(describeChange(clip))}` : ''}`,
    ),
    `${headline(comparison)}. Details: ${plain(join(out, 'diff.md'))}`,
  ];
  return { text: options.json ? JSON.stringify(result, null, 2) : lines.join('\n'), differs: comparison.differs };
}
