import { lazy } from '../../base/lazy.js';
import { type FrameRange, highest, quantile, rangesWhere } from '../../base/series.js';
import { isPointer, type Track } from '../../formats/clip.js';
import { trackMoves } from '../../measure/keys.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { busiestStepsOf } from '../../measure/signals.js';
import { keyValue } from '../../motion/model.js';
import { movesAs } from '../../profile/movement.js';
import { bodyOf } from '../../rig/body.js';

/** Slower than this is still, in signal units per thirtieth of a second. */
const STILL = 0.005;
/** Motion faster than this, in the same units, does not stop of itself within a frame. */
const AT_SPEED = 1;
/** A last step under this share of the one before is slowing to a stop. */
const EASING_OUT = 0.25;
/** And one over this share has hardly slowed at all. */
const FULL_SPEED = 0.6;
/** A track with keys on this share of its frames is baked. */
const BAKED_SHARE = 0.8;
/** Frames. A track that ends less early is rounded, not cut. */
const ENDS_EARLY = 1.5;

export interface Timing {
  /** Seconds of the earliest key of any moving track. */
  firstKey: number;
  /** The last frame that anything moves into. */
  lastMoving: number;
  /** How many times the last frame is stored again, if the motion runs into it at speed. */
  stalledEnd: number;
  /** The same for the first frame, if the motion leaves it at speed. */
  stalledStart: number;
  /** The runs of frames within the clip on which everything stops dead, at speed, and then goes on at speed. */
  stalls: FrameRange[];
  /** The times that several keys of a moving curve share. */
  crowded: number[];
  /** A baked track that is cut off while the others go on. */
  shortTrack?: Track;
}

/** Two keys at one time make a step from a held value. Between moving ones, they are times that were rounded. */
function crowdedTimes(track: Track): number[] {
  const { times } = track;
  const movesInto = (key: number): boolean =>
    keyValue(track, key).some((value, k) => value !== keyValue(track, key - 1)[k]);
  const crowded: number[] = [];
  for (let key = 2; key < times.length; key++)
    if (times[key] === times[key - 1] && movesInto(key) && movesInto(key - 1)) crowded.push(times[key]);
  return crowded;
}

export const timingOf = lazy((clip: SampledClip): Timing => {
  const activity = busiestStepsOf(clip);
  const { tracks, otherTracks, duration } = clip.motion.clip;
  const moving = tracks.filter(trackMoves);
  const starts = [...moving, ...otherTracks.filter(isPointer).filter(trackMoves)].map(({ times }) => times[0]);
  const lastMoving = Math.max(
    activity.findLastIndex((step) => step > STILL),
    0,
  );
  const { drivers } = bodyOf(clip.character);
  const { firstKeyed } = clip.motion.timeline;
  const firstMoving = activity.findIndex((step, frame) => frame > firstKeyed && step > STILL);
  // An action may hold its first or last pose. One frame is too short to be that, and a gait holds none.
  const stall = (frames: number): number =>
    frames === 1 || (frames > 1 && movesAs(clip, 'stride', 'stroke')) ? frames : 0;
  const isAtSpeed = (frame: number, inward: number, share = EASING_OUT): boolean =>
    activity[frame] > AT_SPEED && activity[frame] > share * activity[frame + inward];
  return {
    firstKey: starts.length > 0 ? quantile(starts, 0) : 0,
    lastMoving,
    stalledEnd: isAtSpeed(lastMoving, -1) ? stall(clip.frames - 1 - lastMoving) : 0,
    // Animation on twos holds every other frame.
    stalledStart:
      isAtSpeed(firstMoving, 1) && activity[firstMoving + 1] > STILL ? stall(firstMoving - firstKeyed - 1) : 0,
    stalls: rangesWhere(
      clip.frames,
      (frame) => frame > firstMoving && frame < lastMoving && activity[frame] <= STILL,
    ).filter(
      ([from, to]) =>
        // Stop motion moves for one stride at a time.
        [from - 1 - clip.stride, to + 1 + clip.stride].every((frame) => activity[frame] > STILL) &&
        isAtSpeed(from - 1, -1, FULL_SPEED) &&
        isAtSpeed(to + 1, 1, FULL_SPEED),
    ),
    crowded: highest(moving.map(crowdedTimes), ({ length }) => length) ?? [],
    shortTrack: moving.find(({ node, times }) => {
      const end = times[times.length - 1];
      const baked = times.length > BAKED_SHARE * (end - times[0]) * clip.fps && times.length > 4;
      return drivers.has(node) && baked && (duration - end) * clip.fps > ENDS_EARLY && end * clip.fps < lastMoving - 1;
    }),
  };
});
