import { Quaternion, Vector3 } from '../base/algebra.js';
import { steadyPlace } from '../edit/sway.js';
import { kindOf } from '../infer/kind.js';
import { travelOf } from '../infer/travel.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { type Humanoid, humanoidOf } from '../rig/humanoid.js';

// Lengths are shares of the height of the hips.
/** A joint this near the floor, above the hips in the tree, is made to carry root motion. */
const ON_FLOOR = 0.2;
/** Hips that stay this near their start only sway, lunge or fall. */
const ON_THE_SPOT = 0.75;
/** A root that stays this near its start carries nothing. */
const STILL = 0.01;

export function rootOf(humanoid: Humanoid): number | undefined {
  const { rig } = humanoid.character.model;
  const top = lineage(rig, humanoid.node('hips') ?? -1)
    .slice(1)
    .findLast((node) => rig.joints.includes(node));
  return top !== undefined && Math.abs(humanoid.pose.position(top).y) < ON_FLOOR * humanoid.hipHeight ? top : undefined;
}

/** Where a root stands on each frame, and how it has turned about the vertical, in the source's world. */
export type RootCourse = (frame: number) => { position: Vector3; heading: Quaternion };

const pathOf = ({ motion, frames }: SampledClip, node: number): Vector3[] =>
  Array.from({ length: frames }, (_, frame) => new Vector3().fromArray(motion.path(node), frame * 3));

const leaves = (path: Vector3[], distance: number): boolean => path.some((at) => at.distanceTo(path[0]) > distance);

function ownCourse(clip: SampledClip, root: number): RootCourse {
  const path = pathOf(clip, root);
  const fromStart = rotationAt(clip.motion.worldAt(0), root).invert();
  return (frame) => {
    const { y, w } = rotationAt(clip.motion.worldAt(frame), root).multiply(fromStart);
    return { position: path[frame].clone(), heading: new Quaternion(0, y, 0, w).normalize() };
  };
}

/** On the floor under the hips: at an even pace in a loop, and else along their smoothed path. */
function courseUnder(clip: SampledClip, hips: Vector3[]): RootCourse {
  const last = hips.length - 1;
  const isLoop = kindOf(clip).value === 'loop';
  return (frame) => ({
    position: isLoop ? hips[0].clone().lerp(hips[last], frame / last) : steadyPlace(hips, frame, clip.fps),
    heading: new Quaternion(),
  });
}

/**
 * The source's own root motion. Where it has no root, or a still one and the target is Unreal's, which reads travel
 * from the root alone, the hips' travel. Undefined when the target's root should stay as it is.
 */
export function planRoot(clip: SampledClip, target: Humanoid): RootCourse | undefined {
  const source = humanoidOf(clip.character);
  const root = rootOf(source);
  const own = root === undefined ? undefined : ownCourse(clip, root);
  const needsTravel = target.character.roles.family.startsWith('Unreal');
  if (root !== undefined && (!needsTravel || leaves(pathOf(clip, root), STILL * source.hipHeight))) return own;
  const hips = pathOf(clip, source.node('hips') as number).map((at) => at.setY(0));
  const walksOn = kindOf(clip).value === 'loop' && travelOf(clip).value === 'travelling';
  return walksOn || leaves(hips, ON_THE_SPOT * source.hipHeight) ? courseUnder(clip, hips) : own;
}
