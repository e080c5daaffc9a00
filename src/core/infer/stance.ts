import { declared, type Inference } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { median, shareWhere } from '../base/series.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip, Support } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { referencePosition } from '../rig/reference-pose.js';
import { isHumanoid } from '../rig/roles.js';
import { sizeOf } from '../rig/size.js';
import { nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';

/** A foot within this share of the character’s size of the lowest point is what it stands on. */
const FOOT_IS_LOWEST = 0.05;
/** The cosine of the trunk’s greatest tilt on its feet: people stoop by 70 degrees. */
const HUMANOID_UPRIGHT = 0.35;
/** The same for other bodies, whose trunks stay within 37 degrees of how they rest. */
const CREATURE_UPRIGHT = 0.8;
/** Hips under this share of their rest height are sitting or lying. */
const LOWEST_HIPS = 0.4;
/** A body within this share of its size of one height does not bob. */
const HELD_HEIGHT = 0.003;
/** And on this share of frames, it stands. */
const HELD_SHARE = 0.6;
/** A clip on its feet in this share of frames is grounded. */
const GROUNDED_SHARE = 0.5;
/** A model that reaches this share of its size under the origin was not built to stand there. */
const BUILT_AROUND_MIDDLE = 0.35;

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

export const supportOf = lazy((clip: SampledClip): Inference<Support> => {
  if (clip.facts.support) return declared(clip.facts.support);
  const { frames } = clip;
  const name = nameOf(clip);
  // Whatever hovers also bobs. Feet that hold one height are standing, whatever the name says.
  const { heights } = lowestOf(clip);
  const level = median(heights);
  const holdsHeight =
    shareWhere(frames, (frame) => Math.abs(heights[frame] - level) < HELD_HEIGHT * sizeOf(clip.character).value) >
    HELD_SHARE;
  const contradicted =
    /^(hover|float)/.test(name.airborne ?? '') && (holdsHeight || /^(walk|run|jog)/.test(name.gait ?? ''));
  if (name.airborne && !contradicted) return { value: 'airborne', evidence: `the name says "${name.airborne}"` };
  const standing = standingOf(clip);
  const share = shareWhere(frames, (frame) => standing[frame] === 1);
  const evidence = `on its feet in ${Math.round(share * 100)}% of frames`;
  if (name.lying) return { value: 'lying', evidence: `the name says "${name.lying}"; ${evidence}` };
  return { value: share < GROUNDED_SHARE ? 'lying' : 'grounded', evidence };
});

/** World height of the floor: 0, unless the model is plainly built around its middle and performs there. */
export const floorOf = lazy((clip: SampledClip): Inference<number> => {
  if (clip.facts.floor !== undefined) return declared(clip.facts.floor);
  const sole = bodyOf(clip.character).bounds.min[1];
  if (sole < -BUILT_AROUND_MIDDLE * sizeOf(clip.character).value) {
    const usual = median(lowestOf(clip).heights);
    if (Math.abs(usual - sole) < Math.abs(usual))
      return { value: sole, evidence: 'the model is built around its middle, so its lowest point at rest' };
  }
  return { value: 0, evidence: 'the origin, where glTF puts the floor' };
});
