import { count, listed } from '../base/text.js';

// This type is public, so the file imports none of the engine.

/** Things of one kind that an input holds and the output does not, for one reason. */
export interface Omission {
  /** The input. */
  path: string;
  kind: 'clip' | 'track' | 'morph' | 'event' | 'extras';
  /** Of the clips, the nodes or pointers, the morph targets, the events, or the fields. */
  names: string[];
  /** The input's clips that held them. Empty for the kind "clip". */
  clips: string[];
  reason: string;
  /** Whether it follows from an option or a setting. If not, it is shown as a warning. */
  isAsked: boolean;
}

/** Of what was asked to be left out, a line names no more. */
const MOST_ASKED = 12;

export function describeOmission({ kind, names, clips, reason, isAsked }: Omission): string {
  const what = {
    clip: `${count(names.length, 'clip')},`,
    track: 'the tracks of',
    morph: 'the morph weights of',
    event: `${count(names.length, 'event')},`,
    extras: 'the extras',
  }[kind];
  const where = clips.length > 0 ? ` in ${listed(clips, 3)}` : '';
  return `left out ${what} ${listed(names, isAsked ? MOST_ASKED : Infinity)}${where}: ${reason}`;
}

/** Adds a line for each omission to the remarks on its input. */
export function remarkOn({ notes, warnings }: { notes: string[]; warnings: string[] }, omissions: Omission[]): void {
  for (const omission of omissions) (omission.isAsked ? notes : warnings).push(describeOmission(omission));
}
