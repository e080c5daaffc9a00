import { DEGREES, Vector3 } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { type LimbPart, type Role, SIDES, type Side } from '../rig/roles.js';
import { ownTakeOf } from './capture.js';
import {
  type Course,
  courseOf,
  frontOf,
  type Line,
  markerOn,
  referenceLine,
  spreadOf,
  withoutAbsent,
} from './lines.js';
import type { Fidelity, Spread } from './outcome.js';
import type { Pairing } from './pairing.js';
import { rotationCourse } from './worlds.js';

// A limb that points the right way may still be rolled about its length. What hangs on it shows by how much.

/** Degrees from straight, or from folded, within which a joint does not show which way it bends. */
const CLEAR_BEND = 25;

const line = (side: Side, from: LimbPart, to: LimbPart): Line => [[`${side}${from}`], [`${side}${to}`]];

/** The part of `vector` across `axis`, if it has enough of one. Both are unit vectors. */
function across(vector: Vector3, axis: Vector3): Vector3 | undefined {
  const part = vector.clone().projectOnPlane(axis);
  return part.length() > Math.sin(CLEAR_BEND / DEGREES) ? part.normalize() : undefined;
}

/** A bone, and on each frame the direction across it that tells its roll. */
interface Roll {
  bone: Course;
  mark(frame: number): Vector3 | undefined;
}

function markedByJoints(clip: SampledClip, axis: Line, marker: Line): Roll | undefined {
  const [bone, mark] = [courseOf(clip, axis), courseOf(clip, marker)];
  return bone && mark && { bone, mark: (frame) => across(mark(frame), bone(frame)) };
}

type Chain = [upper: LimbPart, lower: LimbPart, end: LimbPart];

/** The crook of an elbow or the back of a knee, as the body was built. `sign` is 1 for a joint that bends forward. */
function crookAsBuilt(clip: SampledClip, side: Side, [upper, lower, end]: Chain, sign: number): Roll | undefined {
  const { character } = clip;
  const [axis, next] = [line(side, upper, lower), line(side, lower, end)].map((own) => referenceLine(character, own));
  const [front, bone] = [frontOf(character), courseOf(clip, line(side, upper, lower))];
  const crook = axis && next && front && (across(next, axis) ?? across(front.multiplyScalar(sign), axis));
  return crook && bone && { bone, mark: markerOn(clip, `${side}${upper}`, crook) };
}

/** The same from the motion alone: the side of the upper bone to which the lower one bends in `take`, on the whole. */
function crookAsMoved(clip: SampledClip, side: Side, [upper, lower, end]: Chain, take = clip): Roll | undefined {
  const bends = markedByJoints(take, line(side, upper, lower), line(side, lower, end));
  const bone = courseOf(clip, line(side, upper, lower));
  if (!bends || !bone) return undefined;
  const node = clip.character.roles.joints.get(`${side}${upper}` as Role) as number;
  const [crook, inTake, inClip] = [new Vector3(), rotationCourse(take.motion, node), rotationCourse(clip.motion, node)];
  for (let frame = 0; frame < take.frames; frame++) {
    const bend = bends.mark(frame);
    if (bend) crook.add(bend.applyQuaternion(inTake(frame).invert()));
  }
  if (crook.length() === 0) return undefined;
  crook.normalize();
  return { bone, mark: (frame) => crook.clone().applyQuaternion(inClip(frame)) };
}

function compare(pair: Pairing, read: (clip: SampledClip, side: Side) => Roll | undefined): Spread | undefined {
  const angles: number[] = [];
  for (const side of SIDES) {
    const [own, other] = [read(pair.source, side), read(pair.result, side)];
    if (!own || !other) return undefined;
    for (let frame = 0; frame < pair.source.frames; frame++) {
      const wanted = own.mark(frame)?.applyQuaternion(pair.placement.turn).projectOnPlane(other.bone(frame));
      const mark = other.mark(frame);
      if (wanted && mark) angles.push(wanted.angleTo(mark) * DEGREES);
    }
  }
  return spreadOf(angles);
}

export function measureTwist(pair: Pairing): Fidelity['twist'] {
  // Only a skin vouches for a rest pose. Without one, the source's hinges are read from how it moves, and so are
  // those of a capture that is the target.
  const hasSkin = pair.source.character.model.parts.some(({ skinning }) => skinning);
  const hinge = (chain: Chain, sign: number): Spread | undefined =>
    compare(pair, (clip, side) => {
      if (clip === pair.source && !hasSkin) return crookAsMoved(clip, side, chain);
      const take = ownTakeOf(clip.character);
      return (take && crookAsMoved(clip, side, chain, take)) ?? crookAsBuilt(clip, side, chain, sign);
    });
  return withoutAbsent({
    arms: hinge(['UpperArm', 'LowerArm', 'Hand'], 1),
    palms: compare(pair, (clip, side) =>
      markedByJoints(clip, line(side, 'Hand', 'MiddleProximal'), line(side, 'RingProximal', 'IndexProximal')),
    ),
    legs: hinge(['UpperLeg', 'LowerLeg', 'Foot'], -1),
    feet: compare(pair, (clip, side) =>
      markedByJoints(clip, line(side, 'LowerLeg', 'Foot'), line(side, 'Foot', 'Toes')),
    ),
  });
}
