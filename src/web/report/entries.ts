import type { ClipReport, FileReport, Finding, Report, SetReport } from '../../core/gate/report.js';
import { blockId, pathKey } from '../../core/pictures/review-data.js';
import { clipTargets, type Filter, hashOf, type Target } from './address.js';

/** Worst first. A clip is `blocked` when it has no error of its own, and its file has one as a whole. */
export const STATUSES = ['fail', 'blocked', 'warning', 'pass'] as const;

export type Status = (typeof STATUSES)[number];

/** A clip, a file or a state set, as the filters see it. */
export interface Listed {
  /** Short, and the same in every report. */
  key: string;
  status: Status;
  rules: string[];
  /** All that a search looks through. */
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

function searchable(findings: Finding[], ...names: string[]): Pick<Listed, 'rules' | 'text'> {
  const words = findings.flatMap(({ rule, code, joint, mesh, message }) => [rule, code, joint, mesh, message]);
  return { rules: findings.map(({ rule }) => rule), text: folded([...names, ...words].join(' ')) };
}

/** What is said of a file as a whole, as findings: why it could not be read, its own, and the reader's notes. */
export function fileFindings({ error, findings, warnings }: FileReport): Finding[] {
  const unreadable: Finding[] = error
    ? [{ rule: error.code, severity: 'error', message: error.message, hint: error.hint }]
    : [];
  const notes = warnings.map(({ code, message }): Finding => ({ rule: code, severity: 'info', message, hint: '' }));
  return [...unreadable, ...findings, ...notes];
}

export const failsAsWhole = (file: FileReport): boolean => has(fileFindings(file), 'error');

export function fileEntries({ files }: Report): FileEntry[] {
  return files
    .map((file): FileEntry => {
      const status = file.verdict === 'fail' ? 'fail' : has(file.findings, 'warning') ? 'warning' : 'pass';
      return { file, key: pathKey(file.path), status, ...searchable(fileFindings(file), file.path) };
    })
    .sort((a, b) => Number(failsAsWhole(b.file)) - Number(failsAsWhole(a.file)) || byStatus(a, b));
}

export function setEntries({ sets = [] }: Report): SetEntry[] {
  const entries = sets.map((set): SetEntry => {
    const { name, source, verdict, states, findings } = set;
    const id = sets.some((other) => other !== set && other.name === name) ? `${name} (${source})` : name;
    const status = verdict === 'fail' ? 'fail' : has(findings, 'warning') ? 'warning' : 'pass';
    const names = states.flatMap((state) => [state.name, ...state.clips]);
    return { set, id, key: pathKey(`set ${id}`), status, ...searchable(findings, name, source, ...names) };
  });
  return entries.sort(byStatus);
}

/** The errors and warnings about the file that this clip is named in, or that hold for all its clips and block. */
export function sharedFindings(file: FileReport, { name }: ClipReport): Finding[] {
  return fileFindings(file).filter(
    ({ severity, clips }) => severity === 'error' || (severity === 'warning' && clips?.includes(name)),
  );
}

const byStatus = (a: Listed, b: Listed): number => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);

/** Every clip, failures first. */
export function clipEntries({ files }: Report): Entry[] {
  const entries = files.flatMap((file) => {
    const targets = clipTargets(file.clips);
    return file.clips.map((clip, index): Entry => {
      const findings = [...clip.findings, ...sharedFindings(file, clip)];
      const target = { file: file.path, ...targets[index] };
      const status =
        clip.verdict === 'fail'
          ? 'fail'
          : has(findings, 'error')
            ? 'blocked'
            : has(findings, 'warning')
              ? 'warning'
              : 'pass';
      return {
        file,
        clip,
        index,
        target,
        key: pathKey(hashOf(target)),
        status,
        ...searchable(findings, clip.name, file.path),
      };
    });
  });
  return entries.sort(byStatus);
}

export function matcher({ q = '', status, rule }: Filter): (listed: Listed) => boolean {
  const words = folded(q).split(/\s+/);
  return (listed) =>
    (!status || status === (listed.status === 'blocked' ? 'fail' : listed.status)) &&
    (!rule || listed.rules.includes(rule)) &&
    words.every((word) => listed.text.includes(word));
}

export function linkTo({ target }: Entry, finding?: Finding): string {
  return hashOf({ ...target, finding: finding?.rule });
}

export function blockOf(kind: Parameters<typeof blockId>[0], { file, index }: Entry): string {
  return blockId(kind, pathKey(file.path), index);
}
