import { lazy } from '../base/lazy.js';
import { type FrameRange, median, rangesWhere } from '../base/series.js';
import { type Ground, length2 } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { scaleOf } from '../rig/size.js';
import { type FootTrack, footTracksOf } from './contacts.js';
import { movesAs } from './movement.js';
import { soundRangeOf } from './stray-frames.js';
import { treadmillOf } from './travel.js';

/** A foot that moves this many times as far as the stillest one is not the one that bears weight. */
const BEARING_MARGIN = 1.2;
/** Metres above its own level at which a foot bears no weight. */
const LIFT_OFF = 0.015;

/** The share of a contact in which the foot pushes off, and its toes trail. */
const PUSH_OFF = 0.25;

/** A low foot that moves this much faster than the stillest one is swinging, in metres a second at the reference height. */
const SWING_SPEED = 0.3;

export interface Plant {
  track: FootTrack;
  /** The frames on which the foot is down and not merely skimming the ground in mid-step. */
  ranges: FrameRange[];
}

/** How far a foot moved over the ground into `frame`. The ground is still, or runs at the treadmill's velocity. */
export function shiftAt(clip: SampledClip, { shifts }: FootTrack, frame: number): Ground {
  const [x, z] = treadmillOf(clip);
  return [shifts[frame * 2] - x / clip.fps, shifts[frame * 2 + 1] - z / clip.fps];
}

/** Per frame, the distance moved by the stillest of the feet that are low on it and on the frame before. */
const stillestOf = lazy((clip: SampledClip): Float32Array => {
  const stillest = new Float32Array(clip.frames).fill(Infinity);
  for (const track of footTracksOf(clip)) {
    for (const [from, to] of track.contacts) {
      for (let frame = from + 1; frame <= to; frame++)
        stillest[frame] = Math.min(stillest[frame], Math.fround(length2(shiftAt(clip, track, frame))));
    }
  }
  return stillest;
});

export const plantsOf = lazy((clip: SampledClip): Plant[] => {
  const stillest = stillestOf(clip);
  const swing = (SWING_SPEED * scaleOf(clip.character)) / clip.fps;
  const [first, last] = soundRangeOf(clip);
  return footTracksOf(clip).map((track) => {
    const planted = new Uint8Array(clip.frames);
    for (const [from, to] of track.contacts) {
      if (from === to) planted[from] = 1;
      for (let frame = Math.max(from, first) + 1; frame <= Math.min(to, last); frame++) {
        if (length2(shiftAt(clip, track, frame)) <= stillest[frame] + swing) planted.fill(1, frame - 1, frame + 1);
      }
    }
    return { track, ranges: rangesWhere(clip.frames, (frame) => planted[frame] === 1) };
  });
});

export interface Slide {
  joint: number;
  range: FrameRange;
  /** The frame on which the foot is furthest from where it landed. */
  frame: number;
  /** That distance, in world units. */
  distance: number;
  /** The whole way that the foot moved while it bore weight. */
  path: number;
}

/** How each planted foot moves over the ground. */
export const slidesOf = lazy((clip: SampledClip): Slide[] => {
  const { stride, frames } = clip;
  const stillest = stillestOf(clip);
  const stands = movesAs(clip, 'idle');
  return plantsOf(clip).flatMap(({ track, ranges }) =>
    ranges.map((range) => {
      const [from, to] = range;
      const slide: Slide = { joint: track.foot.joint, range, frame: from, distance: 0, path: 0 };
      const drift: Ground = [0, 0];
      const level = median(track.heights.subarray(from, to + 1));
      // A foot is still braking as it lands, and already leaving as it lifts.
      const leaving = Math.max(stride, Math.min(Math.round(PUSH_OFF * (to - from)), 4 * stride));
      for (let frame = from + 1 + (from > 0 ? stride : 0); frame <= to - (to < frames - 1 ? leaving : 0); frame++) {
        const shift = shiftAt(clip, track, frame);
        // One foot may shuffle while another holds the body; in an idle, none should.
        if (!stands && Math.fround(length2(shift)) > stillest[frame] * BEARING_MARGIN) continue;
        const lift =
          (Math.max(track.heights[frame], track.heights[frame - 1]) - level) / (LIFT_OFF * scaleOf(clip.character));
        const weight = Math.min(Math.max(1.5 - 1.5 * lift, 0), 1);
        drift[0] += shift[0] * weight;
        drift[1] += shift[1] * weight;
        slide.path += length2(shift) * weight;
        if (length2(drift) > slide.distance) Object.assign(slide, { frame, distance: length2(drift) });
      }
      return slide;
    }),
  );
});

/** How far a foot may slide in one contact, in world units. `maxDistance` is in metres at the reference height. */
export function slideLimit(clip: SampledClip, { range }: Slide, maxDistance: number): number {
  // The treadmill's speed is itself an estimate, so a share of the ground that passes is forgiven.
  return maxDistance * scaleOf(clip.character) + (0.15 * length2(treadmillOf(clip)) * (range[1] - range[0])) / clip.fps;
}

/** Mean speed of planted feet over the ground, in units a second. */
export function slideSpeedOf(clip: SampledClip): number {
  const slides = slidesOf(clip);
  const planted = slides.reduce((sum, { range }) => sum + range[1] - range[0], 0) / clip.fps;
  return planted > 0 ? slides.reduce((sum, { path }) => sum + path, 0) / planted : 0;
}
