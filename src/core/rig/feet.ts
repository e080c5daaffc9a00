import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, subtree } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { restAxesOf } from './axes.js';
import { bodyOf } from './body.js';
import type { Character } from './character.js';
import { groundedLimbsOf } from './grounded-limbs.js';
import { referenceOf, referencePosition } from './reference-pose.js';
import { isHumanoid, SIDES } from './roles.js';
import { sizeOf } from './size.js';

/** Shares of the character’s size: how high over the sole an ankle can be, where the rest pose may be a stride. */
const HIGHEST_ANKLE = 0.06;
/** The same where both feet rest level on the floor, which vouches for heels. */
const HIGHEST_LEVEL_ANKLE = 0.08;
/** Two feet rest level if they differ by less than this. */
const LEVEL_FEET = 0.002;
/** How high over the sole a toe joint can be. */
const HIGHEST_TOE = 0.025;
/** A joint this far beyond the ball of the foot marks the tip of the toes. */
const TOE_LENGTH = 0.025;
/** From ankle to toe tip, for a rig that ends at the ankle. */
const FOOT_LENGTH = 0.1;
/** Toes are this share of the length from ankle to ball, within the two sizes below. */
const TOES_OF_FOOT = 0.55;
/** An adult’s are 7 cm or more. */
const SHORTEST_TOES = 0.04;
/** And 9 cm or less. */
const LONGEST_TOES = 0.05;
/** A rest pose whose lowest point is within this share of its size of height 0 stands there. */
const ON_FLOOR = 0.02;
/** The same for bare joints, the lowest of which may be an ankle. */
const ON_FLOOR_BY_JOINTS = 0.07;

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

/** A humanoid's feet by their roles; any other creature's by what reaches the ground. */
export const feetOf = lazy((character: Character): Foot[] => {
  const { rig } = character.model;
  const { drivers, clusters } = bodyOf(character);
  const tops = isHumanoid(character.roles)
    ? SIDES.map((side) => character.roles.joints.get(`${side}Foot`) as number)
    : groundedLimbsOf(character);
  const parts = tops.map((joint) => subtree(rig, joint).filter((node) => node === joint || drivers.has(node)));
  return parts.map((nodes, at) => {
    const twin = isHumanoid(character.roles) && parts[1 - at].length === nodes.length ? parts[1 - at] : nodes;
    const onSole = clusters.length > 0 ? soleProbes(character, nodes) : [];
    return { joint: tops[at], nodes, probes: onSole.length > 0 ? onSole : jointProbes(character, nodes, twin) };
  });
});

/** The sole's outline: on each bone, the vertices that would touch first with the foot tipped in eight directions. */
function soleProbes(character: Character, nodes: number[]): Probe[] {
  const { model } = character;
  const { bones } = surfaceOf(model);
  const rest = referenceOf(character).world;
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

/** How far above the sole a foot's joint is at rest. */
function restClearance(character: Character, nodes: number[], node: number): number {
  const lowest = Math.min(...nodes.map((own) => referencePosition(character, own).y));
  return referencePosition(character, node).y - (restsOnFloor(character) ? Math.min(lowest, 0) : lowest);
}

/**
 * Without a mesh the joints stand in for the sole, each as far above it as at rest, within what anatomy allows.
 * `twin` is a humanoid's other foot: in a file saved in mid-stride, the lower of the two is the one that stands.
 */
function jointProbes(character: Character, nodes: number[], twin: number[]): Probe[] {
  const size = sizeOf(character).value;
  const [top] = nodes;
  const probes = nodes.map((node, at) => {
    const [own, other] = [nodes, twin].map((foot) => restClearance(character, foot, foot[at]));
    const tallestAnkle =
      Math.abs(own - other) < LEVEL_FEET * size && nodes !== twin && restsOnFloor(character)
        ? HIGHEST_LEVEL_ANKLE
        : HIGHEST_ANKLE;
    return {
      node,
      offset: new Vector3(),
      clearance: Math.min(own, other, (node === top ? tallestAnkle : HIGHEST_TOE) * size),
    };
  });
  if (!isHumanoid(character.roles)) return probes;
  const ball =
    SIDES.map((side) => character.roles.joints.get(`${side}Toes`)).find((node) => nodes.includes(node ?? -1)) ??
    nodes[Math.min(1, nodes.length - 1)];
  const start = referencePosition(character, ball);
  if (nodes.some((node) => node !== top && referencePosition(character, node).distanceTo(start) > TOE_LENGTH * size))
    return probes;
  // A rig that ends at the ball or the ankle stands on tiptoe on a point that it has no joint for.
  const ahead =
    ball === top
      ? restAxesOf(character)
          .forward?.clone()
          .setLength(FOOT_LENGTH * size)
      : start
          .clone()
          .sub(referencePosition(character, top))
          .setY(0)
          .multiplyScalar(TOES_OF_FOOT)
          .clampLength(SHORTEST_TOES * size, LONGEST_TOES * size);
  const tip = start
    .clone()
    .add(ahead ?? new Vector3())
    .setY(start.y - probes[nodes.indexOf(ball)].clearance);
  return [
    ...probes,
    { node: ball, offset: tip.applyMatrix4(matrixAt(referenceOf(character).world, ball).invert()), clearance: 0 },
  ];
}

/** Whether the rest pose stands at height 0. A BVH skeleton, for one, has its hips there instead. */
export function restsOnFloor(character: Character): boolean {
  const { bounds, clusters } = bodyOf(character);
  const share = bounds.min[1] / sizeOf(character).value;
  return share > -ON_FLOOR && share < (clusters.length > 0 ? ON_FLOOR : ON_FLOOR_BY_JOINTS);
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
