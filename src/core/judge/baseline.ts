import { dirname, relative, resolve } from 'pathe';
import * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { parseWith, readJsonFile } from '../base/json.js';
import { displayPath } from '../base/paths.js';
import type { Platform } from '../base/platform.js';
import { SEVERITY_RANK } from '../rules/api/finding.js';
import { occurrences } from './occurrences.js';
import type { FileReport, Finding, Report } from './report.js';
import { settle } from './verdict.js';

const entrySchema = z.object({
  file: z.string().describe('From the baseline’s folder.'),
  clip: z.string().optional(),
  copy: z.int().optional().describe('Which of several clips of that name, from 2.'),
  subject: z.string().optional().describe('Which of several characters, unless it is the first.'),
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

const keyOf = ({ file, clip, copy, rule, code, subject }: Entry): string =>
  JSON.stringify([file, clip, copy, rule, code, subject]);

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
  readonly #platform: Platform;
  readonly #path: string;
  #entries: Entry[];

  constructor(platform: Platform, path: string, mayBeNew: boolean) {
    this.#platform = platform;
    this.#path = resolve(platform.cwd(), path);
    if (!platform.stat(path) && !mayBeNew) {
      throw new MotionQcError(
        'CONFIG_INVALID',
        `The baseline ${path} does not exist.`,
        'Create it by adding --update-baseline once.',
      );
    }
    this.#entries = platform.stat(path) ? parseWith(baselineSchema, readJsonFile(platform, path), path).findings : [];
  }

  /** Accepts all that was found, and returns what to store. Entries for files that this run did not judge stay, unless the file is gone. */
  update(files: FileReport[]): z.infer<typeof baselineSchema> {
    const judged = this.#judged(files);
    const kept = this.#entries.filter(({ file }) => !judged.has(file) && this.#exists(file));
    const entries = [...kept, ...this.#current(files).map(({ entry }) => entry)];
    this.#entries = entries.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    return { version: 1, findings: this.#entries };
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
      .map(({ file, clip, rule }) => ({
        file: displayPath(this.#platform.cwd(), resolve(dirname(this.#path), file)),
        clip,
        rule,
      }));
  }

  #relative(path: string): string {
    return relative(dirname(this.#path), resolve(this.#platform.cwd(), path));
  }

  #exists(file: string): boolean {
    return this.#platform.stat(resolve(dirname(this.#path), file)) !== undefined;
  }

  #judged(files: FileReport[]): Set<string> {
    return new Set(files.filter(({ error }) => !error).map(({ path }) => this.#relative(path)));
  }

  #current(files: FileReport[]): { entry: Entry; finding: Finding }[] {
    return occurrences(files).flatMap(({ file, clip, copy, finding }) => {
      const { subject, rule, code, severity, joint, value, unit, ranges } = finding;
      if (severity === 'info') return [];
      return [
        {
          finding,
          entry: {
            file: this.#relative(file.path),
            clip: clip?.name,
            copy,
            subject,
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
