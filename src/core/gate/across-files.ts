import { highest } from '../base/series.js';
import { count, degrees, listed, rounded } from '../base/text.js';
import type { ClipChange } from '../compare/comparison.js';
import type { FileReport, Notice } from './report.js';

// Where each clip has a file of its own, an export setting shows only across files. It is told from their reports, so
// that merged shards say what one run does.

export const EXPORT_SETTING = 'EXPORT_SETTING';

/** Two amounts are one setting's if they differ by less than this share. */
const ALIKE = 0.02;
/** A rate is coarser at this share of what it was. */
const COARSER = 0.7;
/** The least that shows: frames, since many exporters leave out the one that closes a loop; millimetres; degrees. */
const LEAST = { frames: 1.5, millimetres: 10, degrees: 5 };

type Edit = ClipChange & Required<Pick<ClipChange, 'before' | 'after'>> & { path: string };

interface Cause {
  /** Undefined if the edit is not of this kind. */
  amountOf(edit: Edit): number | undefined;
  says(amount: number, edit: Edit): string;
  hint: string;
}

const framesGained = ({ before, after }: Edit): number => (after.duration - before.duration) * before.fps;

/** A file is named for one only. */
const CAUSES: Cause[] = [
  {
    amountOf: (edit) =>
      Math.abs(framesGained(edit)) > LEAST.frames ? edit.after.duration / edit.before.duration : undefined,
    says: (factor) => `last ${rounded(factor)} times as long as they did`,
    hint: 'set the scene’s frame rate and range back to those of the last export',
  },
  {
    amountOf: (edit) => (framesGained(edit) < -LEAST.frames ? edit.after.duration : undefined),
    says: (seconds) => `are all cut to ${rounded(seconds)} s`,
    hint: 'export each action over its own range, not the scene’s',
  },
  {
    amountOf: ({ before, after, worst }) =>
      after.fps <= COARSER * before.fps && (worst?.millimetres ?? 0) > LEAST.millimetres ? after.fps : undefined,
    says: (fps) => `are keyed more coarsely, at ${rounded(fps)} fps`,
    hint: 'export with the sampling rate of the last export',
  },
  {
    amountOf: ({ turn }) => (turn && turn.degrees > LEAST.degrees ? turn.degrees : undefined),
    says: (angle, { turn }) => `all have ${turn?.joint} turned by ${degrees(angle)}`,
    hint: 'clear the pose, layer or constraint that was left on it',
  },
];

function editOf({ path, changes, findings }: FileReport): Edit | [] {
  const edited = changes?.clips.filter(({ status }) => status === 'moved' || status === 'retimed') ?? [];
  const { before, after } = edited.at(0) ?? {};
  // The rule has told of a file of several clips, and of another rig.
  const isTold = findings.some(({ accept, unit }) => accept && unit !== 'names');
  return edited.length === 1 && before && after && !isTold ? { ...edited[0], before, after, path } : [];
}

/** Warns of one change that the clips of several files have in common. */
export function exportSettingNotices(files: FileReport[]): Notice[] {
  const untold = new Set(files.flatMap(editOf));
  const largestGroup = (cause: Cause) => {
    const found = [...untold].flatMap((edit) => {
      const amount = cause.amountOf(edit);
      // The same words for the same amount mean the same joint.
      return amount === undefined ? [] : { edit, amount, subject: cause.says(1, edit) };
    });
    const groups = found.map(({ amount, subject }) =>
      found.filter((other) => other.subject === subject && Math.abs(other.amount - amount) <= ALIKE * amount),
    );
    return highest(groups, ({ length }) => length) ?? [];
  };
  // Clips of one length that are cut alike are also retimed alike, so the cause that explains most goes first.
  return CAUSES.toSorted((a, b) => largestGroup(b).length - largestGroup(a).length).flatMap((cause) => {
    const group = largestGroup(cause);
    if (group.length < 2) return [];
    for (const { edit } of group) untold.delete(edit);
    const paths = listed(group.map(({ edit }) => edit.path));
    const facts = `The clips of ${count(group.length, 'file')} ${cause.says(group[0].amount, group[0].edit)}`;
    return { code: EXPORT_SETTING, message: `${facts}: ${paths}. If that is not meant, ${cause.hint}.` };
  });
}
