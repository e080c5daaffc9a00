import { Box3, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, subtree } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { restAxesOf } from './axes.js';
import { bodyOf, restBoxes } from './body.js';
import type { Character } from './character.js';
import { jointNamesOf } from './joint-name.js';
import { referenceOf, referencePosition } from './reference-pose.js';
import { isHumanoid, SIDES } from './roles.js';
import { reachOf, sizeOf } from './size.js';
import { skeletonsOf } from './skeleton.js';

/** More limb ends than this on the ground are a skirt’s or a plant’s, not feet. */
const MOST_FEET = 16;
/** A limb reaches the ground if its skin comes within this share of the body’s height of the bottom. */
const LOW_ON_MESH = 0.06;
/** The same for bare joints, which lie inside the foot. */
const LOW_ON_JOINTS = 0.1;
/** A joint that moves more of the body than this share of its size is a leg, not a foot. */
const FOOT_REACH = 0.3;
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

/** Two limb ends stand in one place if their prints, grown by this share of the size, overlap by this share of the smaller. */
const [SAME_PLACE, OVERLAP] = [0.01, 0.4];

/** A body on legs is at least this share of its size high. */
const FLATTEST = 0.15;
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
    : oneToAPlace(character, groundedLimbs(character));
  const parts = tops.map((joint) => subtree(rig, joint).filter((node) => node === joint || drivers.has(node)));
  const feet = parts.map((nodes, at) => {
    const twin = isHumanoid(character.roles) && parts[1 - at].length === nodes.length ? parts[1 - at] : nodes;
    const onSole = clusters.length > 0 ? soleProbes(character, nodes) : [];
    return { joint: tops[at], nodes, probes: onSole.length > 0 ? onSole : jointProbes(character, nodes, twin) };
  });
  return feet.length >= 2 && feet.length <= MOST_FEET ? feet : [];
});

/** A shin and the IK foot that is not its child stand in one place, and are one foot: the lower of them. */
function oneToAPlace(character: Character, ends: number[]): number[] {
  const size = sizeOf(character).value;
  const printOf = (top: number): Box3 => {
    const boxes = subtree(character.model.rig, top).flatMap((node) => restBoxes(character).get(node) ?? []);
    const corners = boxes.flatMap(({ min, max }) => [new Vector3(...min), new Vector3(...max)]);
    return new Box3()
      .setFromPoints((corners.length > 0 ? corners : [referencePosition(character, top)]).map((point) => point.setY(0)))
      .expandByScalar(SAME_PLACE * size);
  };
  const areaOf = (box: Box3): number => (box.isEmpty() ? 0 : (box.max.x - box.min.x) * (box.max.z - box.min.z));
  const kept = new Map<number, Box3>();
  for (const top of ends
    .toSorted((a, b) => referencePosition(character, a).y - referencePosition(character, b).y)
    .slice(0, 4 * MOST_FEET)) {
    const print = printOf(top);
    const isTaken = [...kept].some(
      ([other, box]) =>
        !areTwins(character, top, other) &&
        areaOf(box.clone().intersect(print)) > OVERLAP * Math.min(areaOf(box), areaOf(print)),
    );
    if (!isTaken) kept.set(top, print);
  }
  return [...kept.keys()].sort((a, b) => a - b);
}

/** Feet of one body are as deep in its hierarchy as each other, and may touch. */
function areTwins({ model: { rig } }: Character, a: number, b: number): boolean {
  return lineage(rig, a).length === lineage(rig, b).length;
}

function groundedLimbs(character: Character): number[] {
  const { rig } = character.model;
  const { bounds, clusters, joints, hips } = bodyOf(character);
  // What lies flat, such as a bow, reaches the ground with all of itself.
  if (bounds.max[1] - bounds.min[1] < FLATTEST * sizeOf(character).value) return [];
  const limit = bounds.min[1] + (clusters.length > 0 ? LOW_ON_MESH : LOW_ON_JOINTS) * (bounds.max[1] - bounds.min[1]);
  const low =
    clusters.length > 0
      ? [...restBoxes(character)].filter(([, box]) => box.min[1] < limit).map(([node]) => node)
      : joints.filter((joint) => referencePosition(character, joint).y < limit);
  const trunk = new Set(lineage(rig, hips));
  const isNoLeg = (node: number): boolean =>
    /tail|cape|skirt|robe/i.test(rig.names[node]) ||
    ['face', 'wing', 'fin'].includes(jointNamesOf(rig)[node].part ?? '');
  // Exporters give the vertices that have no weight to a joint of their own, at the origin.
  const isWeightless = (node: number): boolean => /^neutral_bone|_unweighted$/.test(rig.names[node]);
  const limbs = new Set(
    low.filter(
      (node) =>
        !trunk.has(node) &&
        !isWeightless(node) &&
        !['spine', 'neck', 'head'].includes(jointNamesOf(rig)[node].part ?? '') &&
        !lineage(rig, node).some((above) => isNoLeg(above) && !trunk.has(above)),
    ),
  );
  const main = new Set(skeletonsOf(character.model)[0]?.nodes);
  // On a low creature a whole set of legs can be near the ground, and the feet are its ends.
  const ends = new Set(
    [...limbs].filter(
      (node) =>
        reachOf(character)[node] < FOOT_REACH ||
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
