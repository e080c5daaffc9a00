import * as z from 'zod';
import { DEGREES, Vector3 } from '../../base/algebra.js';
import { quantile } from '../../base/series.js';
import { count, degrees, length, rounded } from '../../base/text.js';
import { removeRootMotion } from '../../edit/root-motion.js';
import { displacementOf, length2 } from '../../measure/displacement.js';
import { orientationOf } from '../../measure/heading.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { stepsRound } from '../../measure/whole-turn.js';
import { isPlain, isWholeBody, loops, meantForFeet, strides } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { bodyShiftOf, plantsFeet, strideVelocityOf } from '../../profile/root-path.js';
import { subjectOf } from '../../profile/subject.js';
import { travelOf } from '../../profile/travel.js';
import { bodyOf } from '../../rig/body.js';
import { scaleOf, sizeOf } from '../../rig/size.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, LARGE, SEEN, sized, UNLIKELY } from '../api/fault.js';
import { asNamed } from '../common/waivers.js';
import { offsetOf, turnAwayOf } from './home.js';

const positive = z.number().positive();
const OPTIONS = z.strictObject({
  maxDrift: positive.default(0.03).describe('Metres that an in-place loop may end from where it starts.'),
  maxOffset: positive.default(0.5).describe('Metres that a clip may stay from where the file’s other clips start.'),
  blockOffset: positive.default(5).describe('The offset that blocks.'),
  maxTurn: positive.default(75).describe('Degrees that a plain gait or idle may face away from the other clips.'),
  maxRatio: positive.default(1.8).describe('How many times faster or slower than its feet a gait may travel.'),
  blockRatio: positive.default(4).describe('How many times faster blocks.'),
  maxSpeed: positive.default(15).describe('Character heights a second at which any gait is too fast.'),
  maxRise: positive.default(0.4).describe('Metres that a gait on level ground may climb or sink.'),
});
type Options = z.infer<typeof OPTIONS>;

/** A gait that covers less than this share of its strides is in place. */
const IN_PLACE = 0.25;
/** Metres a second under which feet only shuffle, and show no speed. */
const SLOWEST_STRIDE = 0.3;
/** Degrees of turn beyond which a path is no straight line, and its ends say nothing of its speed. */
const STRAIGHT = 45;

const levelTravel = (clip: SampledClip): Vector3 => new Vector3(displacementOf(clip)[0], 0, displacementOf(clip)[1]);

function creep(clip: SampledClip, { maxDrift }: Options): Fault | undefined {
  const limit = maxDrift * scaleOf(clip.character);
  const drift = length2(displacementOf(clip));
  if (kindOf(clip).value !== 'loop' || drift <= limit || clip.facts.travel === 'travelling' || !bodyShiftOf(clip))
    return undefined;
  const stride = strideVelocityOf(clip) ?? new Vector3();
  const strides = stride.length() * clip.motion.clip.duration;
  // Short steps on planted feet are travel, however little of it there is.
  const isStepped =
    strides > drift / 2 && drift > strides / 2 && stride.angleTo(levelTravel(clip)) * DEGREES < STRAIGHT;
  const isInPlace =
    clip.facts.travel === 'in-place' ||
    (!isStepped && (travelOf(clip).value === 'in-place' || movesAs(clip, 'idle') || drift < IN_PLACE * strides));
  // A body that steps round a pivot beside its hips goes in a circle, and nowhere.
  if (!isInPlace || stepsRound(clip)) return undefined;
  return {
    size: sized(drift / limit),
    assumes: [loops(clip), isWholeBody(clip)],
    code: 'creep',
    frame: clip.frames - 1,
    value: drift,
    limit,
    unit: 'm',
    message: `the loop plays in place, but the whole body creeps ${length(drift)} and snaps back at the wrap (limit ${length(limit)})`,
    hint: 'Remove the drift from the root’s track. If it is meant to travel, declare "travel": "travelling".',
    fixable: true,
    explains: ['foot-slide', 'loop-seam'],
  };
}

function climb(clip: SampledClip, { maxRise }: Options): Fault | undefined {
  const rise = strides(clip).chance > UNLIKELY ? (bodyShiftOf(clip)?.y ?? 0) : 0;
  const limit = maxRise * scaleOf(clip.character);
  // No stair is steeper than 45 degrees.
  if (Math.abs(rise) <= Math.max(limit, length2(displacementOf(clip)))) return undefined;
  return {
    size: BROKEN,
    assumes: [strides(clip)],
    waivers: () => [asNamed(clip, 'slope')],
    code: 'vertical',
    frame: clip.frames - 1,
    value: Math.abs(rise),
    limit,
    unit: 'm',
    message: `the gait travels ${length(Math.abs(rise))} ${rise > 0 ? 'up' : 'down'} (limit ${length(limit)})`,
    hint: 'Root motion is on the wrong axis: Y and Z are swapped on the root’s translation track.',
    explains: ['foot-slide', 'loop-seam', 'floating', 'ground-penetration'],
  };
}

function tooFast(clip: SampledClip, { maxSpeed }: Options): Fault | undefined {
  const speed = length2(displacementOf(clip)) / clip.motion.clip.duration;
  const limit = maxSpeed * sizeOf(clip.character).value;
  if (strides(clip).chance < UNLIKELY || !(speed > limit)) return undefined;
  return {
    size: BROKEN,
    assumes: [strides(clip)],
    code: 'speed',
    frame: clip.frames - 1,
    value: speed,
    limit,
    unit: 'm/s',
    message: `the body travels at ${rounded(speed)} m/s (limit ${rounded(limit)} m/s at its size)`,
    hint: 'Root motion is in another unit than the rig. Check the root’s translation track.',
    explains: ['foot-slide', 'facing', 'pose-pop'],
  };
}

function againstFeet(clip: SampledClip, { maxRatio, blockRatio }: Options): Fault | undefined {
  if (strides(clip).chance < UNLIKELY || travelOf(clip).value !== 'travelling') return undefined;
  const { heading } = orientationOf(clip);
  const stride = strideVelocityOf(clip);
  const isStraight = quantile(heading, 1) - quantile(heading, 0) < STRAIGHT;
  if (!isStraight || !stride || stride.length() < SLOWEST_STRIDE * scaleOf(clip.character)) return undefined;
  const travel = levelTravel(clip).divideScalar(clip.motion.clip.duration);
  const ratio = travel.length() / stride.length();
  const astray = travel.angleTo(stride) * DEGREES;
  // A take may stand for part of its length, which lowers its mean speed.
  const isSlow = kindOf(clip).value === 'loop' && ratio < 1 / maxRatio;
  if ((ratio <= maxRatio && !isSlow && astray < STRAIGHT) || plantsFeet(clip)) return undefined;
  const speeds = `the body travels at ${rounded(travel.length())} m/s, but its feet step at ${rounded(stride.length())} m/s`;
  return {
    size: Math.max(ratio / blockRatio, astray / (1.5 * STRAIGHT)) > 1 ? LARGE : SEEN,
    assumes: [strides(clip)],
    waivers: () => [asNamed(clip, 'turn')],
    code: 'against-feet',
    frame: clip.frames - 1,
    ...(astray < STRAIGHT
      ? {
          value: Math.max(ratio, 1 / ratio),
          limit: maxRatio,
          unit: 'ratio',
          message: `${speeds} (limit ${maxRatio} times)`,
        }
      : { value: astray, limit: STRAIGHT, unit: 'deg', message: `${speeds}, ${degrees(astray)} from that direction` }),
    hint: 'Root motion is scaled for another rig, applied twice, or on the wrong axis. Check the root’s translation track.',
    explains: ['foot-slide', 'facing'],
  };
}

function away(clip: SampledClip, { maxOffset, blockOffset }: Options): Fault | undefined {
  const scale = scaleOf(clip.character);
  const limit = maxOffset * scale;
  const offset = meantForFeet(clip).chance < UNLIKELY ? undefined : offsetOf(clip, limit);
  if (!offset) return undefined;
  const { frame, distance, others } = offset;
  const home = others > 0 ? count(others, 'other clip starts', 'other clips start') : 'the character rests';
  return {
    size: sized(distance / limit, others > 0 ? distance / (blockOffset * scale) : 0),
    code: 'offset',
    frame,
    value: distance,
    limit,
    unit: 'm',
    message: `the clip plays ${length(distance)} from where ${home} (limit ${length(limit)})`,
    hint: 'The character will jump there and back at each transition. Move the root’s track to the origin.',
  };
}

function turnedAway(clip: SampledClip, { maxTurn }: Options): Fault | undefined {
  const turn = isPlain(clip).chance > 0.5 ? turnAwayOf(clip, maxTurn) : undefined;
  if (!turn) return undefined;
  return {
    size: sized(turn.degrees / maxTurn),
    assumes: [isPlain(clip)],
    code: 'turned',
    frame: 0,
    value: turn.degrees,
    limit: maxTurn,
    unit: 'deg',
    message: `the clip faces ${degrees(turn.degrees)} away from ${count(turn.others, 'other clip')} (limit ${degrees(maxTurn)})`,
    hint: 'The character will spin round at each transition. Export every clip with the same forward axis.',
    explains: ['facing'],
  };
}

export default defineBuiltIn({
  id: 'root-motion',
  summary: 'The body’s path over the floor disagrees with the loop, the feet or the other clips.',
  reports:
    'An in-place loop that creeps; a gait that travels at another speed or in another direction than its feet step; a clip that plays or faces away from the others.',
  blocks: 'A gait that travels up, down, across its steps or many times too fast; a clip that plays metres away.',
  options: OPTIONS,
  check({ sampled: clip, options }) {
    const { hips } = bodyOf(clip.character);
    if (hips < 0 || subjectOf(clip.character).value === 'prop') return inapplicable('only a body has root motion');
    if (kindOf(clip).value === 'additive') return inapplicable('an additive clip has no place on the floor');
    return [climb, tooFast, creep, againstFeet, turnedAway, away]
      .flatMap((judge) => judge(clip, options) ?? [])
      .map((found) => ({ ...found, joint: clip.jointName(hips) }));
  },
  repair: {
    name: 'creep',
    stage: 'timing',
    alsoMends: ['foot-slide', 'loop-seam'],
    apply: ({ sampled, sample }) => ({
      keys: removeRootMotion(sampled, { axes: ['x', 'z'], reference: 'start', isDrift: true }, sample),
    }),
  },
});
