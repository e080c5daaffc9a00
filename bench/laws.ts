import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkBytes } from '../src/core/commands/check/check-bytes.js';
import type { FileReport, Finding } from '../src/core/gate/report.js';
import { findingsOf } from '../src/core/gate/verdict.js';
import { SEVERITY_RANK } from '../src/core/rules/api/finding.js';
import { percent, printTable } from './corpus.js';
import { type Kind, kindsIn, trialsOf } from './laws/kind.js';
import { castOf, staged } from './laws/stage.js';
import { type Body, type Sort, SUBJECTS } from './laws/subjects.js';

// Puts the faults of public bug reports into sound characters, and counts what the gate reports with no config.
// docs/accuracy.md has the method. --set is open (with the older kinds) or blind, --only takes a pattern of
// "KIND/SUBJECT-SORT", --verbose says which rules spoke, and --write saves every GLB in a folder.

const { values: flags } = parseArgs({
  options: {
    set: { type: 'string', default: 'open' },
    only: { type: 'string', default: '' },
    verbose: { type: 'boolean' },
    write: { type: 'string' },
  },
});

interface Trial {
  kind: Kind;
  body: Body;
  name: string;
  /** Warnings and errors that the untouched subject does not have. */
  found: Finding[];
}

async function judge(folder: string, name: string, bytes: Uint8Array): Promise<FileReport> {
  if (flags.write) {
    mkdirSync(join(flags.write, folder, name), { recursive: true });
    writeFileSync(join(flags.write, folder, name, 'character.glb'), bytes);
  }
  const [file] = (await checkBytes([{ name: 'character.glb', bytes }])).files;
  if (file.error) throw new Error(`${folder}/${name} cannot be read: ${file.error.message}`);
  return file;
}

const isAlarm = ({ severity }: Finding): boolean => severity !== 'info';

function printFindings(title: string, findings: Finding[]): void {
  const lines = findings.map(({ severity, rule, message }) => `\n    ${severity} ${rule}: ${message}`);
  console.log(`${title}:${lines.join('') || ' nothing'}`);
}

/** A finding is new if its rule now speaks more often at that severity or worse. The clip under trial is the first. */
function newFindings(kind: Kind, before: FileReport, after: FileReport): Finding[] {
  const scope = (file: FileReport) => findingsOf(kind.wholeFile ? file : { ...file, clips: file.clips.slice(0, 1) });
  const count = (file: FileReport, { rule, severity }: Finding): number =>
    scope(file).filter((own) => own.rule === rule && SEVERITY_RANK[own.severity] >= SEVERITY_RANK[severity]).length;
  return scope(after).filter((own) => isAlarm(own) && count(after, own) > count(before, own));
}

async function runTrials(kinds: Kind[]): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const subject of SUBJECTS) {
    const wanted = kinds
      .flatMap((kind) => trialsOf(kind).map((trial) => ({ ...trial, kind })))
      .filter((trial) => trial.subject === subject && new RegExp(flags.only).test(`${trial.kind.id}/${trial.name}`));
    if (wanted.length === 0) continue;
    const cast = await castOf(subject);
    const untouched = new Map<Sort, FileReport>();
    for (const { kind, sort, name } of wanted) {
      const before = untouched.get(sort) ?? (await judge('untouched', name, await staged(cast, sort)));
      if (flags.verbose && !untouched.has(sort)) printFindings(`untouched/${name}`, findingsOf(before).filter(isAlarm));
      untouched.set(sort, before);
      const after = await judge(kind.id, name, await staged(cast, sort, kind.seed));
      trials.push({ kind, body: subject.body, name, found: newFindings(kind, before, after) });
    }
  }
  return trials;
}

const isReported = ({ found }: Trial): boolean => found.length > 0;
const isAsDue = ({ found, kind }: Trial): boolean =>
  found.some(({ severity }) => SEVERITY_RANK[severity] >= SEVERITY_RANK[kind.due]);
const isMostlyReported = (trials: Trial[]): boolean => trials.filter(isReported).length > trials.length / 2;
const share = <T>(all: T[], test: (one: T) => boolean): string =>
  `${all.filter(test).length} of ${all.length} (${percent(all.filter(test).length, all.length)})`;

function groupBy<Key>(trials: Trial[], keyOf: (trial: Trial) => Key): [Key, Trial[]][] {
  return [...new Set(trials.map(keyOf))].map((key) => [key, trials.filter((trial) => keyOf(trial) === key)]);
}

function totals([title, trials]: [string, Trial[]]): string[] {
  const kinds = groupBy(trials, ({ kind }) => kind).map(([, own]) => own);
  return [title, share(kinds, isMostlyReported), share(trials, isReported), share(trials, isAsDue)];
}

function print(group: string, trials: Trial[]): void {
  console.log(`## The ${group} kinds\n`);
  printTable(
    ['Kind', 'Law', 'Due', 'Reported', 'Trials reported', 'As gravely as due', 'Missed on'],
    groupBy(trials, ({ kind }) => kind).map(([{ id, law, due }, own]) => {
      const missed = own.filter((trial) => !isReported(trial)).map(({ name }) => name);
      const verdict = isMostlyReported(own) ? 'yes' : 'no';
      return [id, law, due, verdict, share(own, isReported), own.filter(isAsDue).length, missed.join(', ')];
    }),
  );
  const groups = [...groupBy(trials, ({ kind }) => kind.law), ...groupBy(trials, ({ body }) => body)];
  printTable(
    ['Law or body', 'Kinds reported', 'Trials reported', 'As gravely as due'],
    [...groups.map(totals), totals(['all', trials])],
  );
  if (flags.verbose) for (const { kind, name, found } of trials) printFindings(`${kind.id}/${name}`, found);
}

const groups = flags.set === 'open' ? ['open', 'older'] : [flags.set];
const kinds = await Promise.all(groups.map(kindsIn));
const trials = await runTrials(kinds.flat());
if (trials.length === 0) throw new Error(`No trial in bench/laws/${flags.set} matches "${flags.only}".`);
for (const [at, group] of groups.entries()) {
  const own = kinds[at].flatMap((kind) => trials.filter((trial) => trial.kind === kind));
  if (own.length > 0) print(group, own);
}
