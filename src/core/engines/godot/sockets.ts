import { Quaternion, Vector3 } from '../../base/algebra.js';
import { type PosePath, restValue } from '../../edit/keys.js';
import { parentScale } from '../../motion/kinematics.js';
import { lineage, type Model, POSE, type Rig } from '../../motion/model.js';
import type { Nodes } from '../decoder.js';
import type { StoredTrack } from './animation.js';
import { type BoneMap, refit } from './bone-map.js';

// Which node a track drives, and how Godot's values become that node's.

/** A node or a bone of a scene, where no model holds it. */
export interface SceneNode {
  /** Its path in the scene, and for a bone, a colon and its name. */
  path: string;
  name: string;
  parent: number;
  rest: number[];
  isJoint: boolean;
}

/** A skinned mesh of a scene, by the ids of its resources there. */
export interface SceneMesh {
  name: string;
  mesh: string;
  skin: string;
}

/** What the decoder is told of the things that a file's animations move. */
export interface Stage {
  /** For each path in a track that leads to one of them: where in the model, or in the scene. */
  paths: [inTrack: string, there: string][];
  /** Parents first. Without them, the things are a model's. */
  nodes?: SceneNode[];
  /** Those on a scene's skeleton, and its bones' names in their order. */
  meshes?: SceneMesh[];
  bones?: string[];
  /** The importer's root scale, and whether it is in the keys. */
  scale?: number;
  isScaleApplied?: boolean;
  /** A skeleton in a scene multiplies its bones' positions by this. */
  motionScale?: number;
  boneMap?: BoneMap;
}

export interface Socket {
  node: number;
  convert(path: PosePath, value: number[]): number[];
}

export type Sockets = (track: StoredTrack) => Socket | undefined;

/** Versions of Godot replace or drop the signs that they forbid in names, and the oldest also change their case. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Finds one of some nodes by its name in Godot, which numbers a name that is taken. */
function finder({ names }: Rig, nodes: number[]): (name: string) => number | undefined {
  const [exact, loose] = [(name: string) => name.replace(/[:/]/g, '_'), looseName].map(
    (spell) => new Map(nodes.toReversed().map((node) => [spell(names[node]), node])),
  );
  return (name) => exact.get(name) ?? loose.get(looseName(name)) ?? exact.get(name.replace(/_?[23]$/, ''));
}

const turned = (value: number[], turn: Quaternion): number[] => new Vector3(...value).applyQuaternion(turn).toArray();
const times = (value: number[], factor: number): number[] => value.map((own) => own * factor);

/** Godot 3 keys a bone against its rest. */
function onRest(rest: number[], { node, convert }: Socket): Socket {
  const [turn, scale] = [new Quaternion().fromArray(rest, 3), rest.slice(7)];
  const whole = (path: PosePath, value: number[]): number[] => {
    if (path === 'rotation') return new Quaternion().fromArray(value).premultiply(turn).toArray();
    const scaled = value.map((own, k) => own * scale[k]);
    return path === 'scale' ? scaled : turned(scaled, turn).map((own, k) => own + rest[k]);
  };
  return { node, convert: (path, value) => convert(path, whole(path, value)) };
}

export function sceneRig(nodes: SceneNode[]): Nodes {
  return {
    names: nodes.map(({ name }) => name),
    parents: Int32Array.from(nodes, ({ parent }) => parent),
    rest: Float64Array.from(nodes.flatMap(({ rest }) => rest)),
    joints: [...nodes.keys()].filter((node) => nodes[node].isJoint),
  };
}

export function sceneSockets({ paths, nodes = [], motionScale = 1 }: Stage, isGodot3: boolean): Sockets {
  const [places, indices] = [new Map(paths), new Map(nodes.map(({ path }, node) => [path, node]))];
  return ({ node: path, bone, shape }) => {
    const node = indices.get(`${places.get(path)}${bone ? `:${bone}` : ''}`);
    if (node === undefined || shape) return undefined;
    const factor = bone ? motionScale : 1;
    const socket: Socket = { node, convert: (own, value) => (own === 'translation' ? times(value, factor) : value) };
    return bone && isGodot3 ? onRest(nodes[node].rest, socket) : socket;
  };
}

export function modelSockets(stage: Stage, { rig, parts }: Model, isGodot3: boolean): Sockets {
  const { scale = 1, isScaleApplied, boneMap } = stage;
  const places = new Map(stage.paths);
  const all = [...rig.parents.keys()];
  const others = all.filter((node) => !rig.joints.includes(node));
  const [findBone, findNode] = [finder(rig, [...rig.joints, ...others]), finder(rig, [...others, ...rig.joints])];
  const findMesh = finder(
    rig,
    parts.map(({ node }) => node),
  );
  const fit = boneMap && refit(rig, boneMap, findBone);
  const refitted = new Set([...(fit?.bones.values() ?? [])].flatMap((node) => lineage(rig, node)));

  // The model is at its size in the game by its top nodes alone.
  const ownScale = (node: number): number => (rig.parents[node] < 0 ? scale : 1);
  const plain = (node: number): Socket => ({
    node,
    convert: (path, value) =>
      path === 'rotation' ? value : times(value, ownScale(node) / (path !== 'scale' && isScaleApplied ? scale : 1)),
  });
  const storedRest = (node: number): number[] =>
    [...rig.rest.subarray(node * POSE, (node + 1) * POSE)].map((own, k) =>
      k < 3 || k > 6 ? own / ownScale(node) : own,
    );

  return ({ node: path, bone, shape }) => {
    const name = places.get(path)?.split('/').at(-1);
    if (name === undefined) return undefined;
    const node = bone ? (fit?.bones.get(bone) ?? findBone(bone)) : (shape ? findMesh : findNode)(name);
    if (node === undefined) return undefined;
    if (!bone) return refitted.has(node) ? undefined : plain(node);
    if (!fit) return isGodot3 ? onRest(storedRest(node), plain(node)) : plain(node);
    // The axes of a bone beyond the mapped ones depend on the version of Godot, so it stays at rest.
    if (!refitted.has(node)) return undefined;
    const above = fit.axes[rig.parents[node]] ?? new Quaternion();
    const convert = (own: PosePath, value: number[]): number[] => {
      if (own === 'translation') return times(turned(value, above), fit.unit / parentScale(rig, node));
      if (own === 'scale') return [...restValue(rig, node, own)];
      return above
        .clone()
        .multiply(new Quaternion().fromArray(value))
        .multiply(fit.axes[node].clone().invert())
        .toArray();
    };
    return { node, convert };
  };
}
