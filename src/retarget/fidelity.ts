import { DEGREES, Vector3 } from '../base/algebra.js';
import { scaleOf } from '../measure/body.js';
import { footTracksOf } from '../measure/contacts.js';
import { plantsOf } from '../measure/slide.js';
import type { Performance } from '../measure/subject.js';
import { type Role, SIDES } from '../rig/roles.js';
import { LIMB_SEGMENTS } from './figure.js';
import { slipAt } from './grounding.js';
import { clearancesOf, solesOf } from './soles.js';
import type { Placement } from './transfer.js';

/** How closely a result follows its source. */
export interface Fidelity {
  /** Degrees between the directions of the same bone on the two rigs, over both sides and all frames. */
  limbs: Record<(typeof LIMB_SEGMENTS)[number][0], { mean: number; worst: number }>;
  /** Metres: the furthest that a planted foot drifts from the source's course during one contact. */
  contactSlide: number;
  /** Metres: the furthest that a sole is from the source's height, on the frames when the source's is on the floor. */
  floorError: number;
}

export function measureFidelity(source: Performance, result: Performance, placement: Placement): Fidelity {
  const bone = ({ character, motion }: Performance, roles: Role[], frame: number): Vector3 | undefined => {
    const [from, to] = roles.map((role) => character.roles.joints.get(role));
    return from === undefined || to === undefined
      ? undefined
      : new Vector3().fromArray(motion.path(to), frame * 3).sub(new Vector3().fromArray(motion.path(from), frame * 3));
  };
  const limbs = LIMB_SEGMENTS.map(([part, next]) => {
    const error = { mean: 0, worst: 0 };
    for (const side of SIDES) {
      for (let frame = 0; frame < source.frames; frame++) {
        const [own, other] = [source, result].map((clip) => bone(clip, [`${side}${part}`, `${side}${next}`], frame));
        const degrees = own && other ? own.applyQuaternion(placement.turn).angleTo(other) * DEGREES : 0;
        error.mean += degrees / (2 * source.frames);
        error.worst = Math.max(error.worst, degrees);
      }
    }
    return [part, error];
  });

  const fidelity: Fidelity = { limbs: Object.fromEntries(limbs), contactSlide: 0, floorError: 0 };
  for (const [foot, { ranges }] of footTracksOf(result).length === 2 && footTracksOf(source).length === 2
    ? plantsOf(source).entries()
    : []) {
    for (const [frame, clearance] of clearancesOf(source)[foot].entries()) {
      if (Math.abs(clearance) > 0.005 * scaleOf(source.character)) continue;
      fidelity.floorError = Math.max(
        fidelity.floorError,
        Math.abs(solesOf(result)[foot][frame] - clearance * placement.scale),
      );
    }
    for (const [from, to] of ranges) {
      const drift = new Vector3();
      for (let frame = from + 1; frame <= to; frame++)
        fidelity.contactSlide = Math.max(
          fidelity.contactSlide,
          drift.add(slipAt(source, result, placement, foot, frame)).length(),
        );
    }
  }
  return fidelity;
}
