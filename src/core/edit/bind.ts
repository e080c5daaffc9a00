import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { MotionQcError } from '../base/errors.js';
import { degrees, listed } from '../base/text.js';
import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Clip, Track } from '../formats/clip.js';
import { matrixAt, parentScale, restWorld } from '../motion/kinematics.js';
import { keyValue, lineage, type Model, POSE } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { type Fit, fitOf } from '../rig/fit.js';
import { pairByName } from '../rig/pair-joints.js';
import { bindMorphs } from './bind-morphs.js';
import { endsOf, heldTrack, mapKeys, restValue } from './keys.js';

/** How the joints of a clip's skeleton stand to those of a body. */
export interface Binding extends Fit {
  /** The clip's node to the body's. */
  pairs: Map<number, number>;
  /** Names of the clip's joints that the body lacks. */
  unbound: string[];
  /** Names of the paired joints that hang from different joints on the two sides. */
  reparented: string[];
}

const NO_TURN = new Quaternion();

/** Joints pair by name. One that the body has only as a plain node, since no vertex follows it, pairs with that. */
function pairsOf(source: Model, body: Model): Map<number, number> {
  const byName = pairByName(source, body);
  const above = new Set([...byName.values()].flatMap((node) => lineage(body.rig, node)));
  const plainNode = (node: number): number | undefined => {
    const partner = body.rig.names.indexOf(source.rig.names[node]);
    return above.has(partner) && !body.rig.joints.includes(partner) ? partner : undefined;
  };
  return new Map(
    source.rig.joints.flatMap((node): [number, number][] => {
      const partner = byName.get(node) ?? plainNode(node);
      return partner === undefined ? [] : [[node, partner]];
    }),
  );
}

export function planBinding(source: Model, body: Model): Binding {
  const pairs = pairsOf(source, body);
  const paired = new Set(pairs.values());
  const isReparented = ([from, to]: [number, number]): boolean => {
    const above = lineage(source.rig, from).find((node) => node !== from && pairs.has(node));
    const bodyAbove = lineage(body.rig, to).find((node) => node !== to && paired.has(node));
    if (pairs.get(above ?? -1) !== bodyAbove) return true;
    return above !== undefined && hasJointBetween(source, from, above) !== hasJointBetween(body, to, bodyAbove ?? -1);
  };
  return {
    pairs,
    unbound: source.rig.joints.filter((node) => !pairs.has(node)).map((node) => source.rig.names[node]),
    reparented: [...pairs].filter(isReparented).map(([from]) => source.rig.names[from]),
    ...fitOf(source, body, pairs),
  };
}

function hasJointBetween({ rig }: Model, node: number, above: number): boolean {
  const line = lineage(rig, node);
  return line.slice(1, line.indexOf(above)).some((between) => rig.joints.includes(between));
}

/** Why a binding would play as nonsense, if it would. */
export function hierarchyFault(binding: Binding, body: Model, bodyPath: string, clipPath: string): string | undefined {
  const { pairs, unbound, reparented, otherAxes } = binding;
  const joints = pairs.size + unbound.length;
  if (pairs.size === 0 || pairs.size < 0.5 * Math.min(joints, body.rig.joints.length))
    return `Only ${pairs.size} of the ${joints} joints of ${clipPath} are in ${bodyPath}.`;
  if (reparented.length > 0)
    return `The hierarchy of ${clipPath} differs from that of ${bodyPath} at ${listed(reparented)}.`;
  if (otherAxes && !otherAxes.turns)
    return `The joints of ${clipPath} have other axes than those of ${bodyPath} (${otherAxes.joint} by ${degrees(otherAxes.degrees)}), and their rest poses are too unlike to correct for that.`;
  return undefined;
}

export function requireSameHierarchy(binding: Binding, body: Model, bodyPath: string, clipPath: string): void {
  const fault = hierarchyFault(binding, body, bodyPath, clipPath);
  if (fault)
    throw new MotionQcError('SKELETON_MISMATCH', fault, 'Move the clip onto that skeleton with "motionqc retarget".');
}

/** Scale factors along a joint's axes, as they lie along those axes turned. Exact for quarter turns and for even scales. */
function turnScale(value: Float32Array, turn: Quaternion): void {
  const axes = [0, 1, 2].map((k) => new Vector3().setComponent(k, 1).applyQuaternion(turn));
  value.set(axes.map(({ x, y, z }) => x * x * value[0] + y * y * value[1] + z * z * value[2]));
}

/** One joint's track in the body's axes, units and bone lengths, where the joint has a like parent on both sides. */
function fitTrack(source: Model, body: Model, binding: Binding, track: Track): Track {
  const { pairs, otherAxes, resized, travelScale, carriers } = binding;
  const [from, to] = [track.node, pairs.get(track.node) as number];
  const turn = otherAxes?.turns?.get(from);
  const toParent = (otherAxes?.turns?.get(source.rig.parents[from]) ?? NO_TURN).clone().invert();
  const bound = { ...track, node: to };
  if (track.path === 'rotation' && turn)
    return mapKeys(bound, (value) =>
      new Quaternion().fromArray(value).premultiply(toParent).multiply(turn).toArray(value),
    );
  if (track.path === 'scale' && turn) return mapKeys(bound, (value) => turnScale(value, turn));
  if (track.path !== 'translation') return bound;

  const units = parentScale(source.rig, from) / parentScale(body.rig, to);
  const factor = (Math.abs(units - 1) > 1e-3 ? units : 1) * travelScale;
  const convert = (value: ArrayLike<number>): Vector3 =>
    new Vector3().fromArray(value).multiplyScalar(factor).applyQuaternion(toParent);
  // On a body of another build, a bone keeps the body's length and takes only what the clip adds to its own.
  const shift = new Vector3();
  if ((resized.length > 0 || turn) && !carriers.has(from))
    shift.fromArray(restValue(body.rig, to, 'translation')).sub(convert(restValue(source.rig, from, 'translation')));
  return mapKeys(bound, (value, isTangent) => convert(value).addScaledVector(shift, Number(!isTangent)).toArray(value));
}

/** A clip renumbered for a body, so that it plays there as it did on its own skeleton. */
export function bindClip(source: Model, clip: Clip, body: Model, binding: Binding): Clip {
  const { pairs, carriers } = binding;
  const ends = endsOf(clip);
  const tracks = [...pairs].flatMap(([from, to]): Track[] => {
    // Keys are taken as they are where the joint's parent is the same on both sides. Elsewhere its motion is baked.
    const direct = pairs.get(source.rig.parents[from]) === body.rig.parents[to] && body.rig.parents[to] >= 0;
    const isTop = !lineage(source.rig, source.rig.parents[from]).some((node) => pairs.has(node));
    const isPlain = isTop || (!binding.otherAxes && binding.resized.length === 0);
    if (!direct && !(isPlain && sameSpace(source, clip, from, body, to)))
      return rebase(source, clip, from, body, binding);
    return (['translation', 'rotation', 'scale'] as const).flatMap((path) => {
      const track = clip.tracks.findLast((candidate) => candidate.node === from && candidate.path === path);
      if (track) return fitTrack(source, body, binding, track);
      // A joint with no track holds the pose of the clip's own file. Bone lengths stay the body's.
      if (path === 'scale' || (path === 'translation' && direct && !carriers.has(from))) return [];
      const held = fitTrack(source, body, binding, heldTrack(from, path, restValue(source.rig, from, path), ends));
      const rest = restValue(body.rig, to, path);
      const differs = rest.some((value, k) => Math.abs(value - held.values[k]) > 1e-5 * Math.max(Math.abs(value), 1));
      return differs ? held : [];
    });
  });
  for (const track of clip.tracks.filter(({ path }) => path === 'weights'))
    tracks.push(...bindMorphs(source, track, body));
  // glTF needs one channel to hold a clip's name and length.
  const [anchor] = pairs.values();
  return {
    ...clip,
    // They point into the clip’s own file.
    otherTracks: [],
    tracks:
      tracks.length > 0 ? tracks : [heldTrack(anchor, 'translation', restValue(body.rig, anchor, 'translation'), ends)],
  };
}

/** Whether two joints' parents stand alike and the clip leaves them so. */
function sameSpace(source: Model, clip: Clip, from: number, body: Model, to: number): boolean {
  const above = lineage(source.rig, from).slice(1);
  const differs = (track: Track): boolean =>
    track.path !== 'weights' &&
    [...track.times.keys()].some((key) =>
      keyValue(track, key).some(
        (value, k) => Math.abs(value - restValue(source.rig, track.node, track.path as 'scale')[k]) > 1e-5,
      ),
    );
  const [own, other] = [
    parentMatrix(restWorld(source.rig), source.rig.parents[from]),
    parentMatrix(restWorld(body.rig), body.rig.parents[to]),
  ];
  return (
    !clip.tracks.some((track) => above.includes(track.node) && differs(track)) &&
    own.elements.every((value, at) => Math.abs(value - other.elements[at]) < 1e-5)
  );
}

function parentMatrix(world: Float64Array, parent: number): Matrix4 {
  return parent < 0 ? new Matrix4() : matrixAt(world, parent);
}

/** Metres in one unit of a node's own space, at rest. */
const unitOf = ({ rig }: Model, node: number): number => matrixAt(restWorld(rig), node).getMaxScaleOnAxis();

/** Bakes a joint's motion into the space of its parent in the body, whose axes, unit or root motion may differ. */
function rebase(source: Model, clip: Clip, from: number, body: Model, binding: Binding): Track[] {
  const { pairs, otherAxes, travelScale } = binding;
  const to = pairs.get(from) as number;
  const turnOf = (node = -1): Matrix4 =>
    new Matrix4().makeRotationFromQuaternion(otherAxes?.turns?.get(node) ?? NO_TURN);
  const motion = new Motion(source, clip);
  const { times } = motion.timeline;
  const anchor = lineage(source.rig, from)
    .slice(1)
    .find((node) => pairs.has(node));
  // From the paired joint above, or the world, down to the body's own parent.
  const toParent = parentMatrix(restWorld(body.rig), body.rig.parents[to])
    .invert()
    .multiply(parentMatrix(restWorld(body.rig), pairs.get(anchor ?? -1) ?? -1));
  const units = anchor === undefined ? 1 : unitOf(source, anchor) / unitOf(body, pairs.get(anchor) as number);
  const [translations, rotations] = [new Float32Array(times.length * 3), new Float32Array(times.length * 4)];
  const rotation = new Quaternion();
  for (let frame = 0; frame < times.length; frame++) {
    const world = motion.worldAt(frame);
    const above = parentMatrix(world, anchor ?? -1).multiply(turnOf(anchor));
    const own = above.invert().multiply(matrixAt(world, from)).multiply(turnOf(from));
    own.setPosition(new Vector3().setFromMatrixPosition(own).multiplyScalar(travelScale * units));
    const local = own.premultiply(toParent);
    local.decompose(new Vector3(), rotation, new Vector3());
    new Vector3().setFromMatrixPosition(local).toArray(translations, frame * 3);
    rotation.normalize().toArray(rotations, frame * 4);
  }
  keepInHemisphere(rotations);
  const tracks: Track[] = [
    { node: to, size: 3, path: 'translation', times, values: translations, interpolation: 'LINEAR' },
    { node: to, size: 4, path: 'rotation', times, values: rotations, interpolation: 'LINEAR' },
  ];
  const scale = clip.tracks.findLast((track) => track.node === from && track.path === 'scale');
  const ratio = (k: number): number => body.rig.rest[to * POSE + 7 + k] / (source.rig.rest[from * POSE + 7 + k] || 1);
  return scale
    ? [...tracks, { ...scale, node: to, values: scale.values.map((value, at) => value * ratio(at % 3)) }]
    : tracks;
}
