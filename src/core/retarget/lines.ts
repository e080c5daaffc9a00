import { DEGREES, Vector3 } from '../base/algebra.js';
import { getVector } from '../base/flat.js';
import { mean, quantile } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import type { Character } from '../rig/character.js';
import { referenceOf, referencePosition } from '../rig/reference-pose.js';
import { type LimbPart, type Role, SIDES } from '../rig/roles.js';
import type { Fidelity, Spread } from './outcome.js';
import type { Pairing } from './pairing.js';
import { rotationCourse } from './worlds.js';

// Lines between joints, compared on source and result. They need no knowledge of either rig's axes or rest pose.

/** From the middle of some joints to the middle of others. */
export type Line = [from: Role[], to: Role[]];

/** A world-space direction on each frame. */
export type Course = (frame: number) => Vector3;

const both = (part: LimbPart): Role[] => SIDES.map((side): Role => `${side}${part}`);
const eachSide = (from: LimbPart, to: LimbPart): Line[] => SIDES.map((side) => [[`${side}${from}`], [`${side}${to}`]]);

/** The line in the reference pose. Undefined if the rig lacks one of its joints, or has them all in one place. */
export function referenceLine(character: Character, line: Line): Vector3 | undefined {
  if (!line.flat().every((role) => character.roles.joints.has(role))) return undefined;
  const [from, to] = line.map((ends) =>
    ends
      .reduce(
        (sum, role) => sum.add(referencePosition(character, character.roles.joints.get(role) as number)),
        new Vector3(),
      )
      .divideScalar(ends.length),
  );
  const vector = to.sub(from);
  return vector.length() > 0 ? vector.normalize() : undefined;
}

export function courseOf({ character, motion }: SampledClip, line: Line): Course | undefined {
  if (!referenceLine(character, line)) return undefined;
  const ends = line.flatMap((roles, end) =>
    roles.map((role) => ({
      path: motion.path(character.roles.joints.get(role) as number),
      weight: (2 * end - 1) / roles.length,
    })),
  );
  const point = new Vector3();
  return (frame) => {
    const sum = new Vector3();
    for (const { path, weight } of ends) sum.addScaledVector(getVector(path, frame * 3, point), weight);
    return sum.normalize();
  };
}

/** Where a direction of the reference pose points when it is fixed to a joint, like a marker on the skin. */
export function markerOn({ character, motion }: SampledClip, role: Role, direction: Vector3): Course {
  const node = character.roles.joints.get(role) as number;
  const local = direction.clone().applyQuaternion(rotationAt(referenceOf(character).world, node).invert());
  const rotation = rotationCourse(motion, node);
  return (frame) => local.clone().applyQuaternion(rotation(frame));
}

const TRUNK: Line = [both('UpperLeg'), both('UpperArm')];
const SHOULDERS: Line = [['rightUpperArm'], ['leftUpperArm']];

/** The way that the chest faces in the reference pose. */
export function frontOf(character: Character): Vector3 | undefined {
  const [left, up] = [referenceLine(character, SHOULDERS), referenceLine(character, TRUNK)];
  return left && up && left.cross(up).normalize();
}

/** No joint shows where a head looks, so a marker is put on its face. */
function gazeOf(clip: SampledClip): Course | undefined {
  const front = frontOf(clip.character);
  // A trunk's line leans by its build, and the face of a body that stands does not lean with it.
  if (front && Math.abs(front.y) < 0.5) front.setY(0).normalize();
  return front && clip.character.roles.joints.has('head') ? markerOn(clip, 'head', front) : undefined;
}

export function spreadOf(degrees: number[]): Spread | undefined {
  return degrees.length > 0 ? { mean: mean(degrees), worst: quantile(degrees, 1) } : undefined;
}

/** Undefined unless both rigs have every one: half a measure would pass for the whole. */
function compare(pair: Pairing, readers: ((clip: SampledClip) => Course | undefined)[]): Spread | undefined {
  const angles: number[] = [];
  for (const read of readers) {
    const [own, other] = [read(pair.source), read(pair.result)];
    if (!own || !other) return undefined;
    for (let frame = 0; frame < pair.source.frames; frame++)
      angles.push(own(frame).applyQuaternion(pair.placement.turn).angleTo(other(frame)) * DEGREES);
  }
  return spreadOf(angles);
}

export function withoutAbsent<Table extends object>(table: Table): Table {
  return Object.fromEntries(Object.entries(table).filter(([, value]) => value)) as Table;
}

export function measureLines(pair: Pairing): Pick<Fidelity, 'limbs' | 'body'> {
  const along = (...lines: Line[]): Spread | undefined =>
    compare(
      pair,
      lines.map((line) => (clip) => courseOf(clip, line)),
    );
  return {
    limbs: withoutAbsent({
      UpperArm: along(...eachSide('UpperArm', 'LowerArm')),
      LowerArm: along(...eachSide('LowerArm', 'Hand')),
      UpperLeg: along(...eachSide('UpperLeg', 'LowerLeg')),
      LowerLeg: along(...eachSide('LowerLeg', 'Foot')),
    }),
    body: withoutAbsent({
      trunk: along(TRUNK),
      shoulders: along(SHOULDERS),
      pelvis: along([['rightUpperLeg'], ['leftUpperLeg']]),
      neck: along([['neck'], ['head']]),
      head: compare(pair, [gazeOf]),
      hands: along(...eachSide('Hand', 'MiddleProximal')),
    }),
  };
}
