import { count, length } from '../../base/text.js';
import { carryingOf, gapBetween, nearestAmong } from '../../measure/carried.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { screenedFrames } from '../../measure/skin-strain.js';
import { lineage } from '../../motion/model.js';
import { stridesOrIdles } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { defineBuiltIn, type Fault, inapplicable, sized } from '../api/fault.js';
import { asNamed, heldPose } from '../common/waivers.js';
import { framesAdrift } from './adrift.js';
import { gapsOf, measured, nameOf } from './describe.js';
import { gripsOf, habitOf } from './grips.js';
import { lagOf } from './lag.js';
import { missed, turned } from './odd-grip.js';
import { type Check, options } from './options.js';

/** The share of the other clips that must hold a prop, for that to be its place. */
const USUAL = 0.6;
/** The share of a clip for which a prop is adrift: from which it is so throughout, and from which that is a fault in a gait or an idle. */
const ADRIFT = { throughout: 0.75, atAll: 0.25 };

const trails: Check = (clip, index, { maxLag }) => {
  const prop = carryingOf(clip.character).props[index];
  const { holder, isRiding, isShown: isSeen } = gripsOf(clip)[index];
  if (isRiding || !isSeen) return undefined;
  const limit = maxLag * skinScaleOf(clip.character);
  const lag = lagOf(clip, prop, holder, limit);
  if (!lag) return undefined;
  const where = measured(clip, prop, holder, lag.distances, limit, lag.distances.keys());
  if (!(where.value > limit)) return undefined;
  return {
    size: sized(where.value / limit),
    code: 'lag',
    ...where,
    message: `${nameOf(clip, prop)} follows ${where.joint} ${count(Math.abs(lag.delay), 'frame')} ${lag.delay > 0 ? 'late' : 'early'}, and is up to ${length(where.value)} out of place (limit ${length(limit)})`,
    hint: 'Parent it to the hand, or bake its constraint again after the hand’s. A dependency cycle is the usual cause.',
  };
};

const leaves: Check = (clip, index, { maxGap, blockGap }) => {
  const { character } = clip;
  const prop = carryingOf(character).props[index];
  const habit = habitOf(clip, index);
  if (!habit || habit.holding < USUAL * habit.showing) return undefined;
  const { holder, holding, showing } = habit;
  const scale = skinScaleOf(character);
  const adrift = framesAdrift(clip, prop, holder, maxGap * scale);
  const share = adrift.length / screenedFrames(clip).length;
  if (share < ADRIFT.atAll) return undefined;

  const gaps = gapsOf(clip, prop, holder);
  const where = measured(clip, prop, holder, gaps, maxGap * scale, adrift);
  // A prop that is thrown, caught, drawn or loaded is in the hand before or after.
  const isNeverHeld = share > ADRIFT.throughout && !gaps.some((gap) => gap < where.limit);
  return {
    size: sized(
      where.value / where.limit,
      isNeverHeld && holding > 1 && holding === showing ? where.value / (blockGap * scale) : 0,
    ),
    assumes: isNeverHeld ? [] : [stridesOrIdles(clip)],
    waivers: () => [heldPose(clip), asNamed(clip, 'ending')],
    code: 'adrift',
    ...where,
    message: `${nameOf(clip, prop)} hangs in the air up to ${length(where.value)} from ${where.joint} (limit ${length(where.limit)}), which holds it in ${holding} of ${count(showing, 'other clip')}`,
    hint: 'Unless it is meant to be out of the hand, look in this clip for a stray key on it, or for a constraint that was not baked.',
  };
};

const floats: Check = (clip, index, { maxGap }) => {
  const { props, body } = carryingOf(clip.character);
  const prop = props[index];
  const { holder, isRiding, isShown: isSeen, isTouching } = gripsOf(clip)[index];
  if (!holder.isHand || !isRiding || !isSeen || isTouching || habitOf(clip, index)) return undefined;
  const limit = maxGap * skinScaleOf(clip.character);
  const world = clip.motion.worldAt(clip.frames >> 1);
  // A flash sits on its gun, and a lantern hangs from its handle.
  const others = [...body, ...props].filter(
    (other) => other !== prop && lineage(clip.character.model.rig, other.node).includes(holder.node),
  );
  const gap = Math.min(gapBetween(holder, prop, world), nearestAmong(others, prop, world)?.gap ?? Infinity);
  if (!(gap > limit)) return undefined;
  const where = measured(clip, prop, holder, new Float32Array(clip.frames).fill(gap), limit, [clip.frames >> 1]);
  return {
    size: sized(gap / limit),
    wholeFile: true,
    code: 'unheld',
    ...where,
    series: undefined,
    message: `${nameOf(clip, prop)} follows ${where.joint}, but floats ${length(gap)} from it (limit ${length(limit)})`,
    hint: 'Unless it is meant to hover, move it into the hand. Its offset from its parent bone may have been lost or doubled.',
  };
};

export default defineBuiltIn({
  id: 'held-prop',
  summary: 'A prop leaves or trails the hand that holds it.',
  reports:
    'A prop whose keys are early or late against its hand; one that hangs in the air, where the file’s other clips hold it; one that floats beside its hand in every clip; one that a single clip holds turned, or misses with the second hand. A hat is held by the head. A prop that is thrown, dropped, stowed, hidden or passed to the other hand is left alone.',
  blocks: 'A prop that is far from its hand for the whole clip, and in it in every other clip.',
  options,
  check({ sampled: clip, options: limits }) {
    const { props } = carryingOf(clip.character);
    if (props.length > 0 && kindOf(clip).value === 'additive') return inapplicable('the clip is additive');
    return props.flatMap((_, prop) => {
      const { isRiding, isTouching } = gripsOf(clip)[prop];
      const checks = isRiding && isTouching ? [turned, missed] : [trails, leaves, floats, turned, missed];
      return checks.reduce<Fault | undefined>((found, check) => found ?? check(clip, prop, limits), undefined) ?? [];
    });
  },
});
