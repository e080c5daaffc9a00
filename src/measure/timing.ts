import { lazy } from '../base/lazy.js';
import type { Track } from '../motion/model.js';
import { bodyOf } from './body.js';
import { trackMoves } from './keys.js';
import { activityOf } from './signals.js';
import type { Performance } from './subject.js';

export interface Timing {
  /** Seconds of the earliest key of any moving track. */
  firstKey: number;
  /** The last frame that anything moves into. */
  lastMoving: number;
  /** Whether the motion runs at speed into a last frame that repeats the one before. */
  doubledEnd: boolean;
  /** A baked track that is cut off while the others go on. */
  shortTrack?: Track;
}

/** Slower than this is still, in signal units per thirtieth of a second. */
const STILL = 0.005;

export const timingOf = lazy((clip: Performance): Timing => {
  const activity = activityOf(clip);
  const { tracks, duration } = clip.motion.clip;
  const moving = tracks.filter(trackMoves);
  const lastMoving = Math.max(
    activity.findLastIndex((step) => step > STILL),
    0,
  );
  const { drivers } = bodyOf(clip.character);
  return {
    firstKey: moving.reduce((first, { times }) => Math.min(first, times[0]), moving.length > 0 ? Infinity : 0),
    lastMoving,
    doubledEnd:
      lastMoving === clip.frames - 2 &&
      activity[lastMoving] > 1 &&
      activity[lastMoving] > 0.25 * activity[lastMoving - 1],
    shortTrack: moving.find(({ node, times }) => {
      const end = times[times.length - 1];
      const baked = times.length > 0.8 * (end - times[0]) * clip.fps && times.length > 4;
      return drivers.has(node) && baked && (duration - end) * clip.fps > 1.5 && end * clip.fps < lastMoving - 1;
    }),
  };
});
