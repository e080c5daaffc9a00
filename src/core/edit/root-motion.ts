import { DEGREES, Matrix4, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { matrixAt, positionAt, restWorld } from '../motion/kinematics.js';
import { kindOf } from '../profile/kind.js';
import { travelOf, treadmillOf } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { carry, carryAlone } from './carry.js';
import { AXES, type Axis, courseAt, evenCourse, UP } from './course.js';
import { type Extraction, extractRootMotion, rigidMove, strayOf } from './extractor.js';
import { moversOf } from './movers.js';
import { floorNodesOf, rootJointOf } from './root-joint.js';
import type { Sample } from './sample.js';

// What is done with the root motion that the extractor finds: remove it, or hand it from one node to another.

/** Metres a second under which feet only shuffle. */
const SLOWEST_GAIT = 0.05;
/** Radians. Feet that step this near to a world axis or diagonal are meant to follow it. */
const ON_LINE = 2 / DEGREES;

/** What "in place" means, unless other axes are asked for. */
export const IN_PLACE = { axes: ['x', 'z'], reference: 'rest' } as const;

/** A clip with no body, or one that is added to a pose, has no place on the floor. */
export const hasPlace = (clip: SampledClip): boolean =>
  bodyOf(clip.character).hips >= 0 && kindOf(clip).value !== 'additive';

/** The highest floor node that has root motion of its own on these axes. */
export function carrierOf(clip: SampledClip, axes: readonly Axis[] = AXES): number | undefined {
  return floorNodesOf(clip.character).find((root) => extractRootMotion(clip, { root, axes, reference: 'start' }));
}

/** Stills each floor node, then takes from the hips whatever they have besides. Returns the clip's own keys if there is none. */
export function removeRootMotion(source: SampledClip, settings: Omit<Extraction, 'root'>, sample: Sample): Clip {
  const { hips } = bodyOf(source.character);
  if (!hasPlace(source)) return source.motion.clip;
  return [...floorNodesOf(source.character), hips].reduce((clip, root) => {
    const found = extractRootMotion(clip, { ...settings, root });
    return found ? sample(carry(clip, moversOf(clip, root, found.undo, settings.isDrift), found.undo)) : clip;
  }, source).motion.clip;
}

/** The axes on which the hips have root motion that the root joint does not carry. */
export function axesOnHips(clip: SampledClip, axes: readonly Axis[]): Axis[] {
  const axesOf = (root: number): Axis[] => extractRootMotion(clip, { root, axes, reference: 'start' })?.axes ?? [];
  const root = rootJointOf(clip.character);
  const carried = root === undefined ? [] : axesOf(root);
  return axesOf(bodyOf(clip.character).hips).filter((axis) => !carried.includes(axis));
}

/** Hands the hips' root motion to the root joint, on the axes where that has none of its own. Nothing else moves. */
export function moveToRoot(clip: SampledClip, wanted: readonly Axis[]): Clip {
  const root = rootJointOf(clip.character);
  const axes = axesOnHips(clip, wanted);
  const found = extractRootMotion(clip, { root: bodyOf(clip.character).hips, axes, reference: 'rest' });
  if (root === undefined || !found) return clip.motion.clip;
  const there = strayOf(clip, { root, axes, reference: 'rest' });
  return carryAlone(clip, root, (frame, world) => {
    const { offset, yaw } = found.at(frame);
    const place = positionAt(world, root);
    return rigidMove(place, offset.add(place).sub(there), yaw);
  });
}

/** Puts each floor node that moves back at rest, and leaves its motion to the nodes under it. Nothing else moves. */
export function moveToHips(source: SampledClip, sample: Sample): SampledClip {
  const rest = restWorld(source.character.model.rig);
  const hasLeft = (root: number): boolean =>
    extractRootMotion(source, { root, axes: AXES, reference: 'start' }) !== undefined ||
    (source.motion.channel(root, 'translation')?.moves === true &&
      !matrixAt(source.motion.worldAt(0), root).equals(matrixAt(rest, root)));
  return floorNodesOf(source.character)
    .filter(hasLeft)
    .reduce(
      (clip, root) =>
        sample(carryAlone(clip, root, (_, world) => matrixAt(rest, root).multiply(matrixAt(world, root).invert()))),
      source,
    );
}

/** The velocity over the floor at which an in-place gait's planted feet would stand still; undefined if it is no such gait. */
export function impliedVelocity(clip: SampledClip): Vector3 | undefined {
  const [x, z] = treadmillOf(clip);
  const speed = Math.hypot(x, z);
  if (travelOf(clip).value === 'travelling' || speed < SLOWEST_GAIT * scaleOf(clip.character)) return undefined;
  const bearing = Math.atan2(-x, -z);
  const line = (Math.round(bearing / (Math.PI / 4)) * Math.PI) / 4;
  return new Vector3(0, 0, speed).applyAxisAngle(UP, Math.abs(bearing - line) < ON_LINE ? line : bearing);
}

/** Moves the performance at an even `velocity`: on the root joint if the rig has a still one, and else on the hips. */
export function addRootMotion(clip: SampledClip, velocity: Vector3): Clip {
  const { character, motion } = clip;
  const root = rootJointOf(character);
  const isStill =
    root !== undefined && motion.path(root).every((value, at, path) => at % 3 === 1 || value === path[at % 3]);
  const seconds = motion.clip.duration - motion.timeline.times[motion.timeline.firstKeyed];
  const course = evenCourse(clip, velocity.clone().multiplyScalar(seconds));
  const movers = moversOf(clip, isStill ? root : bodyOf(character).hips);
  return carry(clip, movers, (frame) => new Matrix4().setPosition(courseAt(course, frame).offset));
}
