import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { mean } from '../base/series.js';
import type { Clip, Track } from '../formats/clip.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { restWorld } from '../motion/kinematics.js';
import { POSE } from '../motion/model.js';
import { BodyFrame } from '../rig/body-frame.js';
import { Character } from '../rig/character.js';
import { poseSamplesOf } from '../rig/pose-samples.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { courseOf } from './lines.js';
import { rotationCourse } from './worlds.js';

// What BVH leaves unsaid: which way is up, and how a limb is rolled at rest.

/** The cosine within which a trunk lies along Z, at rest and on average in the take. */
const [ALONG_Z_AT_REST, ALONG_Z_IN_TAKE] = [0.9, 0.6];
const Z_TO_Y = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), -Math.PI / 2);

/** Shares of a leg's length between which an ankle stands over a floor, and hips lie on one. */
const [ANKLE_ON_FLOOR, HIPS_ON_FLOOR] = [
  [-0.05, 0.25],
  [0.04, 0.3],
];

/** Whether the feet keep to the plane Z = 0, and the body does not merely lie on the plane Y = 0. */
function walksOnZFloor(bodies: BodyFrame[]): boolean {
  const [hip, knee, ankle] = (['leftUpperLeg', 'leftLowerLeg', 'leftFoot'] as const).map((role) => bodies[0].at(role));
  const leg = hip.distanceTo(knee) + knee.distanceTo(ankle);
  const shareWithin = ([low, high]: number[], heightOf: (body: BodyFrame) => number): number =>
    mean(bodies.map(heightOf).map((height) => Number(height > low * leg && height < high * leg)));
  return (
    shareWithin(ANKLE_ON_FLOOR, (body) => Math.min(body.at('leftFoot').z, body.at('rightFoot').z)) > 0.5 &&
    shareWithin(HIPS_ON_FLOOR, (body) => body.at('hips').y) < 0.9
  );
}

/** The same character in a Y-up world, if its motion stands along Z, and its rest pose or its floor bears that out. */
const standingOf = lazy((character: Character): Character | undefined => {
  const { model, roles } = character;
  const { rig } = model;
  if (!isHumanoid(roles)) return undefined;
  const bodies = poseSamplesOf(model).map(({ world }) => new BodyFrame(roles.joints, world));
  if (!(mean(bodies.map(({ up }) => up.z)) > ALONG_Z_IN_TAKE)) return undefined;
  const restsAlongZ = new BodyFrame(roles.joints, restWorld(rig)).up.z > ALONG_Z_AT_REST;
  if (!restsAlongZ && !walksOnZFloor(bodies)) return undefined;
  const isTurnedByKeys = (node: number): boolean =>
    model.clips.every(({ tracks }) => tracks.some((track) => track.node === node && track.path === 'rotation'));

  const turn = (values: Float32Array | Float64Array, at: number, path: Track['path']): void => {
    if (path === 'translation') new Vector3().fromArray(values, at).applyQuaternion(Z_TO_Y).toArray(values, at);
    if (path === 'rotation') new Quaternion().fromArray(values, at).premultiply(Z_TO_Y).toArray(values, at);
  };
  const rest = rig.rest.slice();
  for (const [node, parent] of rig.parents.entries()) {
    // A rest pose that is not Z-up is right as it stands, where the keys replace it.
    if (parent >= 0 || (!restsAlongZ && isTurnedByKeys(node))) continue;
    turn(rest, node * POSE, 'translation');
    turn(rest, node * POSE + 3, 'rotation');
  }
  const turned = (track: Track): Track => {
    const values = track.values.slice();
    for (let at = 0; at < values.length; at += track.size) turn(values, at, track.path);
    return { ...track, values };
  };
  const clips = model.clips.map(
    (clip): Clip => ({ ...clip, tracks: clip.tracks.map((own) => (rig.parents[own.node] < 0 ? turned(own) : own)) }),
  );
  return new Character({ ...model, rig: { ...rig, rest }, clips }, character.path, character.facts);
});

/** A Z-up take stood on its feet. Undefined for any other. */
export function stoodUp({ character, motion, facts }: SampledClip): SampledClip | undefined {
  const standing = character.model.parts.length === 0 ? standingOf(character) : undefined;
  const keys = standing?.model.clips[character.model.clips.indexOf(motion.clip)];
  return standing && keys && new SampledClip(standing, keys, facts, motion.timeline);
}

/** A capture's own first take, which shows how its limbs are rolled when other clips are moved onto it. */
export const ownTakeOf = lazy((character: Character): SampledClip | undefined => {
  const [take] = character.model.clips;
  return take && /\.bvh$/i.test(character.path) ? new SampledClip(character, take) : undefined;
});

/** The sine of the mean bend, below which a limb does not show its hinge. */
const CLEAR_BEND = 0.2;
/** Degrees. A hinge this near where the rest pose has it agrees with it. */
const SAME_HINGE = 15;

/**
 * T-pose rotations in which the bones of arms and legs are rolled so that elbows bend forward and knees back, as the
 * take shows them bending. A forearm may be turned on purpose, so it only goes along with its upper arm.
 */
export function withHingesAsMoved(clip: SampledClip, rotations: Quaternion[]): Quaternion[] {
  const rolled = [...rotations];
  const limbs = SIDES.flatMap((side) => {
    const out = new Vector3(side === 'left' ? 1 : -1, 0, 0);
    return [
      { side, parts: ['UpperArm', 'LowerArm', 'Hand'], isArm: true, along: out, bendsTo: new Vector3(0, 0, 1) },
      {
        side,
        parts: ['UpperLeg', 'LowerLeg', 'Foot'],
        isArm: false,
        along: new Vector3(0, -1, 0),
        bendsTo: new Vector3(0, 0, -1),
      },
    ] as const;
  });
  for (const { side, parts, isArm, along, bendsTo } of limbs) {
    const [upper, lower] = [0, 1].map((at) => courseOf(clip, [[`${side}${parts[at]}`], [`${side}${parts[at + 1]}`]]));
    if (!upper || !lower) continue;
    let [least, most] = [-Math.PI, Math.PI];
    for (const part of parts.slice(0, 2)) {
      const node = clip.character.roles.joints.get(`${side}${part}`) as number;
      const [hinge, rotation] = [new Vector3(), rotationCourse(clip.motion, node)];
      for (let frame = 0; frame < clip.frames; frame++)
        hinge.add(upper(frame).cross(lower(frame)).applyQuaternion(rotation(frame).invert()));
      hinge.divideScalar(clip.frames).applyQuaternion(rotations[node]).projectOnPlane(along);
      const wanted = along.clone().cross(bendsTo);
      const radians = Math.atan2(hinge.clone().cross(wanted).dot(along), hinge.dot(wanted));
      const isOffHinge = hinge.length() > CLEAR_BEND && Math.abs(radians) * DEGREES > SAME_HINGE;
      const roll = isOffHinge ? Math.min(Math.max(radians, least), most) : 0;
      rolled[node] = new Quaternion().setFromAxisAngle(along, roll).multiply(rotations[node]);
      if (isArm) [least, most] = [Math.min(roll, 0), Math.max(roll, 0)];
    }
  }
  return rolled;
}
