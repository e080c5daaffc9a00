import { DEGREES, Euler, Quaternion, Vector3 } from '../base/algebra.js';
import { between } from '../base/series.js';
import { count, listed } from '../base/text.js';
import { heldTrack } from '../edit/keys.js';
import type { Asset } from '../formats/asset.js';
import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Track } from '../formats/clip.js';
import { restWorld, rotationAt } from '../motion/kinematics.js';
import type { Model } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';
import type { Character } from '../rig/character.js';
import { humanoidOf } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';
import { type Face, faceNodesOf, faceOf, type RangeMap } from './vrm-tables.js';

// A VRMA's expressions and gaze, baked as the VRM specification applies them into tracks that any glTF player plays.

/** Each expression's weight on every frame. */
type Weights = Map<string, number[]>;

/** Degrees to the avatar's left and downwards, on every frame. */
type Gaze = { yaw: number; pitch: number }[];

/** The expressions that another may override. */
const GROUPS = {
  blink: ['blink', 'blinkLeft', 'blinkRight'],
  lookAt: ['lookLeft', 'lookRight', 'lookUp', 'lookDown'],
  mouth: ['aa', 'ee', 'ih', 'oh', 'ou'],
};

const mapped = (degrees: number, { input, output }: RangeMap): number =>
  output * between(degrees, 0, Math.max(input, 1e-6));

function readPerformance(asset: Asset, motion: Motion): { weights: Weights; gaze?: Gaze } {
  const { expressions = [], lookAt } = faceNodesOf(asset) ?? {};
  const valuesOf = (node: number, path: Track['path']): Float32Array | undefined =>
    motion.channel(motion.model.rig.sourceIndices.indexOf(node), path)?.values;
  const frames = [...motion.timeline.times.keys()];
  const weights: Weights = new Map();
  for (const [name, { node }] of expressions) {
    const values = valuesOf(node, 'translation');
    if (!values) continue;
    weights.set(
      name,
      frames.map((frame) => between(values[frame * 3], 0, 1)),
    );
  }
  const turns = lookAt && valuesOf(lookAt.node, 'rotation');
  const anglesAt = (values: Float32Array, frame: number): Gaze[number] => {
    const { x, y } = new Euler().setFromQuaternion(new Quaternion().fromArray(values, frame * 4).normalize(), 'YXZ');
    return { yaw: y * DEGREES, pitch: x * DEGREES };
  };
  return { weights, gaze: turns && frames.map((frame) => anglesAt(turns, frame)) };
}

function gazeAsWeights(gaze: Gaze, { outer, up, down }: NonNullable<Face['gaze']>): Weights {
  return new Map([
    ['lookLeft', gaze.map(({ yaw }) => mapped(yaw, outer))],
    ['lookRight', gaze.map(({ yaw }) => mapped(-yaw, outer))],
    ['lookUp', gaze.map(({ pitch }) => mapped(-pitch, up))],
    ['lookDown', gaze.map(({ pitch }) => mapped(pitch, down))],
  ]);
}

function eyeTracks(gaze: Gaze, face: Face, target: Character, times: Float32Array): Track[] {
  const { rig } = target.model;
  const facing = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), toTPose(humanoidOf(target)).facing / DEGREES);
  return SIDES.flatMap((side) => {
    const node = rig.sourceIndices.indexOf(face.eyes[side] ?? -2);
    if (node < 0 || rig.parents[node] < 0 || face.gaze?.by !== 'bone') return [];
    const { inner, outer, up, down } = face.gaze;
    const [toLeft, toRight] = side === 'left' ? [outer, inner] : [inner, outer];
    const [rest, parent] = [node, rig.parents[node]].map((at) => rotationAt(restWorld(rig), at));
    const track = heldTrack(node, 'rotation', [0, 0, 0, 1], times);
    for (const [frame, { yaw, pitch }] of gaze.entries()) {
      const [x, y] = [mapped(pitch, down) - mapped(-pitch, up), mapped(yaw, toLeft) - mapped(-yaw, toRight)];
      const turn = new Quaternion().setFromEuler(new Euler(x / DEGREES, y / DEGREES, 0, 'YXZ'));
      const inWorld = facing.clone().multiply(turn).multiply(facing.clone().invert()).multiply(rest);
      inWorld.premultiply(parent.clone().invert()).toArray(track.values, frame * 4);
    }
    keepInHemisphere(track.values);
    return track;
  });
}

/** What is shown of an expression on one frame: all or nothing if it is binary, less whatever overrides it. */
function shownWeight(name: string, weights: Weights, { expressions }: Face, frame: number): number {
  const own = (of: string): number => {
    const weight = weights.get(of)?.[frame] ?? 0;
    return expressions.get(of)?.isBinary ? Number(weight > 0.5) : weight;
  };
  const group = (['blink', 'lookAt', 'mouth'] as const).find((kind) => GROUPS[kind].includes(name));
  if (!group) return own(name);
  let left = 1;
  for (const [other, { overrides }] of expressions) {
    if (overrides[group] === 'blend') left -= own(other);
    if (overrides[group] === 'block' && own(other) > 0) left = 0;
  }
  return expressions.get(name)?.isBinary && left < 1 ? 0 : own(name) * Math.max(left, 0);
}

function morphTracks(weights: Weights, face: Face, { rig, parts }: Model, times: Float32Array): Track[] {
  const tracks = new Map<number, Track>();
  // A morph target that an expression drives starts from nothing. The others keep the weight that they have at rest.
  const binds = [...weights.keys()].flatMap((name) =>
    (face.expressions.get(name)?.binds ?? []).flatMap(({ node: inFile, index, weight }) => {
      const part = parts.find(({ node }) => rig.sourceIndices[node] === inFile);
      if (!part || index >= part.morphs.length) return [];
      const rest = part.morphs.map((_, at) => part.restWeights[at] ?? 0);
      const track = tracks.get(part.node) ?? heldTrack(part.node, 'weights', rest, times);
      tracks.set(part.node, track);
      for (const frame of times.keys()) track.values[frame * track.size + index] = 0;
      return { name, track, index, weight };
    }),
  );
  for (const { name, track, index, weight } of binds)
    for (const frame of times.keys())
      track.values[frame * track.size + index] += weight * shownWeight(name, weights, face, frame);
  return [...tracks.values()];
}

const NO_VRM = 'expressions and gaze need a VRM target';

/** What became of an expression or of the gaze: a track of the target's that shows it, or why none does. */
export type FaceFate = Track | string;

/** The target's tracks for a clip's expressions and gaze, a line on what was carried, and each face node's fate by its index in the file. */
export function transferFace(
  source: { asset: Asset; motion: Motion },
  target: { asset: Asset; character: Character },
): { tracks: Track[]; notes: string[]; fates: Map<number, FaceFate> } {
  const { weights, gaze } = readPerformance(source.asset, source.motion);
  const names = [...weights.keys()];
  const { expressions = [], lookAt } = faceNodesOf(source.asset) ?? {};
  const fatesOf = (ofExpression: (name: string) => FaceFate, ofGaze: FaceFate): Map<number, FaceFate> => {
    const fates = new Map(expressions.map(([name, { node }]) => [node, ofExpression(name)]));
    return lookAt ? fates.set(lookAt.node, ofGaze) : fates;
  };
  if (names.length === 0 && !gaze) return { tracks: [], notes: [], fates: new Map() };
  const face = faceOf(target.asset);
  if (!face) return { tracks: [], notes: [], fates: fatesOf(() => NO_VRM, NO_VRM) };

  const { times } = source.motion.timeline;
  const { model } = target.character;
  const tracksOf = (name: string): Track[] => morphTracks(new Map([[name, []]]), face, model, times);
  const looks = gaze && face.gaze?.by === 'expression' ? [...gazeAsWeights(gaze, face.gaze)] : [];
  const eyes = gaze ? eyeTracks(gaze, face, target.character, times) : [];
  const carried = names.filter((name) => tracksOf(name).length > 0);
  const tinted = carried.filter((name) => face.expressions.get(name)?.bindsMaterials);
  const shownGaze = [...eyes, ...looks.flatMap(([name]) => tracksOf(name))].at(0);
  const expressionsIn = (list: string[]): string => `${count(list.length, 'expression')} (${listed(list)})`;
  const notes = [
    carried.length > 0 && `carried ${expressionsIn(carried)} as morph weights`,
    tinted.length > 0 && `morph weights cannot show the colour and texture changes of ${expressionsIn(tinted)}`,
    shownGaze && 'carried the gaze',
  ];
  return {
    tracks: [...eyes, ...morphTracks(new Map([...weights, ...looks]), face, model, times)],
    notes: notes.filter((note) => typeof note === 'string'),
    fates: fatesOf(
      (name) => tracksOf(name).at(0) ?? 'the target binds no morph target to that expression',
      shownGaze ?? 'the target has no eye joints or look expressions',
    ),
  };
}
