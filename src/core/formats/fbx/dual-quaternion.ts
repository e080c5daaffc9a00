import { Matrix4, Quaternion, Vector3 } from '../../base/algebra.js';
import { length, listed } from '../../base/text.js';

import type { FBXBlendShapeChannelData } from './babylon/index.js';
import type { Geometry } from './geometry.js';
import { type FbxScene, warn } from './scene.js';
import type { Binding } from './skinning.js';
import { type BakedTransform, worldMatrices } from './transforms.js';

// glTF blends a skin's matrices, and a dual-quaternion skin blends their rigid motions, which keeps volume in a twist.
// The difference changes with the pose. For a skin that holds one pose, a morph target makes it up exactly.

const TARGET_NAME = 'DualQuaternion';
/** Metres. A smaller difference needs no morph target. */
const UNSEEN = 1e-5;
/** The difference in a take is measured on so many of its frames, and on about so many control points. */
const [MEASURED_FRAMES, MEASURED_POINTS] = [8, 4000];
/** A blend that keeps less of the volume than this has collapsed, and no offset under it could undo that. */
const COLLAPSED = 0.01;

/** A cluster's motion from geometry space to the world. */
interface Motion {
  matrix: Matrix4;
  scale: Vector3;
  real: number[];
  dual: number[];
}

function motionOf(matrix: Matrix4): Motion {
  const [place, turn, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(place, turn, scale);
  const dual = new Quaternion(place.x / 2, place.y / 2, place.z / 2, 0).multiply(turn);
  return { matrix, scale, real: turn.toArray(), dual: dual.toArray() };
}

/** A control point's blended matrix, and how far from its place under that matrix the file's own skinning puts it. */
function compare(
  binding: Binding,
  motions: Motion[],
  point: number,
  place: Vector3,
): { linear: Matrix4; gap: Vector3 } {
  const { starts, counts, clusters, weights } = binding.influences;
  const [linear, scale] = [new Matrix4().multiplyScalar(0), new Vector3()];
  const [real, dual] = [new Float64Array(4), new Float64Array(4)];
  for (let at = starts[point]; at < starts[point] + counts[point]; at++) {
    const own = motions[clusters[at]];
    // Of a rotation's two quaternions, the one nearer to those so far.
    const sign = real.reduce((dot, part, k) => dot + part * own.real[k], 0) < 0 ? -1 : 1;
    for (let k = 0; k < 4; k++) {
      real[k] += sign * weights[at] * own.real[k];
      dual[k] += sign * weights[at] * own.dual[k];
    }
    for (let k = 0; k < 16; k++) linear.elements[k] += weights[at] * own.matrix.elements[k];
    scale.addScaledVector(own.scale, weights[at]);
  }
  if (counts[point] < 2) return { linear, gap: new Vector3() };
  const turn = new Quaternion().fromArray(real);
  const { x, y, z } = new Quaternion().fromArray(dual).multiply(turn.clone().conjugate());
  const shift = new Vector3(x, y, z).multiplyScalar(2 / turn.lengthSq());
  const rigid = place.clone().multiply(scale).applyQuaternion(turn.normalize()).add(shift);
  return {
    linear,
    gap: rigid.sub(place.clone().applyMatrix4(linear)).multiplyScalar(binding.dualShares?.[point] ?? 0),
  };
}

export interface DualSkin {
  binding: Binding;
  geometry: Geometry;
  /** From geometry space to the mesh node's. */
  geometric: Matrix4;
}

function motionsAt(scene: FbxScene, { binding, geometric }: DualSkin, pose: BakedTransform[], frame: number): Motion[] {
  const worlds = worldMatrices(scene, pose, frame);
  const unit = new Vector3().setScalar(scene.bakedUnit);
  return binding.clusters.map(({ model, meshToBone }) =>
    motionOf(worlds[model].clone().scale(unit).multiply(meshToBone).multiply(geometric)),
  );
}

/** Metres. */
function largestGap({ binding, geometry }: DualSkin, motions: Motion[]): number {
  const points = binding.influences.counts.length;
  let largest = 0;
  for (let point = 0; point < points; point += Math.ceil(points / MEASURED_POINTS)) {
    const { gap } = compare(binding, motions, point, new Vector3().fromArray(geometry.positions, point * 3));
    largest = Math.max(largest, gap.length() || 0);
  }
  return largest;
}

function corrective({ binding, geometry }: DualSkin, motions: Motion[]): FBXBlendShapeChannelData {
  const indices = Uint32Array.from(binding.influences.counts.keys());
  const vertices = new Float64Array(indices.length * 3);
  for (const point of indices) {
    const place = new Vector3().fromArray(geometry.positions, point * 3);
    const { linear, gap } = compare(binding, motions, point, place);
    if (!(linear.determinant() / motions[0].matrix.determinant() > COLLAPSED)) continue;
    gap.applyMatrix4(linear.setPosition(0, 0, 0).invert()).toArray(vertices, point * 3);
  }
  const shapes = [{ indices, vertices, normals: null }];
  return { name: TARGET_NAME, id: NaN, deformPercent: 100, shapes, fullWeights: null, diagnostics: [] };
}

export interface DualSkinError {
  mesh: string;
  /** Metres that linear skinning was found to be off. */
  gap: number;
  /** The morph target that makes up for it, if one can. */
  corrective?: FBXBlendShapeChannelData;
}

/** `poses` are the rest pose and then each take. */
export function measureDualSkin(scene: FbxScene, skin: DualSkin, poses: BakedTransform[][]): DualSkinError {
  const [rest, ...moments] = poses.flatMap((pose) => {
    const frames = pose[0].rotation.length / 4;
    const count = Math.min(frames, MEASURED_FRAMES);
    return Array.from({ length: count }, (_, at) => motionsAt(scene, skin, pose, Math.floor((at * frames) / count)));
  });
  const isAtRest = (motions: Motion[]): boolean => motions.every(({ matrix }, at) => matrix.equals(rest[at].matrix));
  const gap = Math.max(...[rest, ...moments].map((motions) => largestGap(skin, motions)));
  const isMadeUp = gap > UNSEEN && moments.every(isAtRest);
  return { mesh: skin.geometry.name, gap, corrective: isMadeUp ? corrective(skin, rest) : undefined };
}

/** One warning for all of a file's meshes. */
export function warnOfDualSkins(scene: FbxScene, errors: DualSkinError[]): void {
  if (errors.length === 0) return;
  const gap = Math.max(...errors.map((error) => (error.corrective ? 0 : error.gap)));
  const effect =
    gap > UNSEEN
      ? `Twisted joints lose volume: vertices were found up to ${length(gap)} from their places.`
      : errors.some((error) => error.corrective)
        ? `The morph target "${TARGET_NAME}" makes up for that in its one pose; set it to 0 to animate the mesh.`
        : 'Twisted joints will lose volume.';
  const meshes = listed(errors.map(({ mesh }) => `"${mesh}"`));
  warn(
    scene,
    'DUAL_QUATERNION_SKIN',
    `The skin of ${meshes} asks for dual quaternions, and glTF blends linearly. ${effect}`,
  );
}
