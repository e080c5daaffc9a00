import type { Point } from '../states/blend-space.js';
import type { Clock } from '../states/clock.js';
import type { Framing, SkeletonView } from './plan.js';
import { blockId, pathKey } from './review-data.js';

// What the HTML report needs to play a state set.

export interface PlayedClip extends Clock {
  /** Its place among the model's clips. */
  clip: number;
  name: string;
  at: Point;
}

/** Seconds: into each state as the fade starts, and its length. */
export interface PlayedFade {
  from: PlayedClip;
  to: PlayedClip;
  exit: number;
  entry: number;
  seconds: number;
}

export interface SetReview {
  skeleton: SkeletonView;
  framing: Framing;
  /** One for each of the report's states and transitions; null for one that cannot be played. */
  states: ({ members: PlayedClip[]; isSynced: boolean } | null)[];
  /** Each at its worst moment. */
  transitions: (PlayedFade | null)[];
  /** The id of the block that holds the model. */
  model?: string;
}

export function setBlockId({ source, name }: { source: string; name: string }): string {
  return blockId('review', `set${pathKey(`${source}\n${name}`)}`, 0);
}
