import * as z from 'zod';
import { highest, rangesOf } from '../base/series.js';
import { count, degrees } from '../base/text.js';
import { smoothSpikes } from '../edit/glitches.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import { isSingleStep } from '../infer/kind.js';
import { isMasked } from '../infer/masking.js';
import { type Pop, popsOf, wholeGlitches } from '../infer/pops.js';
import { isAccessory, isMajor } from '../infer/significance.js';
import { isSureProp, subjectOf } from '../infer/subject.js';
import { overshootsOf, signFlipsOf } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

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

export default defineRule({
  id: 'quaternion-flip',
  summary: 'Rotation keys change sign, or a joint whips round between them.',
  reports: 'Neighbouring keys with a negative dot product; cubic rotation tracks that overshoot.',
  blocks: 'A joint that really whips round between frames. Sign alone is one info for the file.',
  options: z.strictObject({
    blockDegrees: z.number().positive().default(120).describe('The sudden turn of a joint that blocks.'),
    maxOvershoot: z.number().positive().default(20).describe('Degrees that a cubic curve may stray between two keys.'),
  }),
  check({ sampled: clip, options }) {
    // A prop, a weapon or a twist helper may be turned round in one frame, to stay.
    const isMeant = ({ shape, signal }: Pop): boolean =>
      shape === 'step' && (isSureProp(clip.character) || isAccessory(clip.character, signal.node));
    const whips = whipsOf(clip, options.blockDegrees).filter((pop) => !isMeant(pop) && !isMasked(clip, pop));
    const whip = highest(whips, ({ size }) => size);
    if (whip) {
      const joint = clip.jointName(whip.signal.node);
      const message = `${joint} whips round ${degrees(whip.size)} between frames (limit ${degrees(options.blockDegrees)})`;
      const hint = 'Look for an IK pole flip or a gimbal flip in the Euler curves, and bake again.';
      // On a subject with no limbs to tell by, a turn that stays may be meant too.
      const isLimb =
        feetOf(clip.character).length > 0 || ['humanoid', 'arms'].includes(subjectOf(clip.character).value);
      return [
        {
          severity: blocksIf(isLimb || whips.some(({ shape }) => shape === 'spike')),
          frame: whip.frame,
          joint,
          value: whip.size,
          limit: options.blockDegrees,
          unit: 'deg',
          ranges: rangesOf(whips.map(({ frame }) => frame)),
          message,
          hint,
          fixable: whip.shape === 'spike',
          explains: whip.shape === 'step' ? ['pose-pop', 'jitter'] : undefined,
        },
      ];
    }

    const { drivers } = bodyOf(clip.character);
    const stray = highest(
      overshootsOf(clip).filter(({ track }) => drivers.has(track.node)),
      (span) => span.degrees,
    );
    if (stray && stray.degrees > options.maxOvershoot) {
      const joint = clip.jointName(stray.track.node);
      return [
        {
          // A cubic track follows its numbers, so across a change of sign it does go the long way round.
          severity: blocksIf(stray.flipped || stray.degrees > options.blockDegrees),
          code: 'overshoot',
          frame: clip.frameAt(stray.time),
          joint,
          value: stray.degrees,
          limit: options.maxOvershoot,
          unit: 'deg',
          message: `the cubic curve of ${joint} strays ${degrees(stray.degrees)} from the short way between two keys (limit ${degrees(options.maxOvershoot)})`,
          hint: 'Export sampled, linear keys, or mend the signs and tangents of these keys.',
          fixable: stray.flipped,
        },
      ];
    }

    const flips = signFlipsOf(clip).filter(({ track }) => drivers.has(track.node));
    const first = highest(flips, ({ time }) => -time);
    if (!first) return [];
    const joint = clip.jointName(first.track.node);
    return [
      {
        severity: 'info',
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
