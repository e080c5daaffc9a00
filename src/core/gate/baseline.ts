import { dirname, relative, resolve } from 'pathe';
import type * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { parseWith, readJsonFile } from '../base/json.js';
import { displayPath } from '../base/paths.js';
import type { Platform } from '../base/platform.js';
import { type FileEdit, SettingsText } from '../config/settings-text.js';
import { baselineSchema, type Entry, keyOf } from './baseline-entry.js';
import { type Judged, judgedIn, occurrences } from './occurrences.js';
import type { ClipReport, FileReport, Finding, Report, SetReport } from './report.js';
import { isSameJoint, isSamePlace, isWorse, record } from './same-fault.js';
import { settle, settleSet } from './verdict.js';

export interface JudgedRun {
  files: FileReport[];
  sets: SetReport[];
  /** The absolute paths of the files that state sets were read from, and the names of all those sets. */
  declared?: { sources: string[]; names: string[] };
}

/** Added to the message of a finding that has outgrown its entry. */
const REMARKS = { worse: '; worse than in the baseline', elsewhere: '; the baseline has it on other joints or frames' };

function asInTake(entry: Entry, { take, frame }: NonNullable<ClipReport['cutFrom']>): Entry {
  const ranges = entry.place?.ranges?.map(([first, last]): [number, number] => [first + frame, last + frame]);
  return { ...entry, clip: take, copy: undefined, place: { ...entry.place, ranges } };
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
  update(run: JudgedRun): z.infer<typeof baselineSchema> {
    const files = judgedIn(run);
    const isCovered = this.#coverage(run);
    const kept = this.#entries.filter((entry) => !isCovered(entry));
    const entries = [...kept, ...this.#current(files).map(({ entry }) => entry)];
    this.#entries = entries.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    return { version: 2, findings: this.#entries };
  }

  /** The change to its file that accepts just these findings of one model. An entry that a fault has outgrown is replaced. */
  accepting(file: FileReport, findings: Finding[]): FileEdit {
    const asFound = (finding: Finding): Finding => ({
      ...finding,
      severity: findings.includes(finding) ? (finding.baselined ?? finding.severity) : 'info',
      message: finding.message.replace(REMARKS.worse, '').replace(REMARKS.elsewhere, ''),
    });
    const clips = file.clips.map((clip) => ({ ...clip, findings: clip.findings.map(asFound) }));
    const text = new SettingsText(this.#platform, this.#path);
    text.set(['version'], 2);
    for (const { entry } of this.#current([{ ...file, clips, findings: file.findings.map(asFound) }])) {
      const outgrown = this.#entries.findIndex((own) => keyOf(own) === keyOf(entry) && isSamePlace(own, entry));
      if (outgrown >= 0) text.set(['findings', outgrown], entry);
      else text.append(['findings'], entry);
    }
    return text.edit;
  }

  /** Turns the accepted findings into information, and returns the entries that no longer apply. */
  apply(run: JudgedRun): Report['staleBaseline'] {
    const files = judgedIn(run);
    // A rule may say several things of one place under one code, so a key can have several entries.
    const all = new Map<string, Entry[]>();
    for (const entry of this.#entries) all.set(keyOf(entry), [...(all.get(keyOf(entry)) ?? []), entry]);
    const unmatched = new Set(this.#entries);
    for (const { entry: own, inTake, finding } of this.#current(files)) {
      // A baseline from before the take was cut, as by a project's import settings, knows the fault by the take.
      const entry = inTake && this.#entriesFor(own, finding, all).length === 0 ? inTake : own;
      const accepted = this.#entriesFor(entry, finding, all);
      for (const own of accepted) if (isSameJoint(own, entry)) unmatched.delete(own);
      const inPlace = accepted.filter((own) => isSamePlace(own, entry));
      if (inPlace.some((own) => !isWorse(own, entry, finding.limit)))
        Object.assign(finding, { severity: 'info', baselined: entry.severity });
      else if (inPlace.length > 0) finding.message += REMARKS.worse;
      else if (accepted.length > 0) finding.message += REMARKS.elsewhere;
    }
    run.files.forEach(settle);
    run.sets.forEach(settleSet);
    return [...unmatched].filter(this.#coverage(run)).map(({ file, clip, rule }) => ({
      file: displayPath(this.#platform.cwd(), resolve(dirname(this.#path), file)),
      clip,
      rule,
    }));
  }

  /** An entry of version 1 may lack a code that its rule has since gained, or name the clips of what is now said once of the file. */
  #entriesFor(now: Entry, { clips = [] }: Finding, all: Map<string, Entry[]>): Entry[] {
    const same = all.get(keyOf(now));
    if (same) return same;
    const older = (clip?: string): Entry[] =>
      [...new Set([now.code, undefined])]
        .flatMap((code) => all.get(keyOf({ ...now, clip, code })) ?? [])
        .filter((entry) => !entry.place);
    const [own, inClips] = [older(now.clip), clips.map(older)];
    return own.length > 0 || inClips.some((entries) => entries.length === 0) ? own : inClips.flat();
  }

  #relative(path: string): string {
    return relative(dirname(this.#path), resolve(this.#platform.cwd(), path));
  }

  #exists(file: string): boolean {
    return this.#platform.stat(resolve(dirname(this.#path), file)) !== undefined;
  }

  /** Whether a run speaks for an entry: it judged that file or set, or there is no such thing any more. */
  #coverage(run: JudgedRun): (entry: Entry) => boolean {
    const judged = new Set(
      judgedIn(run).flatMap(({ error, path, set }) => (error ? [] : JSON.stringify([this.#relative(path), set]))),
    );
    const [sources, names] = [new Set(run.declared?.sources.map((path) => this.#relative(path))), run.declared?.names];
    const isGone = (file: string, set?: string): boolean =>
      set !== undefined && sources.has(file) && !names?.includes(set);
    return ({ file, set }) => judged.has(JSON.stringify([file, set])) || !this.#exists(file) || isGone(file, set);
  }

  #current(files: Judged[]): { entry: Entry; inTake?: Entry; finding: Finding }[] {
    return occurrences(files).flatMap(({ file, clip, copy, finding }) => {
      const { severity, ...fault } = record(finding);
      // What could not be read or judged is never accepted, and what a change did is accepted in the config.
      if (severity === 'info' || fault.code?.startsWith('unreadable') || finding.accept) return [];
      const { subject, rule, code, ...measured } = fault;
      const place = { file: this.#relative(file.path), set: file.set, clip: clip?.name, copy };
      const entry = { ...place, subject, rule, code, severity, ...measured };
      return [{ finding, entry, inTake: clip?.cutFrom && asInTake(entry, clip.cutFrom) }];
    });
  }
}

/** Accepts in one file what the baseline at `path` does, if there is one. */
export function applyBaseline(platform: Platform, path: string | undefined, file: FileReport): void {
  if (path !== undefined) new Baseline(platform, path, true).apply({ files: [file], sets: [] });
}
