import { lazy } from '../base/lazy.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { referencePosition } from '../rig/reference-pose.js';
import { isHumanoid } from '../rig/roles.js';
import { sizeOf } from '../rig/size.js';
import { footTracksOf } from './contacts.js';

/** A foot within this share of the character’s size of the lowest point is what it stands on. */
const FOOT_IS_LOWEST = 0.05;
/** The cosine of the trunk’s greatest tilt on its feet: people stoop by 70 degrees. */
const HUMANOID_UPRIGHT = 0.35;
/** The same for other bodies, whose trunks stay within 37 degrees of how they rest. */
const CREATURE_UPRIGHT = 0.8;
/** Hips under this share of their rest height are sitting or lying. */
const LOWEST_HIPS = 0.4;

/** Per frame, 1 if the body is on its feet in posture, wherever the floor may be: trunk up, hips high, a foot lowest. */
export const standingOf = lazy((clip: SampledClip): Uint8Array => {
  const { character, motion, frames } = clip;
  const { hips, bounds } = bodyOf(character);
  const { heights } = lowestOf(clip);
  const { uprightness } = orientationOf(clip);
  const feet = footTracksOf(clip);
  const near = FOOT_IS_LOWEST * sizeOf(character).value;
  const carrier = character.roles.joints.get('leftUpperLeg') ?? hips;
  const hipHeight = carrier < 0 ? 0 : referencePosition(character, carrier).y - bounds.min[1];
  const path = carrier < 0 ? undefined : motion.path(carrier);
  return new Uint8Array(frames).map((_, frame) => {
    if (uprightness[frame] < (isHumanoid(character.roles) ? HUMANOID_UPRIGHT : CREATURE_UPRIGHT)) return 0;
    return Number(
      feet.length === 0 ||
        !path ||
        (feet.some((foot) => foot.heights[frame] < heights[frame] + near) &&
          path[frame * 3 + 1] - heights[frame] >= LOWEST_HIPS * hipHeight),
    );
  });
});

/** The height of the hips over the body's lowest point on a frame, as a share of what it is at rest. */
export function tallnessAt(clip: SampledClip, frame: number): number {
  const { hips, bounds } = bodyOf(clip.character);
  const atRest = referencePosition(clip.character, hips).y - bounds.min[1];
  return (clip.motion.path(hips)[frame * 3 + 1] - lowestOf(clip).heights[frame]) / atRest;
}

/** Per frame, the lowest that the body may reach: without a mesh, toes that have no joint count too. */
export const furthestDownOf = lazy((clip: SampledClip): Float32Array => {
  const { heights, basis } = lowestOf(clip);
  return basis === 'vertices'
    ? heights
    : heights.map((height, frame) => Math.min(height, ...footTracksOf(clip).map((foot) => foot.heights[frame])));
});
