import { lazy } from '../base/lazy.js';
import type { Clip } from '../formats/clip.js';
import type { Model } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import type { RigPose } from './bind-pose.js';

/** One frame of one clip. */
export interface PoseSample extends RigPose {
  /** The world matrices a moment later. */
  next: Float64Array;
}

/** Seconds between a sample and its `next`. */
export const MOMENT = 1 / 30;
/** Enough for a mean to settle within a degree, and few enough to cost nothing beside judging. */
const MOST_SAMPLES = 240;
/** Seconds. A first frame is often a calibration pose, so sampling starts after it. */
const LEAD_IN = 0.04;

/** Poses spread evenly in time over a file's clips, and so the same at any frame rate. */
export const poseSamplesOf = lazy((model: Model): PoseSample[] => {
  const isSound = ({ tracks }: Clip): boolean =>
    tracks.every(({ times, values }) => times.every(Number.isFinite) && values.every(Number.isFinite));
  const clips = model.clips.filter(isSound).slice(0, MOST_SAMPLES / 4);
  return clips.flatMap((clip) => {
    const count = Math.min(Math.floor(MOST_SAMPLES / clips.length), Math.ceil(clip.duration / MOMENT) + 1);
    const start = Math.min(LEAD_IN, clip.duration);
    const span = Math.max(clip.duration - start - MOMENT, 0);
    const [now, later] = [0, MOMENT].map((delay) => {
      const times = Float32Array.from({ length: count }, (_, at) => start + (span * at) / (count - 1 || 1) + delay);
      return new Motion(model, clip, { fps: 1 / MOMENT, times, firstKeyed: 0, offGridKeys: [] });
    });
    return Array.from({ length: count }, (_, at) => ({
      local: now.poseAt(at).slice(),
      world: now.worldAt(at).slice(),
      next: later.worldAt(at).slice(),
    }));
  });
});
