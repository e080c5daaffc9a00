import { Box3, Vector3 } from '../base/algebra.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, subtree } from '../motion/model.js';
import { bodyOf, restBoxes } from './body.js';
import type { Character } from './character.js';
import { jointNamesOf } from './joint-name.js';
import { poseSamplesOf } from './pose-samples.js';
import { referenceOf, referencePosition } from './reference-pose.js';
import { reachOf, sizeOf } from './size.js';
import { skeletonsOf } from './skeleton.js';

// The feet of a body that has no roles: the ends of the limbs that it stands on.

/** More limb ends than this on the ground are a skirt’s or a plant’s, not feet. */
const MOST_FEET = 16;
/** A limb reaches the ground if its skin comes within this share of the body’s height of the bottom. */
const LOW_ON_MESH = 0.06;
/** The same in a clip, where it bobs. */
const LOW_IN_STRIDE = 0.08;
/** The same for bare joints, which lie inside the foot. */
const LOW_ON_JOINTS = 0.1;
/** A joint that moves more of the body than this share of its size is a leg, not a foot. */
const FOOT_REACH = 0.3;
/** A body on legs is at least this share of its size high. */
const FLATTEST = 0.15;
/** Two limb ends stand in one place if their prints, grown by this share of the size, overlap by this share of the smaller. */
const [SAME_PLACE, OVERLAP] = [0.01, 0.4];
/** A file may be saved rearing or sitting, so a second pair of limbs also stands if it is low in this share of so many of its clips' poses. */
const [OFTEN, POSES] = [0.4, 24];
/** A quadruped's two pairs of feet are this share of its size apart, or more. */
const BODY_LENGTH = 0.2;
/** Twins' bones are as long as each other within this share, whatever the pose. */
const TWIN_LENGTH = 0.05;

/** The highest joint of each foot, or none if the body does not stand on limbs. */
export function groundedLimbsOf(character: Character): number[] {
  const atRest = oneToAPlace(character, endsOf(character, lowAtRest(character)));
  const pairs = (ends: number[]): number[] =>
    ends.filter((end) => ends.some((other) => other !== end && areTwins(character, end, other)));
  const played =
    atRest.length === 2 ? oneToAPlace(character, endsOf(character, [...atRest, ...lowInClips(character)])) : [];
  const ends =
    pairs(played).length === 4 && isOneBehindOther(character, atRest, pairs(played)) ? pairs(played) : atRest;
  // Legs come in pairs. One end beside four or more is a tail, or something held.
  const feet = ends.length > 4 && pairs(ends).length === ends.length - 1 ? pairs(ends) : ends;
  return feet.length >= 2 && feet.length <= MOST_FEET ? feet : [];
}

/** Whether the other pair of four ends is before or behind `pair`, as forelegs are. Long arms hang beside the legs. */
function isOneBehindOther(character: Character, pair: number[], all: number[]): boolean {
  const middleOf = (ends: number[]): Vector3 =>
    ends
      .reduce((sum, end) => sum.add(referencePosition(character, end)), new Vector3())
      .setY(0)
      .divideScalar(ends.length);
  const others = all.filter((end) => !pair.includes(end));
  return others.length === 2 && middleOf(pair).distanceTo(middleOf(others)) > BODY_LENGTH * sizeOf(character).value;
}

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
  const depthOf = (node: number): number => lineage(character.model.rig, node).length;
  const kept = new Map<number, Box3>();
  for (const top of ends
    .toSorted((a, b) => referencePosition(character, a).y - referencePosition(character, b).y)
    .slice(0, 4 * MOST_FEET)) {
    const print = printOf(top);
    const isTaken = [...kept].some(
      ([other, box]) =>
        // Feet of one body are as deep in its hierarchy as each other, and may touch.
        depthOf(top) !== depthOf(other) &&
        areaOf(box.clone().intersect(print)) > OVERLAP * Math.min(areaOf(box), areaOf(print)),
    );
    if (!isTaken) kept.set(top, print);
  }
  return [...kept.keys()].sort((a, b) => a - b);
}

/** Whether two ends hang on as many bones, as long in all. */
function areTwins(character: Character, a: number, b: number): boolean {
  const { rig } = character.model;
  const [one, other] = [
    [a, b],
    [b, a],
  ].map(([end, mate]) =>
    lineage(rig, end).filter((node) => rig.parents[node] >= 0 && !lineage(rig, mate).includes(node)),
  );
  const lengthOf = (bones: number[]): number =>
    bones.reduce(
      (sum, node) =>
        sum + referencePosition(character, node).distanceTo(referencePosition(character, rig.parents[node])),
      0,
    );
  return one.length === other.length && Math.abs(lengthOf(one) - lengthOf(other)) <= TWIN_LENGTH * lengthOf(one);
}

function lowAtRest(character: Character): number[] {
  const { bounds, clusters, joints } = bodyOf(character);
  // What lies flat, such as a bow, reaches the ground with all of itself.
  if (bounds.max[1] - bounds.min[1] < FLATTEST * sizeOf(character).value) return [];
  const limit = bounds.min[1] + (clusters.length > 0 ? LOW_ON_MESH : LOW_ON_JOINTS) * (bounds.max[1] - bounds.min[1]);
  return clusters.length > 0
    ? [...restBoxes(character)].filter(([, box]) => box.min[1] < limit).map(([node]) => node)
    : joints.filter((joint) => referencePosition(character, joint).y < limit);
}

/** The nodes whose surface is often at the body's bottom as it plays. Each carries its box at rest along. */
function lowInClips(character: Character): number[] {
  const all = poseSamplesOf(character.model);
  const poses = all.filter((_, at) => at % Math.ceil(all.length / POSES) === 0);
  const boxes = [...restBoxes(character)];
  const counts = boxes.map(() => 0);
  for (const { world } of poses) {
    const posed = boxes.map(([node, { min, max }]) =>
      new Box3(new Vector3(...min), new Vector3(...max)).applyMatrix4(
        matrixAt(world, node).multiply(matrixAt(referenceOf(character).world, node).invert()),
      ),
    );
    const { min, max } = posed.reduce((whole, box) => whole.union(box), new Box3());
    if (max.y - min.y < FLATTEST * sizeOf(character).value) continue;
    for (const [at, box] of posed.entries()) if (box.min.y < min.y + LOW_IN_STRIDE * (max.y - min.y)) counts[at]++;
  }
  return boxes.flatMap(([node], at) => (counts[at] > OFTEN * poses.length ? node : []));
}

/** The limbs' ends among nodes that are low. */
function endsOf(character: Character, low: number[]): number[] {
  const { rig } = character.model;
  const trunk = new Set(lineage(rig, bodyOf(character).hips));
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
