import * as z from 'zod';
import { highest, rangesWhere } from '../../base/series.js';
import { count, length } from '../../base/text.js';
import {
  carryingOf,
  centreOf,
  gapBetween,
  type Holder,
  nearestAmong,
  nearestOn,
  type Solid,
} from '../../measure/carried.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { screenedFrames } from '../../measure/skin-strain.js';
import { lineage } from '../../motion/model.js';
import { stridesOrIdles } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import type { Fault } from '../api/fault.js';
import { defineBuiltIn, inapplicable, sized } from '../api/fault.js';
import { asNamed, heldPose } from '../common/waivers.js';
import { framesAdrift, ridesOn } from './adrift.js';
import { habitOf, isShown, touchesOf } from './grips.js';
import { lagOf } from './lag.js';

const metres = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

const options = z.strictObject({
  maxGap: metres(0.08, 'Metres of air between a prop and the hand that holds it in the file’s other clips.'),
  blockGap: metres(0.4, 'The gap that blocks, if the prop is never in the hand and the other clips agree.'),
  maxLag: metres(0.03, 'Metres that a prop may trail its hand, where its keys are early or late.'),
});

type Check = (clip: SampledClip, prop: number, limits: z.output<typeof options>) => Fault | undefined;

/** The share of the other clips that must hold a prop, for that to be its place. */
const USUAL = 0.6;
/** The share of a clip for which a prop is adrift: from which it is so throughout, and from which that is a fault in a gait or an idle. */
const ADRIFT = { throughout: 0.75, atAll: 0.25 };

/** The fields that say where and how far, from a series of distances. */
function measured(
  clip: SampledClip,
  prop: Solid,
  holder: Holder,
  values: Float32Array,
  limit: number,
  among: Iterable<number>,
) {
  const frame = highest(among, (at) => values[at]) ?? 0;
  const world = clip.motion.worldAt(frame);
  const [centre, joint] = [centreOf(holder, world), clip.jointName(holder.node)];
  return {
    mesh: prop.part.name,
    joint,
    frame,
    position: nearestOn(prop, world, centre).toArray(),
    value: values[frame],
    limit,
    unit: 'm',
    ranges: rangesWhere(clip.frames, (at) => values[at] > limit),
    series: () => ({ title: `${prop.part.name} from its holder`, lines: [{ label: joint, values }] }),
    disturbs: [prop.node],
  };
}

const nameOf = (clip: SampledClip, { part, node }: Solid): string =>
  part.skinning ? `the piece of ${part.name} on ${clip.jointName(node)}` : part.name;

const trails: Check = (clip, index, { maxLag }) => {
  const { props, holders } = carryingOf(clip.character);
  const prop = props[index];
  const limit = maxLag * skinScaleOf(clip.character);
  const moments = [0, clip.frames >> 1, clip.frames - 1];
  const holder = highest(
    holders,
    (own) => -moments.reduce((sum, at) => sum + gapBetween(own, prop, clip.motion.worldAt(at)), 0),
  );
  if (!holder || !touchesOf(clip)[index] || ridesOn(clip, prop, holder)) return undefined;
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
  const { character, motion } = clip;
  const prop = carryingOf(character).props[index];
  const above = lineage(character.model.rig, prop.node);
  const habit = habitOf(clip, index, ({ node }) => above.includes(node));
  if (!habit || habit.holding < USUAL * habit.showing) return undefined;
  const { holder, holding, showing } = habit;
  const scale = skinScaleOf(character);
  const adrift = framesAdrift(clip, prop, holder, maxGap * scale);
  const share = adrift.length / screenedFrames(clip).length;
  if (share < ADRIFT.atAll) return undefined;

  const gaps = Float32Array.from({ length: clip.frames }, (_, frame) =>
    isShown(clip, prop, motion.worldAt(frame)) ? gapBetween(holder, prop, motion.worldAt(frame)) : Number.NaN,
  );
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
  const { props, holders, body } = carryingOf(clip.character);
  const prop = props[index];
  const holder = holders.find((own) => own.isHand && ridesOn(clip, prop, own));
  if (!holder || touchesOf(clip)[index]?.length !== 0 || habitOf(clip, index, () => false)) return undefined;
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
    'A prop whose keys are early or late against its hand; one that hangs in the air, where the file’s other clips hold it; one that floats beside its hand in every clip. A hat is held by the head. A prop that is thrown, dropped, stowed, hidden or passed to the other hand is left alone.',
  blocks: 'A prop that is far from its hand for the whole clip, and in it in every other clip.',
  options,
  check({ sampled: clip, options: limits }) {
    const { props } = carryingOf(clip.character);
    if (props.length > 0 && kindOf(clip).value === 'additive') return inapplicable('the clip is additive');
    return props.flatMap(
      (_, prop) => trails(clip, prop, limits) ?? leaves(clip, prop, limits) ?? floats(clip, prop, limits) ?? [],
    );
  },
});
