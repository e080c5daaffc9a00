import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest, mean } from '../base/series.js';
import { positionAt } from '../motion/kinematics.js';
import { forwardOf, toesAhead } from './anatomy.js';
import { storedPoseOf } from './bind-pose.js';
import { bodyOf } from './body.js';
import { BodyFrame } from './body-frame.js';
import type { Character } from './character.js';
import { feetOf } from './feet.js';
import { humanoidOf } from './humanoid.js';
import { jointNamesOf } from './joint-name.js';
import { hasHumanBuild } from './limbs.js';
import { withoutNamespace, words } from './names.js';
import { poseSamplesOf } from './pose-samples.js';
import { referencePosition } from './reference-pose.js';
import { SIDES } from './roles.js';
import { reachOf, sizeOf } from './size.js';

// Which side of the body each joint is on, against the side that its name gives.

/** Shares of the character's size: twins that are nearer are on no side, and a head that is nearer its hips leads no way. */
const [APART, AHEAD] = [0.03, 0.25];
/** Twins lie across the body if the line between them is within this cosine of its own. */
const ACROSS = 0.9;
/** Knees or elbows show the front if on average they point this many degrees one way. */
const CLEAR_BEND = 8;

/** Two joints whose names differ only in their side. */
export interface NamedPair {
  left: number;
  right: number;
  /** From the right one to the left, in the stored pose. */
  span: Vector3;
}

function namedPairsOf(character: Character): NamedPair[] {
  const { rig } = character.model;
  const { world } = storedPoseOf(character.model);
  const stem = (node: number): string =>
    words(withoutNamespace(rig.names[node]))
      .filter((word) => !/^(l|r|left|right)$/.test(word))
      .join();
  const [lefts, rights] = SIDES.map(
    (side) =>
      new Map(
        bodyOf(character)
          .joints.filter((node) => jointNamesOf(rig)[node].side === side)
          .map((node) => [stem(node), node]),
      ),
  );
  return [...lefts].flatMap(([name, left]) => {
    const right = rights.get(name);
    if (right === undefined) return [];
    const span = positionAt(world, left).sub(positionAt(world, right));
    return span.length() > APART * sizeOf(character).value ? { left, right, span } : [];
  });
}

/** Mean degrees by which knees point ahead, or elbows behind, of the front that a humanoid's side names give it. */
function bendAhead(character: Character, limb: 'Leg' | 'Arm'): number {
  const end = limb === 'Leg' ? 'Foot' : 'Hand';
  const bends = poseSamplesOf(character.model).flatMap(({ world }) => {
    const body = new BodyFrame(character.roles.joints, world);
    return SIDES.map((side) => {
      const upper = body.bone(`${side}Upper${limb}`, `${side}Lower${limb}`);
      return Math.asin(upper.cross(body.bone(`${side}Lower${limb}`, `${side}${end}`)).dot(body.left)) * DEGREES || 0;
    });
  });
  return bends.length > 0 ? mean(bends) * (limb === 'Leg' ? 1 : -1) : 0;
}

/** Where the body's own left is, if its shape shows that; and what does. */
function trueLeftOf(character: Character): { left: Vector3; evidence: string } | undefined {
  if (hasHumanBuild(character)) {
    const toes = toesAhead(character);
    if (toes > 0) return { left: humanoidOf(character).left, evidence: 'its toes' };
    // Feet may be misread, and knees may be bent the wrong way, so it takes two witnesses.
    const [knees, elbows] = (['Leg', 'Arm'] as const).map((limb) => bendAhead(character, limb) / CLEAR_BEND);
    const against = Object.entries({ toes, knees, elbows }).flatMap(([part, ahead]) => (ahead <= -1 ? part : []));
    return against.length >= 2 && knees < 1
      ? {
          left: humanoidOf(character).left.clone().negate(),
          evidence: `its ${against.join(', ').replace(/, (\w+)$/, ' and $1')}`,
        }
      : undefined;
  }
  const { joints, hips } = bodyOf(character);
  const head = joints.find((node) => jointNamesOf(character.model.rig)[node].part === 'head');
  if (head === undefined || feetOf(character).length < 4) return undefined;
  const front = referencePosition(character, head).sub(referencePosition(character, hips)).setY(0);
  return front.length() > AHEAD * sizeOf(character).value
    ? { left: new Vector3(0, 1, 0).cross(front).normalize(), evidence: 'its head' }
    : undefined;
}

/**
 * Whether a humanoid's front, as its left and right give it, is borne out by its shape, or else by glTF's +Z.
 * Some rigs name their sides as the artist saw them, and every knee of those would seem to bend backwards.
 */
export const hasKnownFront = lazy(
  (character: Character): boolean =>
    (trueLeftOf(character)?.left.dot(humanoidOf(character).left) ?? (toesAhead(character) || forwardOf(character).z)) >
    0,
);

/** The pairs that lie across the body, and of those, the ones whose left joint is on its right. */
export function misnamedPairsOf(character: Character): { across: number; wrong: NamedPair[]; evidence: string } {
  const pairs = namedPairsOf(character);
  const along = ({ span }: NamedPair, way: Vector3): number => span.dot(way) / span.length();
  const votesFor = (way: Vector3): number =>
    pairs.reduce((sum, pair) => sum + (along(pair, way) > ACROSS ? reachOf(character)[pair.left] : 0), 0);
  const { left, evidence } = trueLeftOf(character) ?? {
    left: highest(
      pairs.map(({ span }) => span.clone().normalize()),
      votesFor,
    ),
    evidence: 'the names of its other joints',
  };
  const across = pairs.filter((pair) => left && Math.abs(along(pair, left)) > ACROSS);
  return { across: across.length, wrong: across.filter((pair) => left && along(pair, left) < 0), evidence };
}
