import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { matrixAt, restPosition, restWorld } from '../motion/kinematics.js';
import { lineage, subtree } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { bodyOf, reachOf, restBoxes, sizeOf } from './body.js';
import { restAxesOf } from './heading.js';
import { highest } from './series.js';
import type { Character } from './subject.js';

/** A point of a foot that may touch the ground. */
export interface Probe {
  node: number;
  /** In the node's space. */
  offset: Vector3;
  /** How far above the sole it is when the foot stands flat, in world units. */
  clearance: number;
}

export interface Foot {
  /** The highest joint of the foot. */
  joint: number;
  nodes: number[];
  probes: Probe[];
}

/** A humanoid's feet by their roles; any other creature's by what reaches the ground at rest. */
export const feetOf = lazy((character: Character): Foot[] => {
  const { rig } = character.model;
  const { drivers, clusters } = bodyOf(character);
  const tops = isHumanoid(character.roles)
    ? SIDES.map((side) => character.roles.joints.get(`${side}Foot`) as number)
    : groundedLimbs(character);
  const feet = tops.map((joint) => {
    const nodes = subtree(rig, joint).filter((node) => node === joint || drivers.has(node));
    const onSole = clusters.length > 0 ? soleProbes(character, nodes) : [];
    return { joint, nodes, probes: onSole.length > 0 ? onSole : jointProbes(character, joint, nodes) };
  });
  return feet.length >= 2 && feet.length <= 16 ? feet : [];
});

function groundedLimbs(character: Character): number[] {
  const { rig } = character.model;
  const { bounds, clusters, joints, hips } = bodyOf(character);
  const limit = bounds.min[1] + (clusters.length > 0 ? 0.06 : 0.1) * (bounds.max[1] - bounds.min[1]);
  const low =
    clusters.length > 0
      ? [...restBoxes(character)].filter(([, box]) => box.min[1] < limit).map(([node]) => node)
      : joints.filter((joint) => restPosition(rig, joint).y < limit);
  const trunk = new Set(lineage(rig, hips));
  const limbs = new Set(
    low.filter(
      (node) =>
        !trunk.has(node) &&
        !lineage(rig, node).some((above) => /tail|cape|skirt|robe/i.test(rig.names[above]) && !trunk.has(above)),
    ),
  );
  const main = new Set(skeletonsOf(character.model)[0]?.nodes);
  // On a low creature a whole set of legs can be near the ground, and the feet are its ends.
  const ends = new Set(
    [...limbs].filter(
      (node) =>
        reachOf(character)[node] < 0.3 ||
        ![...limbs].some((other) => other !== node && lineage(rig, other).includes(node)),
    ),
  );
  return [...ends]
    .filter(
      (node) =>
        lineage(rig, node).some((above) => main.has(above)) &&
        !lineage(rig, node)
          .slice(1)
          .some((above) => ends.has(above)),
    )
    .sort((a, b) => a - b);
}

/** The sole's outline: on each bone, the vertices that would touch first with the foot tipped in eight directions. */
function soleProbes(character: Character, nodes: number[]): Probe[] {
  const { model } = character;
  const { bones } = surfaceOf(model);
  const rest = restWorld(model.rig);
  return nodes.flatMap((node) => {
    const points = bodyOf(character)
      .clusters.filter((cluster) => cluster.node === node)
      .flatMap(({ positions, boneSet }) => {
        const bone = bones[boneSet.find((index) => bones[index].node === node) ?? boneSet[0]];
        const toWorld = matrixAt(rest, node).multiply(matrixAt(bone.inverseBind, 0));
        return Array.from({ length: positions.length / 3 }, (_, at) =>
          new Vector3().fromArray(positions, at * 3).applyMatrix4(toWorld),
        );
      });
    const outline = Array.from({ length: 16 }, (_, turn) => {
      const slope = turn < 8 ? 0.15 : 1.2;
      const down = new Vector3(slope * Math.cos((turn * Math.PI) / 4), -1, slope * Math.sin((turn * Math.PI) / 4));
      return highest(points, (point) => point.dot(down)) ?? [];
    }).flat();
    const toLocal = matrixAt(rest, node).invert();
    return [...new Set(outline)].map((point) => ({ node, offset: point.clone().applyMatrix4(toLocal), clearance: 0 }));
  });
}

/** Without a mesh the joints stand in for the sole, each as far above it as at rest, within what anatomy allows. */
function jointProbes(character: Character, top: number, nodes: number[]): Probe[] {
  const { rig } = character.model;
  const size = sizeOf(character).value;
  const lowest = Math.min(...nodes.map((node) => restPosition(rig, node).y));
  const sole = restsOnFloor(character) ? Math.min(lowest, 0) : lowest;
  const probes = nodes.map((node) => {
    const clearance = Math.min(restPosition(rig, node).y - sole, (node === top ? 0.06 : 0.025) * size);
    return { node, offset: new Vector3(), clearance };
  });
  if (nodes.length > 2 || !isHumanoid(character.roles)) return probes;
  // A rig that ends at the ball or the ankle stands on tiptoe on a point that it has no joint for.
  const end = nodes[nodes.length - 1];
  const ahead =
    end === top
      ? restAxesOf(character)
          .forward?.clone()
          .setLength(0.1 * size)
      : restPosition(rig, end)
          .sub(restPosition(rig, top))
          .setY(0)
          .multiplyScalar(0.55)
          .clampLength(0, 0.05 * size);
  const tip = restPosition(rig, end)
    .add(ahead ?? new Vector3())
    .setY(restPosition(rig, end).y - probes[nodes.length - 1].clearance);
  return [...probes, { node: end, offset: tip.applyMatrix4(matrixAt(restWorld(rig), end).invert()), clearance: 0 }];
}

/** Whether the rest pose stands at height 0. A BVH skeleton, for one, has its hips there instead. */
export function restsOnFloor(character: Character): boolean {
  const { bounds, clusters } = bodyOf(character);
  const share = bounds.min[1] / sizeOf(character).value;
  return share > -0.02 && share < (clusters.length > 0 ? 0.02 : 0.07);
}

/** Hip, knee and ankle of the leg that ends in `foot`. Undefined for a foot that no two bones lead to. */
export function legOf(character: Character, foot: Foot): number[] | undefined {
  const { rig } = character.model;
  const { joints } = character.roles;
  const side = SIDES.find((candidate) => joints.get(`${candidate}Foot`) === foot.joint);
  const above = lineage(rig, foot.joint);
  const leg = [
    side ? joints.get(`${side}UpperLeg`) : above[2],
    side ? joints.get(`${side}LowerLeg`) : above[1],
    foot.joint,
  ];
  const trunk = lineage(rig, bodyOf(character).hips);
  return leg.every((node) => node !== undefined && above.includes(node) && !trunk.includes(node))
    ? (leg as number[])
    : undefined;
}
