import { type Quaternion, Vector3 } from '../base/algebra.js';
import { commonAncestor, lineage } from '../motion/model.js';
import type { Humanoid } from '../rig/humanoid.js';
import { SIDES, type Side } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';

// The two lines by which a trunk is judged, and a model of them that needs the turns of only some joints.

/** Unit vectors: from between the hip joints to between the shoulder joints, and from the right shoulder to the left. */
export interface TrunkLines {
  trunk: Vector3;
  shoulders: Vector3;
}

/** The lines through the places of a humanoid's hip and shoulder joints. */
export function trunkLines(humanoid: Humanoid, place: (node: number) => Vector3): TrunkLines {
  const [[leftHip, rightHip], [left, right]] = (['UpperLeg', 'UpperArm'] as const).map((part) =>
    SIDES.map((side) => place(humanoid.node(`${side}${part}`) as number)),
  );
  return {
    trunk: left.clone().add(right).sub(leftHip).sub(rightHip).normalize(),
    shoulders: left.sub(right).normalize(),
  };
}

/** The joints above the hips that carry both arms, from the top down. A neck does not, whatever hangs on it. */
export function backOf(humanoid: Humanoid): number[] {
  const { rig } = humanoid.character.model;
  const top = commonAncestor(rig, [humanoid.node('leftUpperArm'), humanoid.node('rightUpperArm')] as number[]);
  const line = lineage(rig, top === humanoid.node('neck') ? rig.parents[top] : top);
  return line.slice(0, Math.max(line.indexOf(humanoid.node('hips') ?? -1), 0));
}

function placeInTPose(humanoid: Humanoid, node: number): Vector3 {
  const { pose } = humanoid;
  const parent = pose.rig.parents[node];
  if (parent < 0) return new Vector3();
  const toT = pose.rotation(parent).invert().premultiply(toTPose(humanoid).rotations[parent]);
  return pose.position(node).sub(pose.position(parent)).applyQuaternion(toT).add(placeInTPose(humanoid, parent));
}

/** Radians by which the trunk's line leans forward in the T-pose. */
export function leanOf(humanoid: Humanoid): number {
  const { y, z } = trunkLines(humanoid, (node) => placeInTPose(humanoid, node)).trunk;
  return Math.atan2(z, y);
}

/** A vector of the T-pose that turns with a joint. */
interface Link {
  node: number;
  vector: Vector3;
}

/** The way from the hips to one shoulder joint. A bone whose joint is not `known` is shared out between its neighbours. */
function linksToArm(humanoid: Humanoid, side: Side, known: Set<number>): Link[] {
  const column = [humanoid.node('hips') as number, ...backOf(humanoid).reverse()];
  const collar = humanoid.node(`${side}Shoulder`) ?? -1;
  const chain = known.has(collar) ? [...column, collar] : column;
  const places = [...chain, humanoid.node(`${side}UpperArm`) as number].map((node) => placeInTPose(humanoid, node));
  return chain.flatMap((_, at) => {
    const vector = places[at + 1].clone().sub(places[at]);
    const below = column.findLastIndex((node, other) => other === 0 || (other <= at && known.has(node)));
    const above = column.findIndex((node, other) => other >= at && known.has(node));
    if (known.has(chain[at])) return { node: chain[at], vector };
    if (above < 0) return { node: chain[below], vector };
    const [under, over] = [below, above].map((other) => places[other].distanceTo(places[at]) + 1e-9);
    return [
      { node: chain[below], vector: vector.clone().multiplyScalar(over / (under + over)) },
      { node: chain[above], vector: vector.multiplyScalar(under / (under + over)) },
    ];
  });
}

/** Makes the function that gives a rig's lines from the turns of its hips and its `known` joints, away from the T-pose. */
export function modelTrunk(
  humanoid: Humanoid,
  known: Set<number>,
): (turnOf: (node: number) => Quaternion) => TrunkLines {
  const hips = humanoid.node('hips') as number;
  const links = new Map(
    SIDES.flatMap((side): [number, Link[]][] => {
      const [thigh, arm] = [humanoid.node(`${side}UpperLeg`), humanoid.node(`${side}UpperArm`)] as number[];
      return [
        [thigh, [{ node: hips, vector: placeInTPose(humanoid, thigh).sub(placeInTPose(humanoid, hips)) }]],
        [arm, linksToArm(humanoid, side, known)],
      ];
    }),
  );
  return (turnOf) =>
    trunkLines(humanoid, (corner) =>
      (links.get(corner) as Link[]).reduce(
        (sum, { node, vector }) => sum.add(vector.clone().applyQuaternion(turnOf(node))),
        new Vector3(),
      ),
    );
}
