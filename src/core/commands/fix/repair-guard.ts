import { DEGREES, Vector3 } from '../../base/algebra.js';
import { highest, tidy } from '../../base/series.js';
import { length } from '../../base/text.js';
import type { Finding } from '../../gate/report.js';
import { deviation, largest } from '../../measure/deviation.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { lineage } from '../../motion/model.js';
import { Motion } from '../../motion/motion.js';
import { bodyOf } from '../../rig/body.js';
import { sizeOf } from '../../rig/size.js';
import type { RuleFinding } from '../../rules/api/finding.js';

// Holds every repair, a plugin's too, to the size of the fault that it mends.

/** A joint may move this many times as far as the fault is large, and this share of the character's size besides. */
const [MOST_TIMES, LEEWAY] = [1.5, 0.04];

/** The seconds by which `after` starts later in `before`, if frames were cut: none, all that were cut, or where its first pose is. */
function delaysOf(before: SampledClip, after: SampledClip): number[] {
  const cut = before.motion.clip.duration - after.motion.clip.duration;
  if (cut <= 0) return [0];
  const times = [...before.motion.timeline.times].filter((time) => time < cut);
  const { joints } = bodyOf(before.character);
  const unlikeness = (frame: number): number =>
    joints.reduce((sum, joint) => {
      const place = new Vector3().fromArray(before.motion.path(joint), frame * 3);
      return sum + place.distanceTo(new Vector3().fromArray(after.motion.path(joint)));
    }, 0);
  return [...new Set([0, cut, times[highest([...times.keys()], (frame) => -unlikeness(frame)) ?? 0]])];
}

/** Per node, the furthest that a repair moved it, in world units, on the frames that both clips have. */
export function distancesMoved(before: SampledClip, after: SampledClip): Float64Array {
  const measure = (delay: number): Float64Array => {
    const delayed = {
      ...after.motion.clip,
      tracks: after.motion.clip.tracks.map((track) => ({ ...track, times: track.times.map((time) => time + delay) })),
    };
    const times = after.motion.timeline.times
      .map((time) => time + delay)
      .filter((time) => time <= before.motion.clip.duration + 1e-4);
    const reference = new Motion(before.character.model, before.motion.clip, { ...after.motion.timeline, times });
    return deviation(before.character, reference, delayed, false).map((distance) => distance || 0);
  };
  return delaysOf(before, after)
    .map(measure)
    .reduce((best, next) => (largest(next) < largest(best) ? next : best));
}

/** How far from its pivot a turn acts: as far as the joints under it get, or for the whole body as far from the origin. */
function leverOf({ character, motion, frames }: SampledClip, name = ''): number {
  const { rig } = character.model;
  const { hips, joints } = bodyOf(character);
  const pivot = rig.names.indexOf(name);
  const isWhole = pivot < 0 || lineage(rig, hips).includes(pivot);
  const [from, to] = [new Vector3(), new Vector3()];
  // A finding names only its worst joint, which may be a finger where a shoulder is nearly as far off.
  let lever = sizeOf(character).value / 2;
  for (const joint of joints.filter((own) => isWhole || lineage(rig, own).includes(pivot))) {
    for (let at = 0; at < frames * 3; at += 3) {
      if (!isWhole) from.fromArray(motion.path(pivot), at);
      lever = Math.max(lever, to.fromArray(motion.path(joint), at).distanceTo(from));
    }
  }
  return lever;
}

/** How far a fault puts a joint out of place, in world units. Undefined if its finding gives no length, angle or speed. */
function sizeOfFault(clip: SampledClip, { value, limit = 0, unit, joint }: RuleFinding): number | undefined {
  if (value === undefined) return undefined;
  // A value may be at fault for being too small.
  const amount = Math.max(Math.abs(value), Math.abs(value - limit));
  if (unit === 'm') return amount;
  if (unit === 'm/s') return amount * clip.motion.clip.duration;
  return unit === 'deg' ? 2 * Math.sin(Math.min(amount, 180) / DEGREES / 2) * leverOf(clip, joint) : undefined;
}

/**
 * Why a repair is refused, if it moves a joint of the body far further than its `faults` had put any. One that was
 * asked for where its rule found nothing has none, and may only touch the clip up.
 */
export function excessOf(
  clip: SampledClip,
  moved: Float64Array,
  rule: string,
  faults: RuleFinding[],
): Finding | undefined {
  const fault = faults.reduce((sum, finding) => sum + (sizeOfFault(clip, finding) ?? Infinity), 0);
  const limit = MOST_TIMES * fault + LEEWAY * sizeOf(clip.character).value;
  const node = highest(bodyOf(clip.character).joints, (own) => moved[own]);
  if (node === undefined || !(moved[node] > limit)) return undefined;
  const joint = clip.jointName(node);
  const cause = faults.length > 0 ? `to mend a fault of ${length(fault)}` : `where ${rule} finds no fault`;
  return {
    rule,
    severity: 'error',
    code: 'excessive',
    joint,
    value: tidy(moved[node]),
    limit: tidy(limit),
    unit: 'm',
    message: `it would move ${joint} by ${length(moved[node])} ${cause} (limit ${length(limit)})`,
    hint: 'Mend the fault in the tool that made the clip.',
  };
}
