import { AXES, type Axis } from '../edit/course.js';
import { extractRootMotion, type RootMotion } from '../edit/extractor.js';
import { rootJointOf } from '../edit/root-joint.js';
import { carrierOf, IN_PLACE } from '../edit/root-motion.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';

/**
 * What the target's root joint is given, in the source's world: the source's own root motion. Where it has no root, or
 * a still one and the target is Unreal's, which reads travel from the root alone, the hips' travel.
 */
export function rootMotionFor(clip: SampledClip, target: Character): RootMotion | undefined {
  const from = (root: number | undefined, axes: readonly Axis[]): RootMotion | undefined =>
    root === undefined ? undefined : extractRootMotion(clip, { root, axes, reference: 'origin' });
  const own = from(carrierOf(clip), AXES);
  const needsTravel = rootJointOf(clip.character) === undefined || target.roles.family.startsWith('Unreal');
  return needsTravel && !own?.axes.includes('x') ? (from(bodyOf(clip.character).hips, IN_PLACE.axes) ?? own) : own;
}
