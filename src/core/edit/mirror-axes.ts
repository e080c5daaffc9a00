import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, POSE, POSE_OFFSET } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { referenceOf } from '../rig/reference-pose.js';
import { sizeOf } from '../rig/size.js';
import { symmetryOf } from './twins.js';

// A mirrored joint's world axes are `mirror * twin's world axes * K`, where K is a constant matrix that takes the joint's
// own axes to its twin's. In a symmetrical pose each joint is its twin's mirror image, which gives K for any convention.

/** The cosine of 10 degrees, within which an exchange of axes takes a bone onto its twin. */
const FITS = 0.985;
/** The cosine of 30 degrees. A mirror is not bent further than this to fit the bones of a joint on the midline. */
const MOST_BEND = 0.866;
/** A bone shorter than this share of the character's size shows no direction. */
const SHORTEST_BONE = 0.004;

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const SIGNED_AXES = AXES.flatMap((axis) => [axis, axis.clone().negate()]);
/** The 48 ways to exchange and negate axes. */
const EXCHANGES = SIGNED_AXES.flatMap((x) =>
  SIGNED_AXES.filter((y) => x.dot(y) === 0).flatMap((y) =>
    [1, -1].map((sign) => new Matrix4().makeBasis(x, y, x.clone().cross(y).multiplyScalar(sign))),
  ),
);

export function reflection(normal: Vector3): Matrix4 {
  const [x, y, z] = AXES.map((axis) => axis.clone().reflect(normal));
  return new Matrix4().makeBasis(x, y, z);
}

/** A translation or scale as the rig was built. A pose that was worked out from motion would change with each edit. */
export function storedValue(character: Character, node: number, path: 'translation' | 'scale'): Vector3 {
  const { source, local } = referenceOf(character);
  return new Vector3().fromArray(
    source === 'motion' ? character.model.rig.rest : local,
    node * POSE + POSE_OFFSET[path],
  );
}

/** A node's unit axes in the reference pose, in world space. They are left-handed under a negative scale. */
function axesOf(character: Character, node: number): Matrix4 {
  return node < 0 ? new Matrix4() : new Matrix4().extractRotation(matrixAt(referenceOf(character).world, node));
}

/** K as the reference pose gives it, from the axes of `node` to those of `twin`. */
export function posedAxisMap(character: Character, node: number, twin: number): Matrix4 {
  const mirror = reflection(symmetryOf(character).normal);
  return axesOf(character, twin).transpose().multiply(mirror).multiply(axesOf(character, node));
}

/** The bones from `node` to its children, each with its twin, in the axes of the joint that each starts from. */
function bonesOf(character: Character, node: number): { child: number; own: Vector3; other: Vector3 }[] {
  const { rig } = character.model;
  const { twins } = symmetryOf(character);
  const offset = (child: number): Vector3 =>
    storedValue(character, child, 'translation').multiply(
      new Vector3().setFromMatrixScale(matrixAt(referenceOf(character).world, rig.parents[child])),
    );
  const shortest = SHORTEST_BONE * sizeOf(character).value;
  return rig.joints
    .filter((child) => rig.parents[child] === node && twins[child] >= 0 && rig.parents[twins[child]] === twins[node])
    .map((child) => ({ child, own: offset(child), other: offset(twins[child]) }))
    .filter(({ own, other }) => own.length() > shortest && other.length() > shortest);
}

/** A limb's K, turned by the least that takes its longest bone onto its twin's, in case the two rest differently. */
function limbAxisMap(character: Character, node: number, twin: number): Matrix4 {
  const posed = posedAxisMap(character, node, twin);
  const bone = highest(bonesOf(character, node), ({ own }) => own.length());
  const mapped = (map: Matrix4): Vector3 => (bone?.own.clone() ?? new Vector3()).applyMatrix4(map).normalize();
  const wanted = bone?.other.clone().normalize();
  const fits = (map: Matrix4): boolean =>
    map.determinant() * posed.determinant() > 0 && (!wanted || mapped(map).dot(wanted) > FITS);
  const likeness = ({ elements }: Matrix4): number =>
    elements.reduce((sum, value, at) => sum + value * posed.elements[at], 0);
  // A pose that was worked out from motion is only roughly symmetrical, but riggers mirror axes exactly.
  const isRough = referenceOf(character).source === 'motion';
  const map = (isRough && highest(EXCHANGES.filter(fits), likeness)) || posed;
  if (!wanted) return map;
  return new Matrix4()
    .makeRotationFromQuaternion(new Quaternion().setFromUnitVectors(mapped(map), wanted))
    .multiply(map);
}

/** On the midline K is a reflection: in the plane between the joint's paired children, or else along its spine. */
function midlineAxisMap(character: Character, node: number): Matrix4 {
  const { rig } = character.model;
  const { twins, normal: across } = symmetryOf(character);
  const posed = across.clone().applyMatrix4(axesOf(character, node).transpose());
  if (!lineage(rig, node).includes(bodyOf(character).hips)) return reflection(posed);
  const isRough = referenceOf(character).source === 'motion';
  const normal = (isRough && SIGNED_AXES.find((axis) => axis.dot(posed) > MOST_BEND)) || posed;
  const bones = bonesOf(character, node);
  const spans = bones.map(({ own, other }) => own.clone().sub(other));
  const widest = highest(spans, (span) => span.dot(normal));
  const spine = lineage(rig, character.roles.joints.get('head') ?? -1);
  const upward = bones.find(({ child }) => twins[child] === child && spine.includes(child));
  const isPaired = widest && widest.dot(normal) > 10 * SHORTEST_BONE * sizeOf(character).value;
  const fitted = isPaired ? widest.normalize() : upward && normal.clone().projectOnPlane(upward.own).normalize();
  return reflection(fitted && fitted.dot(normal) > MOST_BEND ? fitted : normal);
}

/** K for each node that has a twin. Twins' are each other's inverse, so that mirroring twice changes nothing. */
export const axisMapsOf = lazy((character: Character): Map<number, Matrix4> => {
  const maps = new Map([[-1, posedAxisMap(character, -1, -1)]]);
  for (const [node, twin] of symmetryOf(character).twins.entries()) {
    if (twin === node) maps.set(node, midlineAxisMap(character, node));
    if (twin <= node) continue;
    const map = limbAxisMap(character, node, twin);
    maps.set(node, map).set(twin, map.clone().transpose());
  }
  return maps;
});
