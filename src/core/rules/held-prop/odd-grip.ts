import { DEGREES } from '../../base/algebra.js';
import { count, degrees, length } from '../../base/text.js';
import { carryingOf } from '../../measure/carried.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { stridesOrIdles } from '../../profile/assumptions.js';
import { perFile } from '../../profile/per-file.js';
import { sized } from '../api/fault.js';
import { heldPose } from '../common/waivers.js';
import { gapsOf, measured, nameOf } from './describe.js';
import { gripsOf, otherGrips, TOUCHING, turnOf } from './grips.js';
import type { Check } from './options.js';

// A prop is in the hand, but for a whole clip not as the file's other clips have it.

/** Degrees within which clips hold a prop alike. */
const ALIKE = 20;

/** Per prop, the clips that hold it unlike the first, and those that have both hands on it. */
const tallyOf = perFile((clips) =>
  gripsOf(clips[0]).map(({ turn }, prop) => {
    const near = TOUCHING * skinScaleOf(clips[0].character);
    const grips = clips.map((clip) => gripsOf(clip)[prop]);
    const unlike = grips.filter((grip) => grip.turn.angleTo(turn) * DEGREES > ALIKE).length;
    return {
      hasOddOne: unlike === 1 || unlike === grips.length - 1,
      isTwoHanded:
        grips.filter(({ isTouching, second }) => isTouching && second && second.gap < near).length >= grips.length / 3,
    };
  }),
);

export const turned: Check = (clip, index, { maxTurn }) => {
  const { holder, isTouching } = gripsOf(clip)[index];
  if (!isTouching || !tallyOf(clip)[index].hasOddOne) return undefined;
  const others = otherGrips(clip, index).map(({ grip }) => grip);
  const isAgreed = others.every(
    (grip) => grip.holder === holder && grip.turn.angleTo(others[0].turn) * DEGREES < ALIKE,
  );
  if (others.length < 2 || !isAgreed) return undefined;
  const prop = carryingOf(clip.character).props[index];
  const angles = Float32Array.from(
    { length: clip.frames },
    (_, frame) => turnOf(prop, holder, clip.motion.worldAt(frame)).angleTo(others[0].turn) * DEGREES,
  );
  // A flourish starts or ends in the usual grip.
  if (!angles.every((angle) => angle > maxTurn)) return undefined;
  const where = measured(clip, prop, holder, angles, maxTurn, angles.keys());
  return {
    size: sized(where.value / maxTurn),
    waivers: () => [heldPose(clip)],
    code: 'turned',
    ...where,
    unit: 'deg',
    message: `${nameOf(clip, prop)} is turned ${degrees(where.value)} in ${where.joint} from how all ${count(others.length, 'other clip')} hold it (limit ${degrees(maxTurn)})`,
    hint: 'Unless this is another grip, look for a rotation key on it, or on its socket, in this clip alone.',
  };
};

export const missed: Check = (clip, index, { maxGap, blockGap }) => {
  const { isTouching, second } = gripsOf(clip)[index];
  const scale = skinScaleOf(clip.character);
  const limit = maxGap * scale;
  if (!isTouching || !second || second.gap < limit || !tallyOf(clip)[index].isTwoHanded) return undefined;
  const everyday = otherGrips(clip, index).filter((other) => stridesOrIdles(other.clip).chance > 0.5);
  if (everyday.length === 0 || !everyday.every(({ grip }) => grip.second && grip.second.gap < TOUCHING * scale))
    return undefined;
  const prop = carryingOf(clip.character).props[index];
  const gaps = gapsOf(clip, prop, second.holder);
  // A hand that has let go swings or hangs. One that misses goes along beside the prop.
  if (!gaps.every((gap) => gap < blockGap * scale && Math.abs(gap - second.gap) < limit / 2)) return undefined;
  const where = measured(clip, prop, second.holder, gaps, limit, gaps.keys());
  return {
    size: sized(where.value / limit),
    assumes: [stridesOrIdles(clip)],
    waivers: () => [heldPose(clip)],
    code: 'second-hand',
    ...where,
    message: `${where.joint} stays ${length(where.value)} from ${nameOf(clip, prop)} (limit ${length(limit)}), which it holds in the file’s other gaits and idles`,
    hint: 'Unless this clip is one-handed, bake the hand’s IK to the prop again.',
  };
};
