import * as z from 'zod';
import { highest, rangesOf, rangesWhere } from '../base/series.js';
import { count, degrees } from '../base/text.js';
import { smoothSpikes } from '../edit/glitches.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import { overshootsOf, signFlipsOf } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { minus, norm, signalsOf, type Vector } from '../measure/signals.js';
import { lineage } from '../motion/model.js';
import { isSingleStep } from '../profile/activity.js';
import { isPlayedWhole } from '../profile/assumptions.js';
import { movesAs } from '../profile/movement.js';
import { isMajor, LEAST_REACH } from '../profile/significance.js';
import { bodyOf } from '../rig/body.js';
import { limbsOf } from '../rig/limbs.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, sized, UNSEEN } from './api/fault.js';
import { fastAction } from './common/fast-action.js';
import { type Pop, popsOf, wholeGlitches } from './common/pops.js';
import { accessory, mechanism, vanished } from './common/waivers.js';

/** The sudden turns of limbs by more than `limit` degrees. One that stays must be larger, since it may be a cut. */
function whipsOf(clip: SampledClip, limit: number): Pop[] {
  if (isSingleStep(clip)) return [];
  return popsOf(clip).filter(
    ({ signal, shape, size, beside }) =>
      signal.isRotation &&
      isMajor(signal) &&
      !signal.isRoot &&
      size > limit * (shape === 'spike' ? 1 : 1.15) &&
      size > 3 * beside,
  );
}

function whipFaults(clip: SampledClip, limit: number): Fault[] {
  const whips = whipsOf(clip, limit);
  const ranges = rangesOf(whips.map(({ frame }) => frame));
  return whips.map((whip) => {
    const { signal, shape, size, frame } = whip;
    const joint = clip.jointName(signal.node);
    return {
      size: sized(size / limit, size / limit),
      assumes: shape === 'step' ? isPlayedWhole(clip) : [],
      // A prop may be turned round in one frame, to stay.
      waivers: () => [
        vanished(clip, signal.node, frame),
        fastAction(clip, whip),
        shape === 'step' && mechanism(clip),
        accessory(clip, signal.node),
      ],
      frame,
      joint,
      value: size,
      limit,
      unit: 'deg',
      ranges,
      message: `${joint} whips round ${degrees(size)} between frames (limit ${degrees(limit)})`,
      hint: 'Look for an IK pole flip or a gimbal flip in the Euler curves, and bake again.',
      fixable: shape === 'spike',
      explains: shape === 'step' ? ['pose-pop', 'jitter'] : undefined,
    };
  });
}

/** Degrees a stride, and in all, by which a joint goes the long way round; and the seconds within which it does. */
const [SPINNING, LONG_WAY, LONGEST_SPIN] = [15, 270, 0.7];
/** Degrees. It ends where it would have been without the turn. */
const WHOLE_TURN = 330;

/** An Euler angle that wraps from 179 to -179 degrees is baked as a whole turn, which no joint of a limb makes. */
function longWayFaults(clip: SampledClip): Fault[] {
  return signalsOf(clip).flatMap((signal) => {
    if (!signal.isRotation || signal.reach < LEAST_REACH) return [];
    const { steps, node } = signal;
    return rangesWhere(clip.frames, (frame) => steps[frame] * clip.stride > SPINNING).flatMap(([from, to]): Fault[] => {
      if (to - from > Math.min(LONGEST_SPIN * clip.fps, clip.frames / 2) || to - from < 2) return [];
      let turn: Vector = [0, 0, 0];
      for (let frame = from; frame <= to; frame++) turn = minus(turn, signal.change(frame - 1, frame));
      const [value, joint] = [norm(turn), clip.jointName(node)];
      // In an action, the whole body may spin or tumble, and a robot's head too.
      const isOfLimb = (): boolean =>
        limbsOf(clip.character).some(({ chain }) => lineage(clip.character.model.rig, node).includes(chain[0]));
      if (value < LONG_WAY || (movesAs(clip, 'action') && !isOfLimb())) return [];
      return [
        {
          size: sized(
            value / LONG_WAY,
            movesAs(clip, 'action') || !isMajor(signal) || signal.isRoot ? 0 : value / WHOLE_TURN,
          ),
          waivers: () => [mechanism(clip), isMajor(signal) && accessory(clip, node)],
          code: 'long-way',
          frame: (from + to) >> 1,
          joint,
          value,
          limit: LONG_WAY,
          unit: 'deg',
          ranges: [[from, to]],
          message: `${joint} turns ${degrees(value)} round in ${count(to - from + 1, 'frame')} (limit ${degrees(LONG_WAY)})`,
          hint: 'Two keys are a whole turn apart in their Euler angles. Run an Euler filter, and bake again.',
          explains: ['joint-limit', 'skin-tear', 'self-intersection', 'jitter'],
        },
      ];
    });
  });
}

function overshootFaults(
  clip: SampledClip,
  { blockDegrees, maxOvershoot }: { blockDegrees: number; maxOvershoot: number },
): Fault[] {
  const { drivers } = bodyOf(clip.character);
  const stray = highest(
    overshootsOf(clip).filter(({ track }) => drivers.has(track.node)),
    (span) => span.degrees,
  );
  if (!stray || stray.degrees <= maxOvershoot) return [];
  const joint = clip.jointName(stray.track.node);
  return [
    {
      // A cubic track follows its numbers, so across a change of sign it does go the long way round.
      size: stray.flipped ? BROKEN : sized(stray.degrees / maxOvershoot, stray.degrees / blockDegrees),
      code: 'overshoot',
      frame: clip.frameAt(stray.time),
      joint,
      value: stray.degrees,
      limit: maxOvershoot,
      unit: 'deg',
      message: `the cubic curve of ${joint} strays ${degrees(stray.degrees)} from the short way between two keys (limit ${degrees(maxOvershoot)})`,
      hint: 'Export sampled, linear keys, or mend the signs and tangents of these keys.',
      fixable: stray.flipped,
    },
  ];
}

function signFaults(clip: SampledClip): Fault[] {
  const { drivers } = bodyOf(clip.character);
  const flips = signFlipsOf(clip).filter(({ track }) => drivers.has(track.node));
  const first = highest(flips, ({ time }) => -time);
  if (!first) return [];
  const joint = clip.jointName(first.track.node);
  return [
    {
      size: UNSEEN,
      code: 'sign',
      wholeFile: true,
      frame: clip.frameAt(first.time),
      joint,
      value: flips.length,
      limit: 0,
      unit: 'keys',
      ranges: rangesOf(flips.map(({ time }) => clip.frameAt(time))),
      message: `rotation keys change sign ${count(flips.length, 'time')} on ${count(new Set(flips.map(({ track }) => track)).size, 'joint')}, first on ${joint}`,
      hint: 'glTF players take the short way and show nothing, but engines that blend or compress raw components spin the joint.',
      fixable: true,
    },
  ];
}

export default defineBuiltIn({
  id: 'quaternion-flip',
  summary: 'Rotation keys change sign, or a joint whips round between them.',
  reports:
    'A joint that makes a whole turn in a few frames. Neighbouring keys with a negative dot product; cubic rotation tracks that overshoot.',
  blocks: 'A joint that really whips round between frames. Sign alone is one info for the file.',
  options: z.strictObject({
    blockDegrees: z.number().positive().default(120).describe('The sudden turn of a joint that blocks.'),
    maxOvershoot: z.number().positive().default(20).describe('Degrees that a cubic curve may stray between two keys.'),
  }),
  check({ sampled: clip, options }) {
    const turns = [
      ...whipFaults(clip, options.blockDegrees),
      ...longWayFaults(clip),
      ...overshootFaults(clip, options),
    ];
    return turns.length > 0 ? turns : signFaults(clip);
  },
  repair: [
    {
      name: 'spikes',
      stage: 'glitches',
      alsoMends: ['pose-pop', 'heading-jump'],
      apply: ({ sampled: clip, finding, options }) =>
        finding.code || finding.severity !== 'error'
          ? undefined
          : { keys: smoothSpikes(clip, wholeGlitches(clip, whipsOf(clip, options.blockDegrees))) },
    },
    {
      name: 'quaternions',
      stage: 'signs',
      apply: ({ sampled, finding }) => (finding.code ? { keys: tidyQuaternions(sampled.motion.clip) } : undefined),
    },
  ],
});
