import { Matrix3, Vector3 } from '../base/algebra.js';
import { putVector } from '../base/flat.js';
import { lazy } from '../base/lazy.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Cluster } from '../motion/clusters.js';
import { matrixAt } from '../motion/kinematics.js';
import { MATRIX } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { floorOf } from '../profile/floor.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf, type Probe } from '../rig/feet.js';
import { type Humanoid, humanoidOf } from '../rig/humanoid.js';
import { referenceOf } from '../rig/reference-pose.js';
import { LEG, SIDES, type Side } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { toTPose } from '../rig/t-pose.js';
import { LEG_SIZE } from './leg-solver.js';
import { levelSoles, stepsOnFloor } from './level.js';
import { worldsOf } from './worlds.js';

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

/** A foot and its leg, on every frame. Vectors are xyz in world space. */
export interface Sole {
  /** The world height of its lowest deformed vertex; without a mesh, of its estimated outline. */
  heights: Float32Array;
  /** How far that is above its lowest probe. */
  margins: Float32Array;
  /** How far the part that bears weight has moved along the floor since the frame before. */
  shifts: Float32Array;
  /** The upward part of the direction that is straight up when the foot is flat. */
  uprights: Float32Array;
  /** Hip to knee, knee to ankle, and ankle to the ball of the foot if the rig has one. */
  bones: Float32Array;
}

/** For each side: thigh, shin, foot, and toes if it has them. */
export const legJointsOf = lazy(({ roles }: Character): number[][] =>
  SIDES.map((side) => LEG.flatMap((part) => roles.joints.get(`${side}${part}`) ?? [])),
);

const soleClustersOf = lazy((character: Character): Cluster[][] =>
  feetOf(character).map(({ nodes }) => bodyOf(character).clusters.filter(({ node }) => nodes.includes(node))),
);

/** The nodes that `measureSoles` reads. */
export const soleNodesOf = lazy((character: Character): number[] => {
  const { bones } = surfaceOf(character.model);
  const skinning = soleClustersOf(character).flatMap((own) =>
    own.flatMap(({ boneSet }) => boneSet.map((at) => bones[at].node)),
  );
  const probed = probesOf(character).flatMap((own) => own.map(({ node }) => node));
  return [...new Set([...legJointsOf(character).flat(), ...probed, ...skinning])];
});

/** Puts a frame's probes in `points`, and their weighted step from where those were in `shift`. Returns the lowest. */
function followProbes(
  probes: Probe[],
  world: Float64Array,
  points: Float64Array,
  softness: number,
  shift: Vector3,
): number {
  // Each has its place, then its step along the floor and its mean height over that step.
  let [lowest, lowestLevel] = [Infinity, Infinity];
  for (let probe = 0, at = 0; probe < probes.length; probe++, at += 6) {
    const { node, offset, clearance } = probes[probe];
    for (let k = 0, row = node * MATRIX; k < 3; k++, row += 4) {
      const value = world[row] * offset.x + world[row + 1] * offset.y + world[row + 2] * offset.z + world[row + 3];
      points[at + 3 + k] = k === 1 ? (value - clearance + points[at + 1]) / 2 : value - points[at + k];
      points[at + k] = k === 1 ? value - clearance : value;
    }
    lowest = Math.min(lowest, points[at + 1]);
    lowestLevel = Math.min(lowestLevel, points[at + 4]);
  }
  let total = 0;
  shift.set(0, 0, 0);
  for (let at = 0; at < points.length; at += 6) {
    const weight = Math.exp((lowestLevel - points[at + 4]) / softness);
    shift.x += weight * points[at + 3];
    shift.z += weight * points[at + 5];
    total += weight;
  }
  shift.divideScalar(total);
  return lowest;
}

/** A humanoid's soles in these poses. Where `knownMargin` gives one, the sole is not skinned. */
export function measureSoles(
  { character, motion, frames }: SampledClip,
  worldAt: (frame: number) => Float64Array,
  knownMargin?: (foot: number, frame: number) => number | undefined,
): Sole[] {
  const surface = surfaceOf(character.model);
  const softness = SOFTNESS * scaleOf(character);
  const hasSoles = soleClustersOf(character).every((clusters) => clusters.length > 0);
  const feet = legJointsOf(character).map((joints, foot) => {
    const [heights, margins, shifts, uprights, bones] = [1, 1, 3, 1, LEG_SIZE].map(
      (size) => new Float32Array(frames * size),
    );
    // In the foot's own space, with its scale taken out.
    const { pose } = humanoidOf(character);
    const fromFlat = pose
      .rotation(joints[2])
      .multiply(toTPose(humanoidOf(character)).rotations[joints[2]].clone().invert());
    const toFoot = new Matrix3().setFromMatrix4(matrixAt(pose.world, joints[2])).invert();
    return {
      joints,
      probes: probesOf(character)[foot],
      points: new Float64Array(probesOf(character)[foot].length * 6),
      up: new Vector3(0, 1, 0).applyQuaternion(fromFlat).applyMatrix3(toFoot),
      clusters: soleClustersOf(character)[foot],
      likely: undefined as Cluster | undefined,
      sole: { heights, margins, shifts, uprights, bones },
    };
  });
  const shift = new Vector3();
  let frame = 0;
  const weightsOf = (node: number): Float32Array | undefined => motion.weightsAt(node, frame);
  for (; frame < frames; frame++) {
    const world = worldAt(frame);
    let isPosed = false;
    for (let at = 0; at < feet.length; at++) {
      const foot = feet[at];
      const { joints, probes, points, up, sole } = foot;
      // The first frame has no step into it.
      if (frame === 0) followProbes(probes, world, points, softness, shift);
      const lowest = followProbes(probes, world, points, softness, shift);
      putVector(sole.shifts, frame * 3, shift);
      const row = joints[2] * MATRIX + 4;
      sole.uprights[frame] = world[row] * up.x + world[row + 1] * up.y + world[row + 2] * up.z;
      for (let bone = 0; bone + 1 < joints.length; bone++)
        for (let k = 0; k < 3; k++)
          sole.bones[frame * LEG_SIZE + bone * 3 + k] =
            world[joints[bone + 1] * MATRIX + 4 * k + 3] - world[joints[bone] * MATRIX + 4 * k + 3];
      let margin = hasSoles ? knownMargin?.(at, frame) : 0;
      if (margin === undefined) {
        if (!isPosed) surface.pose(world, weightsOf);
        isPosed = true;
        const { value, cluster } = surface.least(foot.clusters, foot.likely);
        foot.likely = cluster;
        margin = value - lowest;
      }
      sole.margins[frame] = margin;
      sole.heights[frame] = lowest + margin;
    }
  }
  return feet.map(({ sole }) => sole);
}

export const solesOf = lazy((clip: SampledClip): Sole[] =>
  measureSoles(clip, worldsOf(clip.motion, soleNodesOf(clip.character))),
);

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
