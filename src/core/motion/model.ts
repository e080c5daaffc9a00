import type { Clip, Keys } from '../formats/clip.js';

/** Numbers per node in a local pose: translation xyz, rotation xyzw, scale xyz, all in the parent's space. */
export const POSE = 10;
/** Where each property starts within a node's local pose. */
export const POSE_OFFSET = { translation: 0, rotation: 3, scale: 7 } as const;
/** Numbers per affine matrix: three rows of x, y, z and translation. Row 1 gives height. */
export const MATRIX = 12;

/** Every node of the scene, parents before children. */
export interface Rig {
  names: string[];
  /** Index of each node's parent, or -1. */
  parents: Int32Array;
  /** The local pose with no clip applied, `POSE` numbers a node. */
  rest: Float64Array;
  /** The nodes that make up skeletons, ascending. In a file with no skin, every node that animation moves. */
  joints: number[];
  /** Humanoid roles that the file itself declares. */
  declaredRoles: Map<string, number>;
  /** Whether the file is a VRMA, whose players take a translation from the hips and from no other joint. */
  isVrma?: boolean;
  /** The nodes on which a VRMA keys facial expressions and gaze. They are no joints. */
  expressions: number[];
  /** Each node's index in the glTF file. */
  sourceIndices: number[];
}

export interface Skin {
  /** Node of each joint slot. */
  nodes: Int32Array;
  /** Mesh space to joint space, `MATRIX` numbers a slot. Undefined means identity. */
  inverseBind?: Float64Array;
}

/** One primitive of one mesh on one node. */
export interface Part {
  name: string;
  node: number;
  /** Its place among the mesh's primitives. */
  primitive?: number;
  /** Mesh space, xyz. */
  positions: Float32Array;
  normals?: Float32Array;
  skinning?: {
    skin: Skin;
    /** Influences stored per vertex: 4, 8, ... */
    width: number;
    slots: Uint16Array;
    /** As stored; they may not sum to one. */
    weights: Float32Array;
  };
  /** Mesh-space offsets per morph target; undefined for a target that moves no vertex. */
  morphs: (Float32Array | undefined)[];
  /** The same for the normals. */
  morphNormals?: (Float32Array | undefined)[];
  restWeights: number[];
  /** The morph targets' names, where the exporter wrote them. */
  targetNames: string[];
  /** Three vertices a triangle; none for points and lines. As stored: a damaged file’s may be out of range. */
  indices: Uint8Array | Uint16Array | Uint32Array;
  triangles: number;
  hasMaterial: boolean;
  /** How its material draws it. Default: lit, opaque, and from the front only. */
  look?: { isUnlit: boolean; isSeeThrough: boolean; isDoubleSided: boolean };
}

/** A file's content as flat arrays. Lengths are in the file's units, which glTF defines as metres. */
export interface Model {
  rig: Rig;
  skins: Skin[];
  parts: Part[];
  clips: Clip[];
}

/** `node` and every node above it, nearest first. */
export function lineage(rig: Rig, node: number): number[] {
  const nodes: number[] = [];
  for (let above = node; above >= 0; above = rig.parents[above]) nodes.push(above);
  return nodes;
}

/** The value of key `index`, without a cubic key's tangents. */
export function keyValue(track: Keys, index: number): Float32Array {
  const start = (track.interpolation === 'CUBICSPLINE' ? index * 3 + 1 : index) * track.size;
  return track.values.subarray(start, start + track.size);
}

/** The lowest node that is one of `nodes` or above all of them; -1 if they are in separate trees. */
export function commonAncestor(rig: Rig, nodes: number[]): number {
  let shared = lineage(rig, nodes[0] ?? -1);
  for (const node of nodes) {
    const above = new Set(lineage(rig, node));
    shared = shared.filter((candidate) => above.has(candidate));
  }
  return shared[0] ?? -1;
}

/** `top` and every node below it, parents first. */
export function subtree(rig: Rig, top: number): number[] {
  const nodes = new Set([top]);
  for (let node = top + 1; node < rig.parents.length; node++) if (nodes.has(rig.parents[node])) nodes.add(node);
  return [...nodes];
}

/** The node of that name, a joint before a mesh that shares it; -1 if there is none. */
export function nodeNamed(rig: Rig, name: string | undefined): number {
  return rig.joints.find((node) => rig.names[node] === name) ?? rig.names.indexOf(name ?? '');
}
