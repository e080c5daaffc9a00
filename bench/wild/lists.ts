import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { corpusPath } from '../corpus.js';

export const SETS = ['games', 'tuning', 'held-out'] as const;
/** In the clip column, for a label on the file as a whole. */
export const WHOLE_FILE = '(file)';

const blob = z.string().regex(/^[0-9a-f]{40}$/);
const fileRow = z.object({ set: z.enum(SETS), file: z.string(), repository: z.string(), blob, body: z.string() });
const labelRow = z.object({
  clip: z.string(),
  rule: z.string(),
  label: z.enum(['real fault', 'actionable', 'unclear', 'false alarm', 'noise', 'missed fault']),
  reason: z.string(),
  'raised as': z.enum(['error', 'warning', '']),
});

export type WildFile = z.infer<typeof fileRow>;
export type Label = z.infer<typeof labelRow>;
export type LabelledFile = WildFile & { labels: Label[] };

export function readTable<Row>(path: string, row: z.ZodType<Row>): Row[] {
  const [head, ...lines] = readFileSync(path, 'utf8').trimEnd().split(/\r?\n/);
  return lines.map((line, at) => {
    const cells = line.split('\t');
    const parsed = row.safeParse(Object.fromEntries(head.split('\t').map((name, own) => [name, cells[own] ?? ''])));
    if (!parsed.success) throw new Error(`${path}, line ${at + 2}: ${z.prettifyError(parsed.error)}`);
    return parsed.data;
  });
}

export const ownFiles = () => readTable(join(import.meta.dirname, 'files.tsv'), fileRow);
export const ownLabels = () =>
  readTable(join(import.meta.dirname, 'labels.tsv'), labelRow.extend({ repository: z.string(), blob }));

export function corpusGames(): LabelledFile[] {
  const labels = readTable(corpusPath('wild', 'games-labels.tsv'), labelRow.extend({ file: z.string() }));
  // The oldest labels do not say how they were raised, but only warnings were called actionable or noise.
  for (const own of labels)
    if (own.label !== 'missed fault')
      own['raised as'] ||= own.label === 'actionable' || own.label === 'noise' ? 'warning' : 'error';
  return readTable(corpusPath('wild', 'games.tsv'), fileRow.omit({ set: true })).map((row) => ({
    ...row,
    set: 'games',
    labels: labels.filter(({ file }) => file === row.file),
  }));
}

/** A set's files with their labels. Our own row for a file, or for a clip and rule, replaces the corpus's. */
export function readSet(set: string): LabelledFile[] {
  const labels = ownLabels();
  const files = new Map((set === 'games' ? corpusGames() : []).map((row) => [row.file, row]));
  for (const row of ownFiles())
    if (row.set === set) files.set(row.file, { labels: [], ...files.get(row.file), ...row });
  return [...files.values()].map((file) => {
    const own = labels.filter(({ repository, blob }) => repository === file.repository && blob === file.blob);
    const kept = file.labels.filter((old) => !own.some(({ clip, rule }) => clip === old.clip && rule === old.rule));
    return { ...file, labels: [...kept, ...own] };
  });
}
