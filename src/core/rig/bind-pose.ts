import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { highest, quantile } from '../base/series.js';
import { perBody } from '../motion/bodies-seen.js';
import { forwardKinematics, matrixAt, positionAt, restWorld } from '../motion/kinematics.js';
import { lineage, MATRIX, type Model, POSE, type Rig, type Skin, subtree } from '../motion/model.js';
import { emptyBounds, growByNodes } from '../motion/surface.js';

/** A pose of a whole rig. */
export interface RigPose {
  /** `POSE` numbers a node, in the parent's space. */
  local: Float64Array;
  world: Float64Array;
}

/** Degrees. A joint that rests further than this from how it was bound is posed. */
const POSED = 5;
/** A pose keeps bones their length, to within this share. */
const SAME_LENGTH = 0.1;
/** If fewer of the bones than this keep it, the bind matrices are not a pose of this skeleton. */
const LEAST_RIGID = 0.8;
/** Degrees by which a pose usually turns the top joint at most. Spaces with other axes differ by 90 or more. */
const NEAR_REST = 40;
/** A crouch or a jump moves the top joint up or down by less than this share of the height. */
const MOST_RISE = 0.3;
/** A body stands on the floor if its lowest joint is within this share of its height of 0. */
const ON_FLOOR = 0.1;

export function poseOf(rig: Rig, local: Float64Array): RigPose {
  return { local, world: forwardKinematics(rig.parents, local, new Float64Array(rig.parents.length * MATRIX)) };
}

const rotationOf = (matrix: Matrix4): Quaternion => {
  const rotation = new Quaternion();
  matrix.decompose(new Vector3(), rotation, new Vector3());
  return rotation.normalize();
};

/** Each joint's matrix in the space that the skin was bound in. */
function boundMatrices({ nodes, inverseBind }: Skin): Map<number, Matrix4> {
  const matrices = [...nodes].map((node, slot): [number, Matrix4] => [
    node,
    matrixAt(inverseBind as Float64Array, slot),
  ]);
  return new Map(
    matrices
      .filter(([, matrix]) => Math.abs(matrix.determinant()) > 0)
      .map(([node, matrix]) => [node, matrix.invert()]),
  );
}

/**
 * From bind space to the world. glTF does not store it: exporters use the world, the mesh's node or the armature's.
 * Of those with the right scale, the one is taken that leaves the top joint near its rest, or else stands the body on
 * the floor. Failing all, the top joint is turned as it rests, and the body reaches as low.
 */
function bindSpace({ rig, parts }: Model, skin: Skin, bound: Map<number, Matrix4>): Matrix4 {
  const rest = restWorld(rig);
  const top = highest(bound.keys(), (node) => subtree(rig, node).length) as number;
  const [topBound, topRest] = [bound.get(top) as Matrix4, matrixAt(rest, top)];
  const owners = [
    ...parts.filter(({ skinning }) => skinning?.skin === skin).map(({ node }) => node),
    ...lineage(rig, top).slice(1),
  ];
  const heightsIn = (space: Matrix4): number[] => {
    const heights = [...bound.values()].map(
      (matrix) => new Vector3().setFromMatrixPosition(matrix).applyMatrix4(space).y,
    );
    return [quantile(heights, 0), quantile(heights, 1)];
  };
  const candidates = [new Matrix4(), ...owners.map((node) => matrixAt(rest, node))].flatMap((space) => {
    const placed = space.clone().multiply(topBound);
    if (!(Math.abs(Math.cbrt(placed.determinant() / topRest.determinant()) - 1) < SAME_LENGTH)) return [];
    const [low, high] = heightsIn(space);
    const turn = rotationOf(placed).angleTo(rotationOf(topRest)) * DEGREES;
    const shift = new Vector3()
      .setFromMatrixPosition(placed)
      .sub(positionAt(rest, top))
      .divideScalar(high - low);
    return { space, turn, shift, stands: Math.abs(low) < ON_FLOOR * (high - low) };
  });
  const standing = candidates.filter(({ stands }) => stands);
  const isLying = standing.length > 0 && !standsAtRest(rig, [...bound.keys()]);
  const usable = standing.filter(
    ({ turn, shift }) => (turn < NEAR_REST && Math.abs(shift.y) < MOST_RISE) || (isLying && shift.y > 0),
  );
  // The least turn in whole degrees wins. The shift, held under 1, only settles ties.
  const best = highest(usable, ({ turn, shift }) => -Math.round(turn) - Math.min(shift.length(), 0.9));
  if (best) return best.space;
  const space = topRest.multiply(topBound.clone().invert());
  const rise = growByNodes(emptyBounds(), rest, bound.keys()).min[1] - heightsIn(space)[0];
  return space.premultiply(new Matrix4().makeTranslation(0, rise, 0));
}

/** Whether the joints at rest are taller than they are wide or long, as no body saved lying down is. */
function standsAtRest(rig: Rig, joints: number[]): boolean {
  const { min, max } = growByNodes(emptyBounds(), restWorld(rig), joints);
  return 2 * (max[1] - min[1]) > Math.max(max[0] - min[0], max[2] - min[2]);
}

/** The pose that the largest skin was bound in, if the file was saved in another. */
export const bindPoseOf = perBody((model: Model): RigPose | undefined => {
  const { rig } = model;
  const skin = highest(
    model.skins.filter(({ inverseBind }) => inverseBind),
    ({ nodes }) => nodes.length,
  );
  const bound = skin ? boundMatrices(skin) : new Map<number, Matrix4>();
  // Sketchfab adds a top joint with an identity matrix, which is in another space than the joints that were bound.
  const added = [...bound].filter(([node, matrix]) => !bound.has(rig.parents[node]) && matrix.equals(new Matrix4()));
  for (const [node] of added) bound.delete(node);
  const bones = [...bound.keys()].filter((node) => bound.has(rig.parents[node]));
  const boundLocal = (node: number): Matrix4 =>
    (bound.get(rig.parents[node]) as Matrix4)
      .clone()
      .invert()
      .multiply(bound.get(node) as Matrix4);
  const isPosed = (node: number): boolean =>
    rotationOf(boundLocal(node)).angleTo(new Quaternion().fromArray(rig.rest, node * POSE + 3).normalize()) * DEGREES >
    POSED;
  const isRigid = (node: number): boolean => {
    const lengths = [
      new Vector3().setFromMatrixPosition(boundLocal(node)),
      new Vector3().fromArray(rig.rest, node * POSE),
    ].map((offset) => offset.length());
    return Math.abs(lengths[0] - lengths[1]) <= SAME_LENGTH * lengths[1] + 1e-5;
  };
  if (!skin || !bones.some(isPosed) || bones.filter(isRigid).length < LEAST_RIGID * bones.length) return undefined;

  const space = bindSpace(model, skin, bound);
  const local = rig.rest.slice();
  const worlds: Matrix4[] = [];
  for (let node = 0; node < rig.parents.length; node++) {
    const above = worlds[rig.parents[node]] ?? new Matrix4();
    const [translation, rotation, scale] = [
      new Vector3().fromArray(local, node * POSE),
      new Quaternion().fromArray(local, node * POSE + 3).normalize(),
      new Vector3().fromArray(local, node * POSE + 7),
    ];
    const matrix = bound.get(node);
    if (matrix) above.clone().invert().multiply(space).multiply(matrix).decompose(translation, rotation, scale);
    local.set([...translation, ...rotation, ...scale], node * POSE);
    worlds[node] = above.clone().multiply(new Matrix4().compose(translation, rotation, scale));
  }
  return local.every(Number.isFinite) ? poseOf(rig, local) : undefined;
});

/** The most neutral pose that the file stores. */
export function storedPoseOf(model: Model): RigPose {
  return bindPoseOf(model) ?? { local: model.rig.rest, world: restWorld(model.rig) };
}
