import { distanceBetween } from '../base/series.js';
import { length2 } from '../measure/displacement.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { plantsOf } from './slide.js';
import { treadmillOf } from './travel.js';

/** The per-frame series that people plot. Lengths are in the file's units. */
export interface FrameSeries {
  lowest: Float32Array;
  /** Degrees since frame 0. */
  heading: Float32Array;
  /** Degrees turned over the last thirtieth of a second, or frame if that is longer. */
  turn: Float32Array;
  /** The furthest that any joint is from its place on frame 0, the hips' travel removed. */
  fromFirstPose: Float32Array;
  feet: { joint: string; height: Float32Array; speed: Float32Array; down: Float32Array }[];
}

export function frameSeries(clip: SampledClip): FrameSeries {
  const { motion, frames, stride } = clip;
  const { joints, hips } = bodyOf(clip.character);
  const { heading } = orientationOf(clip);
  const root = motion.path(Math.max(hips, 0));
  const fromFirstPose = new Float32Array(frames);
  const relative = new Float32Array(frames * 3);
  for (const joint of joints) {
    const path = motion.path(joint);
    for (let at = 0; at < relative.length; at++) relative[at] = path[at] - (at % 3 === 1 ? 0 : root[at]);
    for (let frame = 0; frame < frames; frame++)
      fromFirstPose[frame] = Math.max(fromFirstPose[frame], distanceBetween(relative, 0, frame));
  }
  const [groundX, groundZ] = treadmillOf(clip);
  return {
    lowest: lowestOf(clip).heights,
    heading,
    turn: heading.map((value, frame) => Math.abs(value - heading[Math.max(frame - stride, 0)])),
    fromFirstPose,
    feet: plantsOf(clip).map(({ track: { foot, heights, shifts }, ranges }) => {
      const down = new Float32Array(frames);
      for (const [from, to] of ranges) down.fill(1, from, to + 1);
      const speed = heights.map((_, frame) => {
        // On the frame that a foot lands, the step into it was still in the air.
        const at = Math.min(frame === 0 || (down[frame] && !down[frame - 1]) ? frame + 1 : frame, frames - 1) * 2;
        return length2([shifts[at] * clip.fps - groundX, shifts[at + 1] * clip.fps - groundZ]);
      });
      return { joint: clip.jointName(foot.joint), height: heights, speed, down };
    }),
  };
}
