import type { FileReport, Finding, Report } from '../../core/gate/report.js';
import { clipTargets, hashOf, isAt, type Place, type Target } from './address.js';
import { type Entry, fileFindings, setEntries } from './entries.js';
import { nameOf, partsOf } from './sets/status.js';

// From a finding to its address, and back.

/** In a clip's address, this starts the name of a finding about its file. */
const OF_FILE = 'file/';

/** The first finding of a rule goes by the rule's id, a later one by its code too, and by a count if that is not enough. */
function named(findings: Finding[], prefix = ''): Map<string, Finding> {
  const names = new Map<string, Finding>();
  for (const finding of findings) {
    const rule = prefix + finding.rule;
    const coded = finding.code ? `${rule}/${finding.code}` : rule;
    let name = names.has(rule) ? coded : rule;
    for (let copy = 2; names.has(name); copy++) name = `${coded}/${copy}`;
    names.set(name, finding);
  }
  return names;
}

/** A file's error and its reader's notes are made into findings anew each time, so they are not compared by identity. */
function nameAmong(findings: Finding[], { rule, code, message }: Finding, prefix?: string): string | undefined {
  return [...named(findings, prefix)].find(
    ([, own]) => own.rule === rule && own.code === code && own.message === message,
  )?.[0];
}

export function linkTo({ target, clip }: { target: Target; clip: { findings: Finding[] } }, finding?: Finding): string {
  return hashOf({ ...target, finding: finding && nameAmong(clip.findings, finding) });
}

/** The address of each clip of a file. */
export function clipLinks({ path, clips }: FileReport): string[] {
  return clipTargets(clips).map((target) => hashOf({ file: path, ...target }));
}

/** A finding about a file is shown in the clip that its frame belongs to; if it has none, in the file's row. */
export function linkToFile(file: FileReport, finding?: Finding): string {
  const clip = finding?.frame === undefined ? undefined : file.clips.find(({ name }) => name === finding.clips?.[0]);
  const name = finding && nameAmong(fileFindings(file), finding, clip && OF_FILE);
  return hashOf({ file: file.path, clip: clip?.name, finding: name });
}

/** The finding of that name in a clip's address or, with no clip, in a file's. */
export function findingNamed(name = '', file: FileReport, clip?: Entry['clip']): Finding | undefined {
  if (!clip) return named(fileFindings(file)).get(name);
  return named(clip.findings).get(name) ?? named(fileFindings(file), OF_FILE).get(name);
}

function missingInFile(place: Target, { files }: Report, entries: Entry[]): string | undefined {
  const { file: path, clip, copy, finding } = place;
  const file = files.find((own) => own.path === path);
  const entry = entries.find(({ target }) => isAt(place, target));
  if (clip !== undefined && !entry) return `clip "${clip}"${copy ? ` number ${copy}` : ''}${path ? ` in ${path}` : ''}`;
  if (!file) return path && `file ${path}`;
  if (finding && !findingNamed(finding, file, entry?.clip)) return `finding "${finding}" in ${clip ?? path}`;
  return undefined;
}

function missingInSet({ set: id, part }: Place, report: Report): string | undefined {
  if (!id) return undefined;
  const set = setEntries(report).find((own) => own.id === id)?.set;
  if (!set) return `state set "${id}"`;
  return part && !partsOf(set).some((own) => nameOf(set, own) === part)
    ? `"${part}" in the state set ${id}`
    : undefined;
}

/** What an address names that the report does not have, as a sentence. */
export function missingAt(place: Place, report: Report, entries: Entry[]): string | undefined {
  const missing =
    place.file || place.clip !== undefined ? missingInFile(place, report, entries) : missingInSet(place, report);
  return missing && `This report has no ${missing}.`;
}
