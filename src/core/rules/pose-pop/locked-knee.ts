import { DEGREES, Vector3 } from '../../base/algebra.js';
import { quantile, rangesWhere } from '../../base/series.js';
import { count, degrees } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { stridesOrIdles } from '../../profile/assumptions.js';
import { isRun } from '../../profile/movement.js';
import { limbsOf } from '../../rig/limbs.js';
import { referencePosition } from '../../rig/reference-pose.js';
import { scaleOf } from '../../rig/size.js';
import { type Fault, sized } from '../api/fault.js';
import { fleshless } from '../common/waivers.js';

// As an IK goal goes out of reach, the knee straightens ever faster, and then stops dead. A living one slows down first.

/** Degrees: a knee is locked within the first of its straightest, if that is within the second of straight. */
const [LOCKED, STRAIGHT] = [0.5, 5];
/** Seconds from the first locked frame to the last. */
const LEAST_LOCK = 0.06;
/** Degrees in a thirtieth of a second at which it must go in and come out. */
const SNAP = 10;
/** Metres at the reference height. The same turn of a shorter thigh moves its knee too little to show. */
const LEAST_THIGH = 0.3;

/** Per frame, the degrees by which a chain bends at its second joint. */
function bendsOf({ motion, frames }: SampledClip, chain: number[]): Float32Array {
  const [hip, knee, ankle] = chain.map((joint) => motion.path(joint));
  const [thigh, shin, point] = [new Vector3(), new Vector3(), new Vector3()];
  return new Float32Array(frames).map((_, frame) => {
    thigh.fromArray(knee, frame * 3).sub(point.fromArray(hip, frame * 3));
    return thigh.angleTo(shin.fromArray(ankle, frame * 3).sub(point.fromArray(knee, frame * 3))) * DEGREES;
  });
}

/** Knees that snap straight, lock and snap out again in a walk or an idle. A run's leg is straight for a frame by nature. */
export function lockedKnees(clip: SampledClip): Fault[] {
  const { stride, fps } = clip;
  const everyday = stridesOrIdles(clip);
  if (everyday.chance < 0.5 || isRun(clip)) return [];
  const faults = limbsOf(clip.character).flatMap(({ kind, chain }): Fault[] => {
    if (kind !== 'leg' || chain.length < 3) return [];
    const [hip, knee] = chain.map((joint) => referencePosition(clip.character, joint));
    if (hip.distanceTo(knee) < LEAST_THIGH * scaleOf(clip.character)) return [];
    const bends = bendsOf(clip, chain);
    const least = quantile(bends, 0);
    const speed = (frame: number, outward: number): number =>
      ((bends[frame + outward * stride] - bends[frame]) * fps) / (30 * stride);
    const locks = rangesWhere(clip.frames, (frame) => least < STRAIGHT && bends[frame] < least + LOCKED)
      .map((range) => ({ range, snap: Math.min(speed(range[0], -1), speed(range[1], 1)) }))
      .filter(({ range: [from, to], snap }) => to - from >= LEAST_LOCK * fps && snap > SNAP);
    const joint = clip.jointName(chain[1]);
    return locks.map(({ range: [from, to], snap }) => ({
      size: sized(snap / SNAP),
      assumes: [everyday],
      waivers: () => [fleshless(clip, chain[1])],
      code: 'locked-knee',
      frame: from,
      joint,
      value: snap,
      limit: SNAP,
      unit: 'deg',
      ranges: locks.map(({ range }) => range),
      message: `${joint} snaps straight at ${degrees(snap)} a frame, locks for ${count(to - from + 1, 'frame')} and snaps out (limit ${degrees(SNAP)})`,
      hint: 'The foot is out of the leg’s reach. Lower the hips a little or shorten the step, or use soft IK, and bake again.',
      series: () => ({
        title: `Change in the bend of ${joint}, a frame`,
        lines: [{ label: joint, values: bends.map((_, frame) => Math.abs(speed(frame, -1))) }],
      }),
    }));
  });
  // Hips that ride too high do it to both legs. One knee alone may meet its stop in a sound capture.
  return new Set(faults.map(({ joint }) => joint)).size > 1 ? faults : [];
}
