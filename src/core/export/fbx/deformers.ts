import { Matrix3, Matrix4, Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { matrixAt } from '../../motion/kinematics.js';
import type { Model, Part, Skin } from '../../motion/model.js';
import { storedPoseOf } from '../../rig/bind-pose.js';
import type { Welded } from './geometry.js';
import { block, field, int, type NewRecord, type ObjectList, properties, property } from './records.js';

/** The file's units in a metre. */
export const CENTIMETRES = 100;

function inCentimetres(matrix: Matrix4): Float64Array {
  return Float64Array.from(matrix.elements, (value, at) => (at >= 12 && at < 15 ? value * CENTIMETRES : value));
}

const inverseBindOf = ({ inverseBind }: Skin, slot: number): Matrix4 =>
  inverseBind ? matrixAt(inverseBind, slot) : new Matrix4();

/** Calls `visit` with each influence of a vertex, normalised. One with no weight follows the skin's first joint. */
function forEachWeight({ skinning }: Part, vertex: number, visit: (slot: number, weight: number) => void): void {
  const width = skinning?.width ?? 0;
  const weights = skinning?.weights.subarray(vertex * width, (vertex + 1) * width) ?? new Float32Array();
  const sum = weights.reduce((total, weight) => total + weight, 0);
  if (sum === 0) visit(0, 1);
  for (const [k, weight] of weights.entries())
    if (weight > 0) visit(skinning?.slots[vertex * width + k] ?? 0, weight / sum);
}

export interface BindPose {
  /** Each node's world matrix when the meshes were bound. */
  worlds: Matrix4[];
  /** For each skin, from its vertices to the world. glTF does not store it. */
  spaces: Map<Skin, Matrix4>;
}

/** A skin is placed by the topmost joint that carries weight. The matrices of joints that carry none may be anything. */
export const bindingOf = lazy((model: Model): BindPose => {
  const worlds = model.rig.names.map((_, node) => matrixAt(storedPoseOf(model).world, node));
  const [spaces, bound] = [new Map<Skin, Matrix4>(), new Set<number>()];
  for (const skin of model.skins) {
    const weighted = new Set<number>();
    for (const part of model.parts.filter(({ skinning }) => skinning?.skin === skin))
      for (let vertex = 0; vertex * 3 < part.positions.length; vertex++)
        forEachWeight(part, vertex, (slot) => weighted.add(slot));
    const slots = [...weighted]
      .filter((slot) => inverseBindOf(skin, slot).determinant() !== 0)
      .sort((a, b) => skin.nodes[a] - skin.nodes[b]);
    const top = slots.find((slot) => bound.has(skin.nodes[slot])) ?? slots[0] ?? 0;
    const placed = worlds[skin.nodes[top]]?.clone().multiply(inverseBindOf(skin, top));
    const space = placed?.determinant() ? placed : new Matrix4();
    spaces.set(skin, space);
    for (const slot of slots.filter((own) => !bound.has(skin.nodes[own]))) {
      worlds[skin.nodes[slot]] = inverseBindOf(skin, slot).invert().premultiply(space);
      bound.add(skin.nodes[slot]);
    }
  }
  return { worlds, spaces };
});

/** `meshWorld` is the world matrix of the geometry's model, at rest. `ids` are the models', by node. */
export function addSkin(
  list: ObjectList,
  geometry: bigint,
  { model, ids, skin, meshWorld }: { model: Model; ids: bigint[]; skin: Skin; meshWorld: Matrix4 },
  { points }: Welded,
): void {
  const { worlds, spaces } = bindingOf(model);
  const weights = Array.from(skin.nodes, () => new Map<number, number>());
  for (const [point, { part, vertex }] of points.entries())
    forEachWeight(part, vertex, (slot, weight) => weights[slot].set(point, (weights[slot].get(point) ?? 0) + weight));
  const id = list.addTo(geometry, 'Deformer', '', 'Skin', [
    field('Version', int(101)),
    field('Link_DeformAcuracy', 50),
    field('SkinningType', 'Linear'),
  ]);
  for (const [slot, node] of skin.nodes.entries()) {
    const own = weights[slot];
    const link =
      own.size > 0
        ? inverseBindOf(skin, slot)
            .invert()
            .premultiply(spaces.get(skin) as Matrix4)
        : worlds[node];
    const cluster = list.addTo(id, 'Deformer', model.rig.names[node], 'Cluster', [
      field('Version', int(100)),
      field('UserData', '', ''),
      ...(own.size > 0
        ? [field('Indexes', Int32Array.from(own.keys())), field('Weights', Float64Array.from(own.values()))]
        : []),
      field('Transform', inCentimetres(link.clone().invert().multiply(meshWorld))),
      field('TransformLink', inCentimetres(link)),
    ]);
    list.connect(ids[node], cluster);
  }
}

export function poseNode(id: bigint, matrix: Float64Array): NewRecord {
  return block('PoseNode', [field('Node', id), field('Matrix', matrix)]);
}

export function addBindPose(list: ObjectList, worlds: Map<bigint, Matrix4>): void {
  list.add('Pose', 'BindPose', 'BindPose', [
    field('Type', 'BindPose'),
    field('Version', int(100)),
    field('NbPoseNodes', int(worlds.size)),
    ...[...worlds].map(([id, world]) => poseNode(id, inCentimetres(world))),
  ]);
}

/** A channel with one shape for each morph target. Returns their ids. */
export function addBlendShapes(
  list: ObjectList,
  geometry: bigint,
  { points }: Welded,
  names: string[],
  matrix: Matrix4,
): bigint[] {
  const [linear, offset] = [new Matrix3().setFromMatrix4(matrix), new Vector3()];
  const deformer = list.addTo(geometry, 'Deformer', '', 'BlendShape', [field('Version', int(100))]);
  return names.map((name, target) => {
    const [moved, offsets]: number[][] = [[], []];
    for (const [point, { part, vertex }] of points.entries()) {
      offset.fromArray(part.morphs[target]?.subarray(vertex * 3, vertex * 3 + 3) ?? [0, 0, 0]);
      // Readers drop a shape that lists no point.
      if (offset.lengthSq() === 0 && (moved.length > 0 || point < points.length - 1)) continue;
      moved.push(point);
      offsets.push(...offset.applyMatrix3(linear));
    }
    const percent = 100 * (points[0].part.restWeights[target] ?? 0);
    const channel = list.addTo(deformer, 'Deformer', name, 'BlendShapeChannel', [
      field('Version', int(100)),
      properties(property('DeformPercent', 'Number', percent)),
      field('DeformPercent', percent),
      field('FullWeights', Float64Array.of(100)),
    ]);
    list.addTo(channel, 'Geometry', name, 'Shape', [
      field('Version', int(100)),
      field('Indexes', Int32Array.from(moved)),
      field('Vertices', Float64Array.from(offsets, Math.fround)),
      field('Normals', new Float64Array(offsets.length)),
    ]);
    return channel;
  });
}
