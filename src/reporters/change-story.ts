import { count, listed } from '../core/base/text.js';
import type { ClipChange } from '../core/compare/comparison.js';
import { changedName, describeChange, fileLines } from '../core/compare/describe.js';
import { judgedIn } from '../core/gate/occurrences.js';
import type { FileReport, Report } from '../core/gate/report.js';
import { type Cause, causesIn } from './causes.js';

// A run against a base, in the order that a reviewer needs it. The comment and the page both tell it.

/** One thing that changed, as plain, unescaped text. */
export interface Edit {
  /** A clip's name; absent for the file as a whole. */
  clip?: string;
  text: string;
  sheet?: string;
}

export interface ChangeStory {
  broke: Cause[];
  /** Warnings about the change itself, such as an export setting, which only a person can judge. */
  doubts: Cause[];
  /** Other warnings that are new or worse. */
  warnings: Cause[];
  changed: { path: string; edits: Edit[] }[];
}

const sizeOf = ({ worst, skin }: ClipChange): number => (skin ?? worst)?.millimetres ?? 0;

function editsOf({ status, changes, clips, findings, warnings, error }: FileReport): Edit[] {
  const unread = warnings.flatMap(({ code, message }) => (code === 'NOT_COMPARED' ? { text: message } : []));
  const names = (all: { name: string }[]): string => listed(all.map(({ name }) => name));
  if (status === 'added' && !error)
    return [{ text: `a new file${clips.length > 0 ? ` with ${count(clips.length, 'clip')}: ${names(clips)}` : ''}` }];
  const allowed = findings.filter(({ accept, severity }) => accept && severity === 'info');
  const notes = allowed.map(({ message, waived }) => ({ text: `${message}${waived ? ' (accepted)' : ''}` }));
  if (!changes) return [...notes, ...unread];
  const added = changes.clips.filter((clip) => clip.status === 'added');
  const edited = changes.clips.filter((clip) => clip.status === 'moved' || clip.status === 'retimed');
  const said = findings.map((finding) => (finding.accept ? { ...finding, severity: 'said' } : finding));
  const edits = [
    ...notes,
    ...fileLines(changes, said),
    ...(added.length > 0 ? [{ text: `${count(added.length, 'clip')} added: ${names(added)}` }] : []),
    ...edited
      .toSorted((a, b) => sizeOf(b) - sizeOf(a))
      .map((clip) => ({ clip: changedName(clip), text: describeChange(clip), sheet: clip.sheet })),
  ];
  return edits.length > 0 || changes.differs || findings.some(({ accept }) => accept)
    ? edits
    : [{ text: 'its own content is the same as before' }];
}

export function changeStory(report: Report): ChangeStory {
  const causes = causesIn(judgedIn(report));
  // A loss is the cause of much else.
  const lossesFirst = (a: Cause, b: Cause): number => Number(!a.finding.accept) - Number(!b.finding.accept);
  const warnings = causes.filter(({ finding }) => finding.severity === 'warning');
  return {
    broke: causes.filter(({ finding }) => finding.severity === 'error').toSorted(lossesFirst),
    doubts: warnings.filter(({ finding }) => finding.accept),
    warnings: warnings.filter(({ finding }) => !finding.accept),
    changed: report.files
      .map((file) => ({ path: file.path, edits: editsOf(file) }))
      .filter(({ edits }) => edits.length > 0),
  };
}
