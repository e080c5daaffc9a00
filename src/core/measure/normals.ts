import { Matrix4, Vector3 } from '../base/algebra.js';
import { bestFitRotation } from '../base/best-fit.js';
import { lazy } from '../base/lazy.js';
import { sameKeys } from '../motion/interpolate.js';
import type { Part } from '../motion/model.js';
import { topologyOf } from '../motion/topology.js';
import { areaVector, facesOf, lengthAt } from './faces.js';
import { morphedBy } from './morphs.js';

// How a part's normals lie against its faces, in mesh space. `signs` is -1 for a triangle whose front is its other side.

/** A normal under this length has no direction. */
const LEAST_LENGTH = 1e-4;

export const hasDirection = (length: number): boolean => length > LEAST_LENGTH && length < Infinity;

export interface Agreement {
  /** Per triangle, the cosine between its front and the mean of its normals. NaN if one of them has no direction. */
  cosines: Float32Array;
  /** The mean cosine, by area: over 0.8 in a sound mesh, and 0 where normals have nothing to do with faces. */
  mean: number;
  /** The mean length of a triangle's mean normal: 1 where normals vary smoothly, and about 0.5 for random ones. */
  smoothness: number;
  /** Per axis of the faces, the sum of the normals by area on that axis. Each is a third of that axis in a sound, round mesh. */
  axes: Vector3[];
}

/** Writes the mean of a triangle's unit normals into `out`, and returns its length. */
function meanNormal(normals: Float32Array, drawn: ArrayLike<number>, triangle: number, out: Float64Array): number {
  out.fill(0);
  for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
    const length = lengthAt(normals, drawn[corner]);
    if (!hasDirection(length)) return Number.NaN;
    for (let k = 0; k < 3; k++) out[k] += normals[drawn[corner] * 3 + k] / length / 3;
  }
  return Math.max(lengthAt(out, 0), LEAST_LENGTH);
}

/** Of all triangles, or `among` those marked 1. */
export function agreementOf(part: Part, normals: Float32Array, signs: Int8Array, among?: Uint8Array): Agreement {
  const { drawn } = topologyOf(part);
  const faces = facesOf(part);
  const cosines = new Float32Array(signs.length).fill(1);
  const [normal, sums] = [new Float64Array(3), new Float64Array(9)];
  let whole = 0;
  let smooth = 0;
  for (let triangle = 0; triangle < cosines.length; triangle++) {
    const area = lengthAt(faces, triangle);
    if (!(area > 0) || among?.[triangle] === 0) continue;
    const length = meanNormal(normals, drawn, triangle, normal);
    let along = 0;
    for (let k = 0; k < 3; k++) along += normal[k] * faces[triangle * 3 + k];
    cosines[triangle] = (signs[triangle] * along) / area / length;
    if (Number.isNaN(length)) continue;
    whole += area;
    smooth += area * length;
    for (let cell = 0; cell < 9; cell++)
      sums[cell] += (signs[triangle] * faces[triangle * 3 + Math.floor(cell / 3)] * normal[cell % 3]) / length;
  }
  const axes = [0, 3, 6].map((at) => new Vector3().fromArray(sums, at).divideScalar(whole || 1));
  return { cosines, mean: whole ? axes[0].x + axes[1].y + axes[2].z : 1, smoothness: whole ? smooth / whole : 1, axes };
}

const lastAgreementOf = lazy((_: Part): { signs?: Int8Array; agreement?: Agreement } => ({}));

/** The same for a part's own `normals`. It is kept, since other files may show the part alike. */
export function ownAgreementOf(part: Part, normals: Float32Array, signs: Int8Array): Agreement {
  const last = lastAgreementOf(part);
  if (!last.agreement || !sameKeys(last.signs ?? [], signs))
    return Object.assign(last, { signs, agreement: agreementOf(part, normals, signs) }).agreement;
  return last.agreement;
}

/** The volume that `axes` span, against a ball's. Under it, normals lie in a plane or along a line, and many turns fit them. */
const LEAST_SPREAD = 0.1;

/** The one rotation or reflection that best carries all faces onto their normals. None for a card or a tube. */
export function turnOf({ axes }: Agreement): Matrix4 | undefined {
  const volume = 27 * axes[0].dot(axes[1].clone().cross(axes[2]));
  if (Math.abs(volume) < LEAST_SPREAD) return undefined;
  const sign = Math.sign(volume);
  const pairs = axes.map((axis, k) => ({
    from: new Vector3().setComponent(k, sign),
    to: axis,
    weight: axis.length(),
  }));
  const turn = new Matrix4().makeRotationFromQuaternion(bestFitRotation(pairs)).scale(new Vector3(sign, sign, sign));
  // Nearly all come from an exchange of axes, which can be undone exactly.
  const whole = turn.elements.map(Math.round);
  return turn.elements.every((cell, at) => Math.abs(cell - whole[at]) < 0.1) ? turn.fromArray(whole) : turn;
}

/** What `mean` would be with a turn undone. */
export function meanUnder({ axes }: Agreement, turn: Matrix4): number {
  return axes.reduce((sum, axis, k) => sum + axis.dot(new Vector3().setFromMatrixColumn(turn, k)), 0);
}

/** The cosine from which a triangle is lit well, and how far under that a target's normal offsets must take it. */
const [LIT, SPOILED] = [0.8, 0.3];

/** Per triangle, 1 if a morph target at full weight would be lit better with no normal offsets at all. */
export function spoiledBy(part: Part, normals: Float32Array, target: number, signs: Int8Array): Uint8Array {
  const { drawn } = topologyOf(part);
  const spoiled = new Uint8Array(signs.length);
  const turns = part.morphNormals?.[target];
  if (!turns) return spoiled;
  const [positions, morphed] = [morphedBy(part.positions, [part.morphs[target]]), morphedBy(normals, [turns])];
  const [face, normal] = [new Float64Array(3), new Float64Array(3)];
  const cosine = (own: Float32Array, triangle: number): number => {
    const length = meanNormal(own, drawn, triangle, normal);
    return (
      (signs[triangle] * (normal[0] * face[0] + normal[1] * face[1] + normal[2] * face[2])) / length / lengthAt(face, 0)
    );
  };
  for (let triangle = 0; triangle < spoiled.length; triangle++) {
    const at = triangle * 3;
    if (lengthAt(turns, drawn[at]) + lengthAt(turns, drawn[at + 1]) + lengthAt(turns, drawn[at + 2]) < SPOILED)
      continue;
    areaVector(positions, drawn, triangle, face);
    spoiled[triangle] = Number(cosine(normals, triangle) > LIT && !(cosine(morphed, triangle) > LIT - SPOILED));
  }
  return spoiled;
}
