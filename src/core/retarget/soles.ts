import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import { surfaceOf } from '../motion/surface.js';
import { floorOf } from '../profile/floor.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf, type Probe } from '../rig/feet.js';
import { type Humanoid, humanoidOf } from '../rig/humanoid.js';
import { referenceOf } from '../rig/reference-pose.js';
import { SIDES, type Side } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { toTPose } from '../rig/t-pose.js';
import { levelSoles, stepsOnFloor } from './level.js';

/** A point of the sole bears less weight the higher it is: a third as much with each of these metres. */
const SOFTNESS = 0.005;
/** Metres at the reference height by which a sole that is only estimated is followed into the floor. */
const ESTIMATED_DIP = 0.007;

/** From ankle to ball, when the foot is flat. */
export function flatFoot(humanoid: Humanoid, side: Side): Vector3 {
  const [foot, ball] = [humanoid.node(`${side}Foot`), humanoid.at(`${side}Toes`)];
  if (foot === undefined || !ball) return new Vector3();
  const toFlat = humanoid.pose.rotation(foot).invert().premultiply(toTPose(humanoid).rotations[foot]);
  return ball.sub(humanoid.pose.position(foot)).applyQuaternion(toFlat);
}

/** The world direction that is straight up when the foot is flat. */
export function soleUpOf({ character, motion }: SampledClip, side: Side, frame: number): Vector3 {
  const humanoid = humanoidOf(character);
  const foot = humanoid.node(`${side}Foot`) as number;
  const fromFlat = rotationAt(motion.worldAt(frame), foot).multiply(toTPose(humanoid).rotations[foot].clone().invert());
  return new Vector3(0, 1, 0).applyQuaternion(fromFlat);
}

const hasMesh = (character: Character): boolean => bodyOf(character).clusters.length > 0;

/** A posed rig's rest pose does not show how high its ankle stands, so that is taken from its flat foot. */
const probesOf = lazy((character: Character): Probe[][] => {
  const humanoid = humanoidOf(character);
  return feetOf(character).map(({ probes, joint }, foot) => {
    const ball = probes.find(({ node }) => node === humanoid.node(`${SIDES[foot]}Toes`));
    if (!ball || !humanoid.isPosed || hasMesh(character)) return probes;
    const clearance = ball.clearance - flatFoot(humanoid, SIDES[foot]).y;
    return probes.map((probe) => (probe.node === joint ? { ...probe, clearance } : probe));
  });
});

export interface Sole {
  /** Per frame, the world height of its lowest deformed vertex; without a mesh, of its estimated outline. */
  heights: Float32Array;
  /** Per frame, how far the part that bears weight has moved along the floor since the frame before. */
  shifts: Vector3[];
}

export const solesOf = lazy(({ character, motion, frames }: SampledClip): Sole[] => {
  const surface = surfaceOf(character.model);
  const softness = SOFTNESS * scaleOf(character);
  const feet = feetOf(character).map(({ nodes }, foot) => ({
    probes: probesOf(character)[foot],
    clusters: bodyOf(character).clusters.filter(({ node }) => nodes.includes(node)),
    heights: new Float32Array(frames),
    shifts: [] as Vector3[],
    points: [] as Vector3[],
  }));
  for (let frame = 0; frame < frames; frame++) {
    const world = motion.worldAt(frame);
    for (const foot of feet) {
      const points = foot.probes.map(({ node, offset, clearance }) =>
        offset
          .clone()
          .applyMatrix4(matrixAt(world, node))
          .sub(new Vector3(0, clearance, 0)),
      );
      const before = frame === 0 ? points : foot.points;
      const levels = points.map(({ y }, at) => (y + before[at].y) / 2);
      const weights = levels.map((level) => Math.exp((Math.min(...levels) - level) / softness));
      const shift = points.reduce(
        (sum, point, at) => sum.addScaledVector(point.clone().sub(before[at]), weights[at]),
        new Vector3(),
      );
      foot.shifts.push(shift.setY(0).divideScalar(weights.reduce((sum, weight) => sum + weight)));
      foot.heights[frame] = Math.min(...points.map(({ y }) => y));
      foot.points = points;
    }
    if (feet.some(({ clusters }) => clusters.length === 0)) continue;
    surface.poseFrame(motion, frame);
    for (const { heights, clusters } of feet) heights[frame] = surface.least(clusters).value;
  }
  return feet.map(({ heights, shifts }) => ({ heights, shifts }));
});

/**
 * How far above the floor the source means each sole to be. An authored clip is taken at its word, dips and all, unless
 * its soles are only known from its motion: a dip may then be the estimate's.
 */
export const clearancesOf = lazy((clip: SampledClip): Float32Array[] => {
  const soles = solesOf(clip).map(({ heights }) => heights);
  const { character } = clip;
  if (!hasMesh(character) && !(humanoidOf(character).standsFlat && stepsOnFloor(clip, soles)))
    return levelSoles(clip, soles);
  const isEstimated = !hasMesh(character) && referenceOf(character).source === 'motion';
  const deepest = isEstimated ? -ESTIMATED_DIP * scaleOf(character) : -Infinity;
  return soles.map((heights) => heights.map((height) => Math.max(height - floorOf(clip).value, deepest)));
});
