import { count } from '../../core/base/text.js';
import { errorFinding } from '../../core/gate/occurrences.js';
import type { ClipReport, FileReport, Finding, Report, SetReport } from '../../core/gate/report.js';
import { findingsOf } from '../../core/gate/verdict.js';
import { blockId, pathKey } from '../../core/pictures/review-data.js';
import { clipTargets, type Filter, hashOf, type Target } from './address.js';

/**
 * Worst first. A clip is `blocked` when it has no error of its own, and its file has one as a whole. A fault is `known` if
 * the baseline or the earlier version has it. A state set is `unknown` if none of its states was played.
 */
export const STATUSES = ['fail', 'blocked', 'warning', 'unknown', 'known', 'pass'] as const;

export type Status = (typeof STATUSES)[number];

/** A clip, a file or a state set, as the filters see it. */
export interface Listed {
  /** Short, and the same in every report. */
  key: string;
  status: Status;
  rules: string[];
  /** What a search looks through: its names, and then those with all else that is said of it. */
  names: string;
  text: string;
}

export interface FileEntry extends Listed {
  file: FileReport;
}

export interface Entry extends FileEntry {
  clip: ClipReport;
  index: number;
  target: Target;
}

export interface SetEntry extends Listed {
  set: SetReport;
  /** Its name; with the file that declares it, if another set has that name too. */
  id: string;
}

const folded = (text: string): string => text.normalize().toLowerCase();

const has = (findings: Finding[], wanted: Finding['severity']): boolean =>
  findings.some(({ severity }) => severity === wanted);

/** An error or warning that does not count, since the baseline or the earlier version has it. */
export function knownAs({ baselined, waived }: Finding): { by: string; severity: Finding['severity'] } | undefined {
  if (baselined) return { by: 'baseline', severity: baselined };
  return waived?.id === 'existing' ? { by: 'existing', severity: waived.from } : undefined;
}

export const isNote = (finding: Finding): boolean => finding.severity === 'info' && !knownAs(finding);

function statusOf(findings: Finding[]): Status {
  if (has(findings, 'error')) return 'fail';
  return has(findings, 'warning') ? 'warning' : findings.some(knownAs) ? 'known' : 'pass';
}

function searchable(findings: Finding[], names: string[], more: string[] = []): Omit<Listed, 'key' | 'status'> {
  const words = findings.flatMap((finding) => {
    const { rule, code, joint, mesh, message, status, waived, fixable } = finding;
    return [rule, code, joint, mesh, message, status, waived?.id, knownAs(finding)?.by, fixable ? 'fixable' : ''];
  });
  return {
    rules: findings.map(({ rule }) => rule),
    names: folded(names.join(' ')),
    text: folded([...names, ...more, ...words].join(' ')),
  };
}

/** What is said of a file as a whole, as findings: why it could not be read, its own, and the reader's notes. */
export function fileFindings({ error, findings, warnings }: FileReport): Finding[] {
  const notes = warnings.map(({ code, message }): Finding => ({ rule: code, severity: 'info', message, hint: '' }));
  return [...(error ? [errorFinding(error)] : []), ...findings, ...notes];
}

/** What a file's row says after its path. */
export function fileFacts({ status, error, clips, formerPath, character, changes }: FileReport): string[] {
  const failing = clips.filter(({ verdict }) => verdict === 'fail').length;
  const counted = failing > 0 ? `${failing} of ${count(clips.length, 'clip')} failed` : count(clips.length, 'clip');
  return [
    status === 'deleted' ? 'deleted' : error ? 'could not be read' : counted,
    status === 'added' ? 'new' : [],
    formerPath ? `moved from ${formerPath}` : [],
    character ? `played on ${character}` : [],
    changes?.differs ? 'changed' : [],
  ].flat();
}

export const failsAsWhole = (file: FileReport): boolean => has(fileFindings(file), 'error');

export function fileEntries({ files }: Report): FileEntry[] {
  return files
    .map((file): FileEntry => {
      const status = file.verdict === 'fail' ? 'fail' : statusOf(findingsOf(file));
      return { file, key: pathKey(file.path), status, ...searchable(fileFindings(file), [file.path], fileFacts(file)) };
    })
    .sort((a, b) => Number(failsAsWhole(b.file)) - Number(failsAsWhole(a.file)) || byStatus(a, b));
}

export function setEntries({ sets = [] }: Report): SetEntry[] {
  const entries = sets.map((set): SetEntry => {
    const { name, source, states, findings } = set;
    const id = sets.some((other) => other !== set && other.name === name) ? `${name} (${source})` : name;
    const found = statusOf(findings);
    const status = found !== 'fail' && states.every(({ verdict }) => verdict === 'unknown') ? 'unknown' : found;
    const parts = states.flatMap((state) => [state.name, ...state.clips, state.unknown ? 'not judged unknown' : '']);
    return { set, id, key: pathKey(`set ${id}`), status, ...searchable(findings, [name, source], parts) };
  });
  return entries.sort(byStatus);
}

/** The errors and warnings about the file that this clip is named in, or that hold for all its clips and block. */
export function sharedFindings(file: FileReport, { name }: ClipReport): Finding[] {
  return fileFindings(file).filter((finding) => {
    const { severity } = knownAs(finding) ?? finding;
    return severity === 'error' || (severity === 'warning' && finding.clips?.includes(name));
  });
}

const byStatus = (a: Listed, b: Listed): number => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);

/** Every clip, failures first. */
export function clipEntries({ files }: Report): Entry[] {
  const entries = files.flatMap((file) => {
    const targets = clipTargets(file.clips);
    return file.clips.map((clip, index): Entry => {
      const findings = [...clip.findings, ...sharedFindings(file, clip)];
      const target = { file: file.path, ...targets[index] };
      const status = clip.verdict !== 'fail' && has(findings, 'error') ? 'blocked' : statusOf(findings);
      return {
        file,
        clip,
        index,
        target,
        key: pathKey(hashOf(target)),
        status,
        ...searchable(findings, [clip.name, file.path]),
      };
    });
  });
  return entries.sort(byStatus);
}

/** What a filter leaves: those with the search's words in their names, and those with them elsewhere. */
export function matching<Item extends Listed>(items: Item[], { q = '', status, rule }: Filter): [Item[], Item[]] {
  const words = folded(q).split(/\s+/);
  const holdsWords = (text: string): boolean => words.every((word) => text.includes(word));
  const left = items.filter(
    (item) =>
      (!status || status === (item.status === 'blocked' ? 'fail' : item.status)) &&
      (!rule || item.rules.includes(rule)) &&
      holdsWords(item.text),
  );
  return [left.filter(({ names }) => holdsWords(names)), left.filter(({ names }) => !holdsWords(names))];
}

export function blockOf(kind: Parameters<typeof blockId>[0], { file, index }: Entry): string {
  return blockId(kind, pathKey(file.path), index);
}
