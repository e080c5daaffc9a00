import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { parseWith, readJsonFile } from '../base/json.js';
import { writeJson } from '../base/output.js';
import { occurrences } from '../report/occurrences.js';
import type { FileReport, Finding, Report } from '../report/schema.js';
import { SEVERITY_RANK } from '../rules/finding.js';
import { displayPath } from './discover.js';
import { forwardSlashes } from './settings.js';
import { settle } from './verdict.js';

const entrySchema = z.object({
  file: z.string().describe('From the baseline’s folder.'),
  clip: z.string().optional(),
  copy: z.int().optional().describe('Which of several clips of that name, from 2.'),
  rule: z.string(),
  code: z.string().optional(),
  severity: z.enum(['error', 'warning']),
  joint: z.string().optional(),
  value: z.number().optional(),
  unit: z.string().optional(),
  runs: z.int().optional().describe('On how many runs of frames the fault showed.'),
});

export const baselineSchema = z
  .object({ version: z.literal(1), findings: z.array(entrySchema) })
  .meta({ title: 'motionqc baseline' });

type Entry = z.infer<typeof entrySchema>;

/** A value this much larger than the accepted one is clearly worse, and not noise from a new export. */
const WORSE = 1.25;

const keyOf = ({ file, clip, copy, rule, code }: Entry): string => JSON.stringify([file, clip, copy, rule, code]);

function covers(accepted: Entry, now: Entry): boolean {
  if (SEVERITY_RANK[now.severity] > SEVERITY_RANK[accepted.severity] || now.unit !== accepted.unit) return false;
  // A rule reports only a clip's worst frame, so a second glitch beside an accepted one shows as another run of frames.
  if (
    now.severity === 'error' &&
    ['pose-pop', 'heading-jump', 'rest-pose-frame'].includes(now.rule) &&
    (now.runs ?? 0) > (accepted.runs ?? 0)
  )
    return false;
  const margin = now.unit === 'joints' || now.unit === 'names' ? 1 : WORSE;
  return Math.abs(now.value ?? 0) <= Math.abs(accepted.value ?? 0) * margin;
}

/** Findings that a team has accepted for now. */
export class Baseline {
  readonly #path: string;
  #entries: Entry[];

  constructor(path: string, mayBeNew: boolean) {
    this.#path = resolve(path);
    if (!existsSync(path) && !mayBeNew) {
      throw new MotionQcError(
        'CONFIG_INVALID',
        `The baseline ${path} does not exist.`,
        'Create it by adding --update-baseline once.',
      );
    }
    this.#entries = existsSync(path) ? parseWith(baselineSchema, readJsonFile(path), path).findings : [];
  }

  /** Accepts all that was found. Entries for files that this run did not judge stay, unless the file is gone. */
  async update(files: FileReport[]): Promise<void> {
    const judged = this.#judged(files);
    const kept = this.#entries.filter(({ file }) => !judged.has(file) && this.#exists(file));
    const entries = [...kept, ...this.#current(files).map(({ entry }) => entry)];
    this.#entries = entries.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    await writeJson(this.#path, { version: 1, findings: this.#entries });
  }

  /** Turns the accepted findings into information, and returns the entries that no longer apply. */
  apply(files: FileReport[]): Report['staleBaseline'] {
    const unmatched = new Map(this.#entries.map((entry) => [keyOf(entry), entry]));
    for (const { entry, finding } of this.#current(files)) {
      const accepted = unmatched.get(keyOf(entry));
      unmatched.delete(keyOf(entry));
      if (accepted && covers(accepted, entry)) Object.assign(finding, { severity: 'info', baselined: entry.severity });
      else if (accepted) finding.message += '; worse than in the baseline';
    }
    files.forEach(settle);
    const judged = this.#judged(files);
    return [...unmatched.values()]
      .filter(({ file }) => judged.has(file) || !this.#exists(file))
      .map(({ file, clip, rule }) => ({ file: displayPath(resolve(dirname(this.#path), file)), clip, rule }));
  }

  #relative(path: string): string {
    return forwardSlashes(relative(dirname(this.#path), resolve(path)));
  }

  #exists(file: string): boolean {
    return existsSync(resolve(dirname(this.#path), file));
  }

  #judged(files: FileReport[]): Set<string> {
    return new Set(files.filter(({ error }) => !error).map(({ path }) => this.#relative(path)));
  }

  #current(files: FileReport[]): { entry: Entry; finding: Finding }[] {
    return occurrences(files).flatMap(({ file, clip, copy, finding }) => {
      const { rule, code, severity, joint, value, unit, ranges } = finding;
      if (severity === 'info') return [];
      return [
        {
          finding,
          entry: {
            file: this.#relative(file.path),
            clip: clip?.name,
            copy,
            rule,
            code,
            severity,
            joint,
            value,
            unit,
            runs: ranges?.length,
          },
        },
      ];
    });
  }
}
