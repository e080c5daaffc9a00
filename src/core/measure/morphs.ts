import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import type { Cluster } from '../motion/clusters.js';
import { matrixAt } from '../motion/kinematics.js';
import type { Model, Part } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { nextCorner, topologyOf } from '../motion/topology.js';
import { lengthAt } from './faces.js';
import type { SampledClip } from './sampled-clip.js';
import { jointOf, skinBonesOf } from './skin-shape.js';
import { boneMatricesAt } from './skin-strain.js';

/** The morph targets of one mesh, over all its primitives. */
export interface MorphedMesh {
  node: number;
  /** Its first primitive, which has its name, target names and rest weights. */
  part: Part;
  clusters: Cluster[];
  /** World units in one unit of mesh space. */
  unit: number;
  /** Per target, the furthest that it moves a vertex at weight 1, in world units. */
  reaches: number[];
}

export const morphedMeshesOf = lazy((model: Model): MorphedMesh[] => {
  const meshes = new Map<number, MorphedMesh>();
  for (const cluster of surfaceOf(model).clusters) {
    const { part, morphs } = cluster;
    if (morphs.length === 0) continue;
    const { firstBones, units } = skinBonesOf(model);
    const unit = units.get(firstBones.get(part) as number) as number;
    const mesh = meshes.get(part.node) ?? {
      node: part.node,
      part,
      clusters: [],
      unit,
      reaches: part.morphs.map(() => 0),
    };
    meshes.set(part.node, mesh);
    mesh.clusters.push(cluster);
    for (const { target, reach } of morphs) mesh.reaches[target] = Math.max(mesh.reaches[target] ?? 0, reach * unit);
  }
  return [...meshes.values()];
});

/** A part's weights on a frame: the clip's, or else the mesh's own. */
export function weightsOn({ motion }: SampledClip, part: Part, frame: number): ArrayLike<number> {
  return motion.weightsAt(part.node, frame) ?? part.restWeights;
}

export function morphedBy(base: Float32Array, targets: Part['morphs'], weights: ArrayLike<number> = [1]): Float32Array {
  const morphed = base.slice();
  for (const [target, offsets] of targets.entries())
    for (let at = 0; offsets && weights[target] && at < morphed.length; at++)
      morphed[at] += weights[target] * offsets[at];
  return morphed;
}

/** One target's weight on every frame: the clip's, or else the mesh's own. */
export function weightSeries(
  { motion, frames }: SampledClip,
  { node, part }: MorphedMesh,
  target: number,
): Float32Array {
  const series = new Float32Array(frames);
  const channel = motion.channel(node, 'weights');
  if (!channel || target >= channel.size) return series.fill(part.restWeights[target] ?? 0);
  for (let frame = 0; frame < frames; frame++) series[frame] = channel.values[frame * channel.size + target];
  return series;
}

/** The furthest that a vertex moves between two frames through morphs alone, in world units. */
export function morphTravel(
  { motion }: SampledClip,
  { node, clusters, unit }: MorphedMesh,
  from: number,
  to: number,
): number {
  const [before = [], after = []] = [from, to].map((frame) => motion.weightsAt(node, frame));
  let furthest = 0;
  for (const { positions, morphs } of clusters) {
    const moves = new Float32Array(positions.length);
    for (const { target, offsets } of morphs) {
      const change = after[target] - before[target];
      for (let at = 0; change && at < moves.length; at++) moves[at] += change * offsets[at];
    }
    for (let at = 0; at < moves.length; at += 3)
      furthest = Math.max(furthest, moves[at] ** 2 + moves[at + 1] ** 2 + moves[at + 2] ** 2);
  }
  return Math.sqrt(furthest) * unit;
}

/** Where a target acts most: the joint there, and the place on a frame, before morphing. */
export function siteOf(
  clip: SampledClip,
  mesh: MorphedMesh,
  target: number,
  frame: number,
): { node: number; position: Vector3 } {
  const reachIn = ({ morphs }: Cluster): number => morphs.find((morph) => morph.target === target)?.reach ?? 0;
  const { node, box, boneSet } = highest(mesh.clusters, reachIn) as Cluster;
  const { rig } = clip.character.model;
  const { bones } = skinBonesOf(clip.character.model);
  const bone = boneSet.find((own) => bones[own].node === node) ?? boneSet[0];
  return {
    node: jointOf(rig, node),
    position: new Vector3().fromArray(box).applyMatrix4(matrixAt(boneMatricesAt(clip, frame), bone)),
  };
}

/** The share of vertices that a target leaves where they are, at least. No chance makes so many offsets equal positions. */
const UNMOVED_SHARE = 0.1;

/** The targets that hold the morphed positions themselves, where glTF wants their offsets from the mesh. */
export const absoluteTargetsOf = lazy(({ clusters, reaches }: MorphedMesh): Set<number> => {
  const counts = reaches.map(() => ({ same: 0, nonZero: 0 }));
  let vertices = 0;
  for (const { positions, morphs } of clusters) {
    vertices += positions.length / 3;
    for (const { target, offsets } of morphs) {
      for (let at = 0; at < positions.length; at += 3) {
        const [x, y, z] = [offsets[at], offsets[at + 1], offsets[at + 2]];
        const isSame = x === positions[at] && y === positions[at + 1] && z === positions[at + 2];
        if (isSame) counts[target].same++;
        if (isSame || x !== 0 || y !== 0 || z !== 0) counts[target].nonZero++;
      }
    }
  }
  // Offsets are zero where nothing moves, and all equal the positions in a target that doubles the mesh's size.
  const isAbsolute = ({ same, nonZero }: { same: number; nonZero: number }): boolean =>
    nonZero === vertices && same > UNMOVED_SHARE * vertices && same < vertices;
  return new Set([...counts.keys()].filter((target) => isAbsolute(counts[target])));
});

export interface Roughness {
  /** Geary's ratio: how much offsets differ along edges, against any two of the part. Near 0 if smooth, and 1 if shuffled. */
  alongEdges: number;
  /** The same between the copies of a vertex, which a sound target moves together. */
  betweenCopies: number;
  /** The vertices that it moves by a fifth of its reach or more. Copies count once. */
  moved: number;
}

export function roughnessOf(part: Part, offsets: Float32Array): Roughness {
  const { drawn, corners, vertices } = topologyOf(part);
  const squareBetween = (a: number, b: number): number =>
    (offsets[a * 3] - offsets[b * 3]) ** 2 +
    (offsets[a * 3 + 1] - offsets[b * 3 + 1]) ** 2 +
    (offsets[a * 3 + 2] - offsets[b * 3 + 2]) ** 2;
  const sum = new Float64Array(3);
  let [squares, reach, edges, split, ofCopies] = [0, 0, 0, 0, 0];
  for (let at = 0; at < drawn.length; at++) {
    const vertex = drawn[at];
    const square = offsets[vertex * 3] ** 2 + offsets[vertex * 3 + 1] ** 2 + offsets[vertex * 3 + 2] ** 2;
    for (let k = 0; k < 3; k++) sum[k] += offsets[vertex * 3 + k];
    squares += square;
    reach = Math.max(reach, square);
    edges += squareBetween(vertex, drawn[nextCorner(at)]);
    if (vertex === corners[at]) continue;
    split += squareBetween(vertex, corners[at]);
    ofCopies += square + lengthAt(offsets, corners[at]) ** 2;
  }
  const spread = 2 * (squares - lengthAt(sum, 0) ** 2 / drawn.length);
  let moved = 0;
  for (const vertex of vertices) if (lengthAt(offsets, vertex) > Math.sqrt(reach) / 5) moved++;
  // A part that moves as one has no spread but its rounding.
  return { alongEdges: spread > 1e-4 * squares ? edges / spread : 0, betweenCopies: split / ofCopies || 0, moved };
}

export function targetName({ part }: MorphedMesh, target: number): string {
  return `morph target ${part.targetNames[target] || target} of ${part.name}`;
}
