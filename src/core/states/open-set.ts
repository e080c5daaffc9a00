import type { ErrorRecord } from '../base/errors.js';
import { numberOf } from '../edit/numbering.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Model } from '../motion/model.js';
import type { Character } from '../rig/character.js';
import type { Clock } from './clock.js';
import type { ClipUse, State, StateSet } from './state-set.js';

// A state set whose clips have been looked up, and put on one character.

/** A clip as its file holds it. */
export interface StoredClip {
  /** As reports show it. */
  path: string;
  format: string;
  model: Model;
  keys: Clip;
  /** The name without what exporters add, or the file's where the clip's says nothing. */
  label: string;
  id(): string;
}

/** One use of a clip, ready to play. */
export interface Member {
  use: ClipUse;
  stored: StoredClip;
  /** On the set's character, cut to its range, with what the state declares as its facts. */
  clip: SampledClip;
  clock: Clock;
  /** Whether the stored clip's own settings already make it a loop, so that it is judged as one in its file. */
  isDeclaredLoop: boolean;
}

/** Why a use of a clip cannot be played. */
export type Obstacle = { use: ClipUse } & (
  | { kind: 'missing'; among: StoredClip[] }
  | { kind: 'ambiguous'; among: StoredClip[] }
  | { kind: 'range'; stored: StoredClip; frames: number }
  | { kind: 'skeleton'; stored: StoredClip; detail: string }
  | { kind: 'unplayable'; stored?: StoredClip; reason: string }
);

export interface OpenState {
  name: string;
  definition: State;
  members: Member[];
  obstacles: Obstacle[];
}

export interface OpenSet {
  definition: StateSet;
  /** Undefined if none of its clips was found. */
  character?: Character;
  states: Map<string, OpenState>;
  /** The set's files that could not be read. */
  unreadable: { path: string; error: ErrorRecord }[];
}

const REASONS = {
  missing: 'a clip is missing',
  ambiguous: 'a clip is ambiguous',
  range: 'a range is outside its clip',
  skeleton: 'a clip is on another skeleton',
};

/** Why a state's pose is not known, if it is not. */
export function whyUnplayable({ definition, members, obstacles: [obstacle] }: OpenState): string | undefined {
  if (definition.unknown) return definition.unknown;
  if (obstacle) return obstacle.kind === 'unplayable' ? obstacle.reason : REASONS[obstacle.kind];
  return members.length === 0 ? 'the state plays no clip' : undefined;
}

/** A frame of a member, as its stored clip counts it. */
export function storedFrame({ use }: Member, frame: number): number {
  return frame + (use.range?.[0] ?? 0);
}

/** A frame of a member's stored clip in words: by the authoring tool's number, and by a set's own where that differs. */
export function frameWords({ clip, stored }: Member, frame: number): string {
  const number = numberOf(clip, frame, stored.keys);
  return `frame ${number}${number === frame ? '' : ` (${frame} from its start)`}`;
}
