import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { MotionQcError } from '../base/errors.js';
import { listed } from '../base/text.js';
import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Clip, Track } from '../formats/clip.js';
import { matrixAt, parentScale, restWorld } from '../motion/kinematics.js';
import { keyValue, lineage, type Model, POSE } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { plainName } from '../rig/names.js';
import { heldTrack, restValue } from './keys.js';

/** How the joints of a clip's skeleton stand to those of a body. */
export interface Binding {
  /** The clip's node to the body's. */
  pairs: Map<number, number>;
  /** Names of the clip's joints that the body lacks. */
  unbound: string[];
  /** Names of the paired joints that hang from different joints on the two sides. */
  reparented: string[];
  /** Paired bones whose lengths differ by over 2%, with the clip's length over the body's. */
  resized: { joint: string; ratio: number }[];
}

/** The start that most of the names share, such as "mixamorig" or "bip01". */
function prefixesOf(names: string[]): string[] {
  const middle = names.toSorted()[names.length >> 1] ?? '';
  const starts = Array.from(middle, (_, length) => middle.slice(0, length));
  return starts.filter((start) => names.filter((name) => name.startsWith(start)).length >= 0.7 * names.length);
}

/** Pairs joints by exact name, then by name without namespace, prefix, case and punctuation. */
export function pairByName(source: Model, body: Model): Map<number, number> {
  const [from, to] = [source, body].map(({ rig }) =>
    rig.joints.map((node) => ({ node, name: rig.names[node], plain: plainName(rig.names[node]) })),
  );
  const attempt = (own: string, other: string): Map<number, number> => {
    const exact = new Map(to.map(({ name, node }) => [name, node]));
    const loose = new Map(
      to.map(({ plain, node }) => [plain.startsWith(other) ? plain.slice(other.length) : plain, node]),
    );
    const taken = new Set(from.map(({ name }) => exact.get(name)));
    return new Map(
      from.flatMap(({ node, name, plain }) => {
        const alike = loose.get(plain.startsWith(own) ? plain.slice(own.length) : plain);
        const partner = exact.get(name) ?? (taken.has(alike) ? undefined : alike);
        taken.add(partner);
        return partner === undefined ? [] : [[node, partner]];
      }),
    );
  };
  const [own, others] = [from, to].map((joints) => prefixesOf(joints.map(({ plain }) => plain)));
  return own
    .flatMap((prefix) => others.map((other) => attempt(prefix, other)))
    .reduce((best, pairs) => (pairs.size > best.size ? pairs : best), new Map());
}

export function planBinding(source: Model, body: Model): Binding {
  const pairs = pairByName(source, body);
  const paired = new Set(pairs.values());
  const binding: Binding = {
    pairs,
    unbound: source.rig.joints.filter((node) => !pairs.has(node)).map((node) => source.rig.names[node]),
    reparented: [],
    resized: [],
  };
  const boneLength = ({ rig }: Model, node: number): number =>
    Math.hypot(...rig.rest.subarray(node * POSE, node * POSE + 3)) * parentScale(rig, node);
  for (const [from, to] of pairs) {
    const above = lineage(source.rig, from)
      .slice(1)
      .find((node) => pairs.has(node));
    const bodyAbove = lineage(body.rig, to)
      .slice(1)
      .find((node) => paired.has(node));
    const joint = source.rig.names[from];
    const direct = above === source.rig.parents[from] && bodyAbove === body.rig.parents[to];
    if (
      pairs.get(above ?? -1) !== bodyAbove ||
      (above !== undefined &&
        !direct &&
        hasJointBetween(source, from, above) !== hasJointBetween(body, to, bodyAbove ?? -1))
    )
      binding.reparented.push(joint);
    const [own, other] = [boneLength(source, from), boneLength(body, to)];
    const isBone =
      direct &&
      lineage(source.rig, from)
        .slice(2)
        .some((node) => pairs.has(node));
    if (isBone && Math.abs(own - other) > 0.02 * other + 1e-3)
      binding.resized.push({ joint, ratio: own / (other || 1e-9) });
  }
  return binding;
}

function hasJointBetween({ rig }: Model, node: number, above: number): boolean {
  const line = lineage(rig, node);
  return line.slice(1, line.indexOf(above)).some((between) => rig.joints.includes(between));
}

/** Refuses a binding that would play as nonsense. */
export function requireSameHierarchy(
  { pairs, unbound, reparented }: Binding,
  body: Model,
  bodyPath: string,
  clipPath: string,
): void {
  const few = pairs.size < 0.5 * Math.min(pairs.size + unbound.length, body.rig.joints.length) || pairs.size === 0;
  if (!few && reparented.length === 0) return;
  throw new MotionQcError(
    'SKELETON_MISMATCH',
    few
      ? `Only ${pairs.size} of the ${pairs.size + unbound.length} joints of ${clipPath} are in ${bodyPath}.`
      : `The hierarchy of ${clipPath} differs from that of ${bodyPath} at ${listed(reparented)}.`,
    'Move the clip onto that skeleton with "motionqc retarget".',
  );
}

/** A clip renumbered for a body, so that it plays there as it did on its own skeleton. */
export function bindClip(source: Model, clip: Clip, body: Model, { pairs }: Binding): Clip {
  const ends = Float32Array.from(
    new Set([clip.tracks.reduce((first, { times }) => Math.min(first, times[0]), clip.duration), clip.duration]),
  );
  const tracks = [...pairs].flatMap(([from, to]): Track[] => {
    const direct = pairs.get(source.rig.parents[from]) === body.rig.parents[to] && body.rig.parents[to] >= 0;
    if (!direct && !sameSpace(source, clip, from, body, to)) return rebase(source, clip, from, body, to, pairs);
    const units = parentScale(source.rig, from) / parentScale(body.rig, to);
    return (['translation', 'rotation', 'scale'] as const).flatMap((path) => {
      const factor = path === 'translation' && Math.abs(units - 1) > 1e-3 ? units : 1;
      const track = clip.tracks.findLast((candidate) => candidate.node === from && candidate.path === path);
      if (track) return { ...track, node: to, values: track.values.map((value) => value * factor) };
      // A joint with no track holds the pose of the clip's own file. Bone lengths stay the body's.
      const own = restValue(source.rig, from, path).map((value) => value * factor);
      const differs = own.some((value, k) => Math.abs(value - restValue(body.rig, to, path)[k]) > 1e-5);
      return differs && (path === 'rotation' || (path === 'translation' && !direct))
        ? heldTrack(to, path, own, ends)
        : [];
    });
  });
  for (const track of clip.tracks.filter(({ path }) => path === 'weights')) {
    const part = body.parts.find(
      ({ name, morphs }) => name === source.rig.names[track.node] && morphs.length === track.size,
    );
    if (part) tracks.push({ ...track, node: part.node });
  }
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

/** Bakes a joint's motion into the space of its parent in the body, whose axes, unit or root motion may differ. */
function rebase(source: Model, clip: Clip, from: number, body: Model, to: number, pairs: Map<number, number>): Track[] {
  const motion = new Motion(source, clip);
  const { times } = motion.timeline;
  const anchor = lineage(source.rig, from)
    .slice(1)
    .find((node) => pairs.has(node));
  // From the paired joint above, or the world, down to the body's own parent.
  const toParent = parentMatrix(restWorld(body.rig), body.rig.parents[to])
    .invert()
    .multiply(parentMatrix(restWorld(body.rig), pairs.get(anchor ?? -1) ?? -1));
  const [translations, rotations] = [new Float32Array(times.length * 3), new Float32Array(times.length * 4)];
  const rotation = new Quaternion();
  for (let frame = 0; frame < times.length; frame++) {
    const world = motion.worldAt(frame);
    const local = toParent
      .clone()
      .multiply(parentMatrix(world, anchor ?? -1).invert())
      .multiply(matrixAt(world, from));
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
