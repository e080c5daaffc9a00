import * as z from 'zod';
import { median, quantile } from '../base/series.js';
import { rounded } from '../base/text.js';
import { limbSpeedOf } from '../measure/limb-speed.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { goesAhead, isQuick, strides } from '../profile/assumptions.js';
import { bakedRateOf, cycleOf } from '../profile/cadence.js';
import { kindOf } from '../profile/kind.js';
import { isRun, movesAs } from '../profile/movement.js';
import { reasonFor } from '../profile/reasons.js';
import { bodyOf } from '../rig/body.js';
import { hasHumanBuild, limbsOf } from '../rig/limbs.js';
import { scaleOf } from '../rig/size.js';
import type { Fault } from './api/fault.js';
import { defineBuiltIn, inapplicable, sized } from './api/fault.js';
import { asNamed } from './common/waivers.js';

const positive = z.number().positive();
const OPTIONS = z.strictObject({
  maxCycle: positive.default(2.8).describe('Seconds that two steps of a walk may take.'),
  maxRunCycle: positive.default(1.8).describe('The same for a run.'),
  minCycle: positive.default(0.3).describe('Seconds that two steps of a humanoid must take; half this for a creature.'),
  minActionSpeed: positive
    .default(0.6)
    .describe('Character heights a second that a limb must reach in a blow or a roll.'),
  maxLimbSpeed: positive.default(10).describe('Character heights a second that limbs may keep up for half the clip.'),
  minKeyRate: positive.default(5).describe('Keys a second under which a baked clip has the wrong time base.'),
  blockRatio: positive.default(1.5).describe('How many times beyond a limit blocks.'),
});
type Options = z.infer<typeof OPTIONS>;

const HINT =
  'Check the frame rate of the export, and the unit of its key times. If it is meant, turn this rule off for the clip.';
/** A speed within this ratio of its limit cannot be told from one at it. */
const NOTICED = 1.35;
/** Sizes against the reference height that are taken at their word. Any other is more likely a wrong unit. */
const [SMALLEST, LARGEST] = [0.1, 10];
/** Character heights that a limb must cover in all for its speed to say anything. */
const LEAST_PATH = 0.5;
/** Character heights. Keys that move a limb further are key poses: frames are close together, however slowly played. */
const KEY_POSE_STEP = 0.2;

/** A leg is a pendulum, whose period goes with the root of its length. */
function pendulumOf({ character }: SampledClip): number {
  const scale = scaleOf(character);
  return scale > SMALLEST && scale < LARGEST ? Math.sqrt(scale) : 1;
}

function offCadence(clip: SampledClip, options: Options): Fault | undefined {
  const gait = strides(clip);
  const cycle = gait.chance > 0.25 ? cycleOf(clip) : undefined;
  if (!cycle) return undefined;
  // Games play small characters at a person's pace and large ones too, so size only ever widens the range.
  const usual = isRun(clip) ? options.maxRunCycle : options.maxCycle;
  const longest =
    usual * Math.max(pendulumOf(clip), 1) * (reasonFor(clip, 'slow') || goesAhead(clip).chance < 0.5 ? 2 : 1);
  const shortest = options.minCycle * Math.min(pendulumOf(clip), 1) * (hasHumanBuild(clip.character) ? 1 : 0.5);
  const limit = Math.min(Math.max(cycle.seconds, shortest), longest);
  if (limit === cycle.seconds) return undefined;
  const isLong = cycle.seconds > limit;
  const ratio = isLong ? cycle.seconds / limit : limit / cycle.seconds;
  return {
    size: sized(ratio / NOTICED, ratio / options.blockRatio),
    assumes: [gait],
    code: isLong ? 'slow' : 'fast',
    joint: clip.jointName(cycle.joint),
    value: cycle.seconds,
    limit,
    unit: 's',
    message: `two steps take ${rounded(cycle.seconds)} s, far too ${isLong ? 'slow' : 'fast'} for a body of this size (limit ${rounded(limit)} s)`,
    hint: HINT,
  };
}

function offSpeed(clip: SampledClip, { maxLimbSpeed, minActionSpeed, blockRatio }: Options): Fault | undefined {
  const speeds = limbSpeedOf(clip);
  const found = (code: string, value: number, limit: number, ratio: number, says: string): Fault => ({
    size: sized(ratio / NOTICED, ratio / blockRatio),
    code,
    value,
    limit,
    unit: 'heights/s',
    message: `${says} ${rounded(value)} times the character’s height a second (limit ${rounded(limit)})`,
    hint: HINT,
  });
  const kept = median(speeds);
  // A blow may be cut down to its fastest frames.
  const most = ((movesAs(clip, 'action') ? 2 : 1) * maxLimbSpeed) / Math.min(pendulumOf(clip), 1);
  // Wings beat faster than any arm.
  if (hasHumanBuild(clip.character) && kept > most)
    return found('fast', kept, most, kept / most, 'limbs keep moving at');

  const quick = isQuick(clip);
  if (!quick) return undefined;
  const peak = quantile(speeds, 1);
  const least = minActionSpeed / Math.max(pendulumOf(clip), 1);
  const path = speeds.reduce((sum, speed) => sum + speed, 0) / clip.fps;
  if (!hasHumanBuild(clip.character) || peak >= least || path < LEAST_PATH) return undefined;
  const fault = found('slow', peak, least, least / peak, `${quick.evidence}, but no limb moves faster than`);
  return { ...fault, assumes: [quick], waivers: () => [asNamed(clip, 'slow')] };
}

function offRate(clip: SampledClip, { minKeyRate, blockRatio }: Options): Fault | undefined {
  const rate = bakedRateOf(clip);
  if (!rate || rate >= minKeyRate) return undefined;
  if (median(limbSpeedOf(clip)) / rate > KEY_POSE_STEP) return undefined;
  return {
    size: sized(minKeyRate / rate, hasHumanBuild(clip.character) ? minKeyRate / rate / blockRatio : 0),
    code: 'slow',
    value: rate,
    limit: minKeyRate,
    unit: 'keys/s',
    message: `the clip is baked at ${rounded(rate)} keys a second and lasts ${rounded(clip.motion.clip.duration)} s, ${rounded(30 / rate)} times what it would at 30 fps (limit ${minKeyRate} keys)`,
    hint: HINT,
  };
}

export default defineBuiltIn({
  id: 'tempo',
  summary: 'A gait or an action is far too slow or too fast for the body’s size.',
  reports:
    'A gait’s cycle out of range; a blow with no speed in it; limbs faster than a body’s; a clip baked at a few keys a second.',
  blocks: 'Any of those that is well beyond its limit, as a wrong time base makes it.',
  options: OPTIONS,
  check({ sampled: clip, options }) {
    if (bodyOf(clip.character).hips < 0 || (limbsOf(clip.character).length === 0 && !movesAs(clip, 'stride')))
      return inapplicable('the rig has no limbs to take a pace from');
    const kind = kindOf(clip).value;
    const isPose = reasonFor(clip, 'pose') && !clip.facts.kind;
    if (kind === 'additive' || isPose || clip.frames < 3) return inapplicable('a pose or an additive clip has no pace');
    return [offCadence, offSpeed, offRate]
      .flatMap((judge) => judge(clip, options) ?? [])
      .map((found) => ({
        ...found,
        frame: 0,
        explains: ['foot-slide', 'pose-pop', 'jitter', 'clip-timing', 'heading-jump'],
      }));
  },
});
