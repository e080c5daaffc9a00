import { DEGREES, type Quaternion, Vector3 } from '../base/algebra.js';
import { between, mean } from '../base/series.js';
import { positionAt } from '../motion/kinematics.js';
import type { Humanoid } from '../rig/humanoid.js';
import { type Role, SIDES } from '../rig/roles.js';
import { sharedJoints } from './correspondence.js';
import { backOf, leanOf, modelTrunk, type TrunkLines, trunkLines } from './trunk-model.js';
import { asRotation, beyondUnseen, swingBetween } from './turns.js';

// Equal rotations give unequal poses, because spines and collar bones are divided differently. So the back is leant, and
// the collar bones are swung, until the trunk and the line of the shoulders lie as the source's do.
//
// The fit reads only the joints that both rigs have, so swapping the rigs only changes its sign, and the way back undoes
// it. What the source does with its other joints cannot be undone, and is made up for only as far as it would show.

/** Degrees of lean that a body keeps as its own build: one whose shoulders sit far back is not made to stoop for all of it. */
const OWN_LEAN = 3;
/** Degrees from hips to chest over which that fades. A curled back needs the margin for joints that the target lacks. */
const CURLED = [10, 35] as const;
/** Degrees. Builds differ by less, so more would only hide a wrong alignment from the measurements. */
const MOST_CORRECTION = 25;
/** A fit is refined until it misses by less than these degrees, or this many times. A pass leaves about a quarter. */
const [SETTLED, MOST_PASSES] = [0.02, 12];

/** How much of the collar bones' swing the top of the back takes. */
const CHEST_SHARE = 0.5;

const CORNERS: Role[] = ['leftUpperLeg', 'rightUpperLeg', 'leftUpperArm', 'rightUpperArm'];

/** By target node, its rotation away from the T-pose, in the source's world. */
export type Aways = Map<number, Quaternion>;

/** The turns that trunk and shoulder line still need, each an axis times radians. */
type Misses = [trunk: Vector3, shoulders: Vector3];

const missesOf = (now: TrunkLines, goal: TrunkLines): Misses => [
  swingBetween(now.trunk, goal.trunk),
  swingBetween(now.shoulders, goal.shoulders),
];

/** The target joints that lean, each with the share of the shoulders' swing that it takes as well. */
function swingShares(target: Humanoid, shared: Map<number, number>): Map<number, number> {
  const back = backOf(target);
  const collars = SIDES.flatMap((side) => target.node(`${side}Shoulder`) ?? []);
  const haveCollars = collars.filter((node) => shared.has(node)).length === 2;
  const chest = Math.max(
    back.findIndex((node) => shared.has(node)),
    0,
  );
  const hasWaist = back.slice(chest + 1).some((node) => shared.has(node));
  const chestShare = haveCollars ? CHEST_SHARE * Number(hasWaist) : 1;
  return new Map([
    ...back.map((node, at): [number, number] => [node, at <= chest ? chestShare : 0]),
    ...collars.map((node): [number, number] => [node, 1]),
  ]);
}

/** Leans and swings until nothing is missed. The two are summed as vectors, so that their negatives undo them exactly. */
function fit(start: Aways, shares: Map<number, number>, measure: (aways: Aways) => Misses): Aways {
  const [lean, swing] = [new Vector3(), new Vector3()];
  const aways = new Map(start);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const [trunk, shoulders] = measure(aways);
    if (Math.max(trunk.length(), shoulders.length()) * DEGREES < SETTLED) break;
    lean.add(trunk).clampLength(0, MOST_CORRECTION / DEGREES);
    swing.add(shoulders).clampLength(0, MOST_CORRECTION / DEGREES);
    for (const [node, share] of shares) {
      const away = start.get(node);
      if (away) aways.set(node, asRotation(lean.clone().addScaledVector(swing, share)).multiply(away));
    }
  }
  return aways;
}

/** Fits one frame, given the source's world matrices and a function that poses the target and returns its own. */
type TrunkFit = (aways: Aways, sourceWorld: Float64Array, pose: (aways: Aways) => Float64Array) => Aways;

/** `turn` takes the source's world to the target's. */
export function planTrunk(source: Humanoid, target: Humanoid, turn: Quaternion): TrunkFit | undefined {
  if (CORNERS.some((role) => source.node(role) === undefined || target.node(role) === undefined)) return undefined;
  const shared = sharedJoints(source, target);
  const twins = new Map([...shared].map(([node, from]) => [from, node]));
  const [ownModel, otherModel] = [
    modelTrunk(source, new Set(twins.keys())),
    modelTrunk(target, new Set(shared.keys())),
  ];
  const shares = swingShares(target, shared);
  const allowed = OWN_LEAN / DEGREES;
  const ownLean = Math.min(Math.max(leanOf(target) - leanOf(source), -allowed), allowed);
  const turnBack = turn.clone().invert();
  const hips = target.node('hips') as number;
  const chest = backOf(target).find((node) => shared.has(node)) ?? hips;
  const curlOf = (aways: Aways): number =>
    (aways.get(chest) as Quaternion).angleTo(aways.get(hips) as Quaternion) * DEGREES;

  return (plain, sourceWorld, pose) => {
    const modelled = ownModel((node) => plain.get(twins.get(node) ?? hips) as Quaternion);
    const fitted = fit(plain, shares, (aways) => {
      // Halfway between source and result, which is the same on the way back.
      const curl = mean([plain, aways].map(curlOf));
      const trunk = modelled.trunk.clone().applyAxisAngle(modelled.shoulders, ownLean * (1 - between(curl, ...CURLED)));
      const now = otherModel((node) => aways.get(node) as Quaternion);
      return missesOf(now, { ...modelled, trunk });
    });
    const goal = trunkLines(source, (node) => positionAt(sourceWorld, node));
    return fit(fitted, shares, (aways) => {
      const world = pose(aways);
      const now = trunkLines(target, (node) => positionAt(world, node).applyQuaternion(turnBack));
      return missesOf(now, goal).map(beyondUnseen) as Misses;
    });
  };
}
