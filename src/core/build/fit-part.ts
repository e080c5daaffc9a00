// How a part's copy of the skeleton stands to the body's. The two files may differ in their unit, their up axis, the
// space of their vertices and the axes of their joints, and none of that is a difference of pose.

import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { bestFitRotation } from '../base/best-fit.js';
import { highest, median, quantile, shareWhere } from '../base/series.js';
import { lineage } from '../motion/model.js';
import type { BoundSkeleton } from './bound-skeleton.js';

export interface PartFit {
  /** From the space of the part's vertices to that of the body's. */
  placement: Matrix4;
  /** From the space of the part's vertices to that of the body's joint, for one of the part's paired nodes. */
  inverseBind(node: number): Matrix4;
}

/** One joint on both sides, each from the joint's space to its own meshes' space. */
interface Pair {
  own: Matrix4;
  other: Matrix4;
}

/** The share of the joints that must agree. The rest may have been moved, or bound in another space. */
const MOST = 0.8;
/** Degrees. Axes or bones that lie within this of each other lie alike. */
const ALIKE = 10;
/** A ratio of lengths within this factor of a unit's is that unit, on a body of another build. */
const NEAR_UNIT = 1.3;

const originOf = (matrix: Matrix4): Vector3 => new Vector3().setFromMatrixPosition(matrix);
const scaleOf = (matrix: Matrix4): number => Math.cbrt(Math.abs(matrix.determinant()));
const scaling = (factor: number): Matrix4 => new Matrix4().makeScale(factor, factor, factor);
const isNear = (a: number, b: number): boolean => Math.abs(Math.log(a / b)) < Math.log(NEAR_UNIT);

function degreesOf(matrix: Matrix4): number {
  const rotation = new Quaternion();
  matrix.decompose(new Vector3(), rotation, new Vector3());
  return rotation.normalize().angleTo(new Quaternion()) * DEGREES;
}

/** Whether a matrix changes neither the unit nor the axes. */
export function keepsSpace(matrix: Matrix4): boolean {
  return isNear(scaleOf(matrix), 1) && degreesOf(matrix) < ALIKE;
}

/** Each bone in the space of the joint that it starts at, on the part and on the body. No pose changes these. */
function bonesOf(part: BoundSkeleton, pairs: Map<number, Pair>): Vector3[][] {
  const bones = [...pairs].flatMap(([node, end]) => {
    const start = pairs.get(lineage(part.rig, node).find((above) => above !== node && pairs.has(above)) ?? -1);
    return start
      ? [(['own', 'other'] as const).map((side) => originOf(end[side]).applyMatrix4(start[side].clone().invert()))]
      : [];
  });
  const longest = Math.max(...bones.map(([, other]) => other.length()));
  return bones.filter(([own, other]) => own.length() > 0 && other.length() > 0.01 * longest);
}

/** The body's joint units in one of the part's: as the two worlds imply if the bones bear that out, else by the bones. */
function unitBetween(bones: Vector3[][], implied: number): number {
  const byWorlds = Math.abs(implied - 1) < 0.01 ? 1 : implied;
  if (bones.length === 0) return byWorlds;
  const measured = median(bones.map(([own, other]) => other.length() / own.length()));
  return [1, byWorlds, 10 ** Math.round(Math.log10(measured))].find((unit) => isNear(unit, measured)) ?? measured;
}

/** The turn, even scale and shift that best carry the part's joints onto the body's. */
function fitPositions(pairs: Pair[]): Matrix4 {
  const [own, other] = (['own', 'other'] as const).map((side) => {
    const points = pairs.map((pair) => originOf(pair[side]));
    const centre = points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
    const spokes = points.map((point) => point.sub(centre));
    return { centre, spokes, spread: Math.hypot(...spokes.map((spoke) => spoke.length())) };
  });
  const rotation = bestFitRotation(
    own.spokes.map((from, at) => ({ from, to: other.spokes[at], weight: from.length() * other.spokes[at].length() })),
  );
  return new Matrix4()
    .compose(other.centre, rotation, new Vector3().setScalar(other.spread / own.spread))
    .multiply(new Matrix4().makeTranslation(own.centre.negate()));
}

/** `nodes` pairs the part's nodes with the body's. Joints within `tolerance` world units are in the same place. */
export function fitPart(
  part: BoundSkeleton,
  body: BoundSkeleton,
  nodes: Map<number, number>,
  tolerance: number,
): PartFit {
  const byNode = new Map(
    [...nodes].map(([from, to]) => [from, { own: part.matrixOf(from), other: body.matrixOf(to) }]),
  );
  const pairs = [...byNode.values()];
  const byWorld = body.toWorld.clone().invert().multiply(part.toWorld);
  const inverseOwn = (node: number): Matrix4 => part.matrixOf(node).invert();
  if (pairs.length === 0) return { placement: byWorld, inverseBind: inverseOwn };

  const bones = bonesOf(part, byNode);
  const unit = unitBetween(
    bones,
    median(pairs.map(({ own, other }) => (scaleOf(own) * scaleOf(byWorld)) / scaleOf(other))),
  );
  const misfit = (placement: Matrix4): number => {
    const gaps = pairs.map(({ own, other }) => originOf(own).applyMatrix4(placement).distanceTo(originOf(other)));
    return (pairs.length < 5 ? Math.max(...gaps) : quantile(gaps, MOST)) * scaleOf(body.toWorld);
  };

  // If the joints have the same axes, any one of them places the part. If not, the world may, or else all their positions.
  const throughJoints = pairs.map(({ own, other }) =>
    other.clone().multiply(scaling(unit)).multiply(own.clone().invert()),
  );
  const byJoint = highest(throughJoints, (placement) => -misfit(placement)) as Matrix4;
  // A straight chain fits at any roll, so where the two disagree, the part stays as its author saw it.
  const worldAgrees = keepsSpace(byJoint.clone().invert().multiply(byWorld));
  const candidates = [
    ...(worldAgrees ? [byJoint, byWorld] : [byWorld, byJoint]),
    ...(bones.length > 2 ? [fitPositions(pairs)] : []),
  ];
  const fitting = candidates.find((placement) => misfit(placement) < tolerance);
  const placement = fitting ?? (highest(candidates, (own) => -misfit(own)) as Matrix4);

  const changeOfAxes = ({ own, other }: Pair): Matrix4 =>
    other.clone().invert().multiply(placement).multiply(own).setPosition(0, 0, 0);
  const shareAlike = fitting
    ? shareWhere(pairs.length, (at) => degreesOf(changeOfAxes(pairs[at])) < ALIKE)
    : shareWhere(bones.length, (at) => bones[at][0].angleTo(bones[at][1]) * DEGREES < 2 * ALIKE);
  const change = (node: number): Matrix4 =>
    shareAlike >= MOST ? scaling(unit) : changeOfAxes(byNode.get(node) as Pair);
  return { placement, inverseBind: (node) => change(node).multiply(inverseOwn(node)) };
}
