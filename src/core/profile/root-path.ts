import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { mean, median, shareWhere } from '../base/series.js';
import { displacementOf, length2 } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { footTracksOf } from './contacts.js';

/** The feet go with the hips if they end within this share of the hips' shift from where that would put them. */
const TOGETHER = 0.35;

function shiftOf({ motion, frames }: SampledClip, node: number): Vector3 {
  const path = motion.path(node);
  return new Vector3().fromArray(path, (frames - 1) * 3).sub(new Vector3().fromArray(path));
}

/** How far the body as a whole ends from where it starts. Undefined if it ends in another stance instead. */
export const bodyShiftOf = lazy((clip: SampledClip): Vector3 | undefined => {
  const shift = shiftOf(clip, bodyOf(clip.character).hips);
  const follows = (node: number): boolean => shiftOf(clip, node).distanceTo(shift) < TOGETHER * shift.length();
  const feet = feetOf(clip.character);
  return feet.filter(({ joint }) => follows(joint)).length >= feet.length / 2 ? shift : undefined;
});

/**
 * The velocity over the ground that the legs ask for, in world units a second: that of the hips against the planted
 * feet. It is the same whether the clip travels or not. By the median, since a foot also lands and lifts.
 */
export const strideVelocityOf = lazy((clip: SampledClip): Vector3 | undefined => {
  const path = clip.motion.path(bodyOf(clip.character).hips);
  const [xs, zs]: number[][] = [[], []];
  for (const { contacts, shifts } of footTracksOf(clip)) {
    for (const [from, to] of contacts) {
      for (let frame = from + 1; frame <= to; frame++) {
        xs.push(path[frame * 3] - path[frame * 3 - 3] - shifts[frame * 2]);
        zs.push(path[frame * 3 + 2] - path[frame * 3 - 1] - shifts[frame * 2 + 1]);
      }
    }
  }
  return xs.length > 1 ? new Vector3(median(xs), 0, median(zs)).multiplyScalar(clip.fps) : undefined;
});

/** A foot is still under this share of the body's speed, and bears weight if it is so for this share of the clip. */
const [STILL, BEARING] = [0.3, 0.15];

/** Whether each foot in turn stays where it is as the body travels, however its sole meets the floor. */
export function plantsFeet(clip: SampledClip): boolean {
  const pace = length2(displacementOf(clip)) / (clip.frames - 1);
  return feetOf(clip.character).every(({ nodes }) => {
    const paths = nodes.map((node) => clip.motion.path(node));
    const isStill = (at: number): boolean =>
      paths.some(
        (path) => length2([path[at * 3 + 3] - path[at * 3], path[at * 3 + 5] - path[at * 3 + 2]]) < STILL * pace,
      );
    return shareWhere(clip.frames - 1, isStill) > BEARING;
  });
}

/** Whether the ankles are higher as they swing in a direction than as they come back. A toe may dip, but an ankle lifts. */
export function liftsFeetTowards(clip: SampledClip, [x, z]: readonly number[]): boolean {
  const hips = clip.motion.path(bodyOf(clip.character).hips);
  return feetOf(clip.character).every(({ joint }) => {
    const path = clip.motion.path(joint);
    const ahead = (frame: number): number =>
      (path[frame * 3] - hips[frame * 3]) * x + (path[frame * 3 + 2] - hips[frame * 3 + 2]) * z;
    const [out, back]: number[][] = [[], []];
    for (let frame = 1; frame < clip.frames; frame++)
      (ahead(frame) > ahead(frame - 1) ? out : back).push(path[frame * 3 + 1]);
    return mean(out) > mean(back);
  });
}
