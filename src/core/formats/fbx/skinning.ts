import { Matrix4 } from '../../base/algebra.js';
import { type FBXNode, getChildren } from './babylon/index.js';
import type { Geometry } from './geometry.js';
import { type ClusterWeights, gatherInfluences, type Influences } from './influences.js';
import { child, kindOf, numbersOf, textOf } from './records.js';
import { type FbxScene, warn } from './scene.js';

/** What binds one geometry to its bones. */
export interface Binding {
  /** The mesh node's world matrix when it was bound, in the file's space. */
  meshToWorld: Matrix4;
  /** Per cluster: index of its model, and mesh node space to that bone's space. */
  clusters: { model: number; meshToBone: Matrix4 }[];
  influences: Influences;
  /** Per control point, the share of its place that comes from dual quaternions. Absent in a linear skin. */
  dualShares?: Float32Array;
}

function matrixOf(cluster: FBXNode, name: string): Matrix4 | undefined {
  const values = Array.from(numbersOf(cluster, name));
  if (values.length !== 16 || !values.every(Number.isFinite)) return undefined;
  // The bottom row carries float noise that the validator rejects.
  return new Matrix4().fromArray(values.map((value, at) => (at % 4 === 3 ? Number(at === 15) : value)));
}

function dualSharesOf(skin: FBXNode, pointCount: number): Float32Array | undefined {
  const type = textOf(child(skin, 'SkinningType'));
  if (type !== 'Blend') return type === 'DualQuaternion' ? new Float32Array(pointCount).fill(1) : undefined;
  const [points, weights] = [numbersOf(skin, 'Indexes'), numbersOf(skin, 'BlendWeights')];
  const shares = new Float32Array(pointCount);
  for (let at = 0; at < points.length; at++) shares[points[at]] = weights[at] || 0;
  // 3ds Max calls every skin a blend, and gives a linear one no shares.
  return shares.some((share) => share > 0) ? shares : undefined;
}

export function readBinding(scene: FbxScene, geometryId: number, { name, positions }: Geometry): Binding | undefined {
  const { graph, models } = scene;
  const [skin, ...others] = getChildren(graph, geometryId, 'Deformer').filter(({ node }) => kindOf(node) === 'Skin');
  if (!skin) return undefined;
  if (others.length > 0)
    warn(scene, 'SKIN_DROPPED', `Mesh "${name}" has ${others.length + 1} skins; only the first is carried over.`);

  const clusters: Binding['clusters'] = [];
  const lists: ClusterWeights[] = [];
  let meshToWorld: Matrix4 | undefined;
  for (const { id, node } of getChildren(graph, skin.id, 'Deformer')) {
    const boneId = getChildren(graph, id, 'Model')[0]?.id;
    const model = models.findIndex((candidate) => candidate.id === boneId);
    const [points, weights] = [numbersOf(node, 'Indexes'), numbersOf(node, 'Weights')];
    const meshToBone = matrixOf(node, 'Transform');
    if (model < 0 || !meshToBone) {
      if (points.length > 0)
        warn(scene, 'CLUSTER_DROPPED', `Mesh "${name}" has weights with no bone or no bind matrix; they are left out.`);
      continue;
    }
    if (textOf(child(node, 'Mode')) === 'Additive') {
      warn(scene, 'ADDITIVE_SKIN', `Mesh "${name}" has additive skin clusters; their weights are normalised instead.`);
    }
    meshToWorld ??= matrixOf(node, 'TransformLink')?.multiply(meshToBone);
    const known = clusters.findIndex((cluster) => cluster.model === model);
    const cluster = known >= 0 ? known : clusters.push({ model, meshToBone }) - 1;
    lists.push({ cluster, points, weights });
  }
  const influences = gatherInfluences(Math.floor(positions.length / 3), lists);
  if (influences.weights.length === 0) return undefined;
  const dualShares = dualSharesOf(skin.node, influences.counts.length);
  return { meshToWorld: meshToWorld?.determinant() ? meshToWorld : new Matrix4(), clusters, influences, dualShares };
}
