import { Matrix3, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import type { Clip, Track } from '../formats/clip.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, type Model } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { referenceOf } from '../rig/reference-pose.js';
import { changeEvents } from './events.js';
import { endsOf, heldTrack, type KeyEdit, mapKeys, restValue } from './keys.js';
import { axisMapsOf, posedAxisMap, storedValue } from './mirror-axes.js';
import { floorNodesOf } from './root-joint.js';
import { otherSide, symmetryOf } from './twins.js';

// Each property of a node is an affine function of its twin's. So keys are mirrored one by one, at their own times and
// with their own interpolation, and the curves between them are mirrored exactly. A cubic key's tangent takes only
// the function's linear part.

/** A property that no track drives gets one if its mirror image is further than this from its rest value. */
const AT_REST = 2e-5;

/** From the axes of the twin's parent to those of the node's parent. */
function parentMap(character: Character, node: number, twin: number): Matrix4 {
  const { parents } = character.model.rig;
  const areTwins = (symmetryOf(character).twins[parents[node]] ?? -1) === parents[twin];
  const known = areTwins ? axisMapsOf(character).get(parents[twin]) : undefined;
  return known?.clone() ?? posedAxisMap(character, parents[twin], parents[node]);
}

function rotationMirror(character: Character, node: number, twin: number): KeyEdit {
  const signs = (own: number): Matrix4 =>
    new Matrix4().scale(
      new Vector3(
        ...storedValue(character, own, 'scale')
          .toArray()
          .map((s) => (s < 0 ? -1 : 1)),
      ),
    );
  const ownMap = signs(twin)
    .multiply(axisMapsOf(character).get(node) as Matrix4)
    .multiply(signs(node));
  // Two reflections, each negated, are two rotations with the same product.
  const [before, after] = [parentMap(character, node, twin), ownMap].map((map) =>
    new Quaternion().setFromRotationMatrix(map.multiplyScalar(Math.sign(map.determinant()))).normalize(),
  );
  const key = new Quaternion();
  return (value) => key.fromArray(value).premultiply(before).multiply(after).toArray(value);
}

function parentSpace(character: Character, node: number): Matrix4 {
  const parent = character.model.rig.parents[node];
  return parent < 0 ? new Matrix4() : matrixAt(referenceOf(character).world, parent);
}

/** A bone keeps its own length. What carries the body, or hangs beside it on the root, goes to its twin's mirror image. */
function translationOffset(character: Character, node: number, twin: number, linear: Matrix3): Vector3 {
  const { rig } = character.model;
  const { twins, normal, centre } = symmetryOf(character);
  const ground = [-1, ...floorNodesOf(character).filter((own) => twins[own] === own)];
  const from = storedValue(character, twin, 'translation');
  const mapped = from.clone().applyMatrix3(linear);
  if (!ground.includes(node) && [node, twin].every((own) => ground.includes(rig.parents[own]))) {
    const image = from.applyMatrix4(parentSpace(character, twin)).sub(centre).reflect(normal).add(centre);
    return image.applyMatrix4(parentSpace(character, node).invert()).sub(mapped);
  }
  const carriesBody = node === twin && !ground.includes(node) && lineage(rig, bodyOf(character).hips).includes(node);
  return carriesBody ? new Vector3() : storedValue(character, node, 'translation').sub(mapped);
}

function translationMirror(character: Character, node: number, twin: number): KeyEdit {
  const [ownScale, twinScale] = [node, twin].map((own) =>
    new Matrix4().scale(new Vector3().setFromMatrixScale(parentSpace(character, own))),
  );
  const linear = new Matrix3().setFromMatrix4(
    ownScale
      .invert()
      .multiply(parentMap(character, node, twin))
      .multiply(twinScale),
  );
  const offset = translationOffset(character, node, twin, linear);
  const key = new Vector3();
  return (value, isTangent) =>
    key
      .fromArray(value)
      .applyMatrix3(linear)
      .addScaledVector(offset, isTangent ? 0 : 1)
      .toArray(value);
}

/** For each of a node's axes, the nearest of its twin's. Twins' orders undo each other. */
function axisOrder(character: Character, node: number, twin: number): number[] {
  const axes = [0, 1, 2];
  const { elements } = axisMapsOf(character).get(Math.min(node, twin)) as Matrix4;
  const nearest = axes.map((axis) => highest(axes, (row) => Math.abs(elements[axis * 4 + row])) ?? axis);
  if (new Set(nearest).size < 3) return axes;
  return node <= twin ? nearest : axes.map((axis) => nearest.indexOf(axis));
}

function scaleMirror(character: Character, node: number, twin: number): KeyEdit {
  const order = axisOrder(character, node, twin);
  const [own, other] = [node, twin].map((which) => storedValue(character, which, 'scale').toArray());
  return (value) => value.set(order.map((from, axis) => value[from] * (other[from] ? own[axis] / other[from] : 1)));
}

const MIRRORS = { translation: translationMirror, rotation: rotationMirror, scale: scaleMirror };

/** Weights go to the mesh of the other side, if there is one, and to the target of the other side. */
function mirrorMorphs({ parts }: Model, twins: Int32Array, track: Track): Track {
  const [own, other] = [track.node, twins[track.node]].map((node) => parts.find((part) => part.node === node));
  const receiver = other?.morphs.length === track.size ? other : own;
  if (!own || !receiver) return track;
  const columns = receiver.targetNames.map((name) => own.targetNames.indexOf(otherSide(name)));
  return mapKeys({ ...track, node: receiver.node }, (value) =>
    value.set(value.map((weight, target) => value[columns[target] ?? -1] ?? weight)),
  );
}

function isAtRest({ values }: Track, rest: Float64Array, isRotation: boolean): boolean {
  const matches = (sign: number): boolean =>
    rest.every((value, k) => Math.abs(sign * values[k] - value) <= AT_REST * Math.max(1, Math.abs(value)));
  return matches(1) || (isRotation && matches(-1));
}

/** Exchanges left and right. `isOwn` says which nodes are this character's to mirror. */
export function mirrorClip(character: Character, clip: Clip, isOwn = (_node: number): boolean => true): Clip {
  const { model } = character;
  const { rig } = model;
  const { twins } = symmetryOf(character);
  const mirrored = (track: Track): Track => {
    const twin = twins[track.node];
    if (!isOwn(track.node)) return track;
    if (track.path === 'weights') return mirrorMorphs(model, twins, track);
    if (twin < 0) return track;
    // A VRMA keeps an expression's weight in a translation.
    if (track.path === 'translation' && rig.expressions.includes(twin)) return { ...track, node: twin };
    return mapKeys({ ...track, node: twin }, MIRRORS[track.path](character, twin, track.node));
  };
  // A joint that the clip leaves at rest is mirrored too, which matters where the rest pose is lopsided.
  const keyed = new Set(clip.tracks.map(({ node, path }) => `${node} ${path}`));
  const ends = endsOf(clip);
  const resting = rig.joints.flatMap((node) =>
    (['translation', 'rotation', 'scale'] as const).flatMap((path) => {
      if (keyed.has(`${node} ${path}`)) return [];
      const track = mirrored(heldTrack(node, path, restValue(rig, node, path), ends));
      return isAtRest(track, restValue(rig, track.node, path), path === 'rotation') ? [] : [track];
    }),
  );
  return { ...clip, tracks: [...clip.tracks.map(mirrored), ...resting] };
}

/** A footstep of the left foot becomes one of the right. */
export function mirrorEvents(clip: Clip): Clip {
  return changeEvents(clip, (event) =>
    typeof event.name === 'string' ? { ...event, name: otherSide(event.name) } : event,
  );
}
