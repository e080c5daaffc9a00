import * as z from 'zod';
import { count, degrees } from '../base/text.js';
import { bodyOf } from '../measure/body.js';
import { overshootsOf, signFlipsOf } from '../measure/keys.js';
import { popsOf } from '../measure/pops.js';
import { highest, rangesOf } from '../measure/series.js';
import { isMajor } from '../measure/signals.js';
import { blocksIf } from './finding.js';
import { builtInRule } from './rule.js';

export const quaternionFlip = builtInRule({
  id: 'quaternion-flip',
  summary: 'Rotation keys change sign, or a joint whips round between them.',
  reports: 'Neighbouring keys with a negative dot product; cubic rotation tracks that overshoot.',
  blocks: 'A joint that really whips round between frames. Sign alone is a warning.',
  options: z.strictObject({
    blockDegrees: z.number().positive().default(120).describe('The sudden turn of a joint that blocks.'),
    maxOvershoot: z.number().positive().default(20).describe('Degrees that a cubic curve may stray between two keys.'),
  }),
  check({ clip, options }) {
    const frameOf = (time: number): number => Math.min(Math.max(Math.round(time * clip.fps), 0), clip.frames - 1);
    const whips = popsOf(clip).filter(
      ({ signal, shape, size, beside }) =>
        signal.isRotation &&
        isMajor(signal) &&
        !signal.isRoot &&
        size > options.blockDegrees * (shape === 'spike' ? 1 : 1.15) &&
        size > 3 * beside,
    );
    const whip = highest(whips, ({ size }) => size);
    if (whip) {
      const joint = clip.jointName(whip.signal.node);
      const message = `${joint} whips round ${degrees(whip.size)} between frames (limit ${degrees(options.blockDegrees)})`;
      const hint = 'Look for an IK pole flip or a gimbal flip in the Euler curves, and bake again.';
      return [
        {
          severity: 'error',
          frame: whip.frame,
          joint,
          value: whip.size,
          limit: options.blockDegrees,
          unit: 'deg',
          ranges: rangesOf(whips.map(({ frame }) => frame)),
          message,
          hint,
          fixable: whip.shape === 'spike',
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
          frame: frameOf(stray.time),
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
        severity: 'warning',
        code: 'sign',
        frame: frameOf(first.time),
        joint,
        value: flips.length,
        limit: 0,
        unit: 'keys',
        ranges: rangesOf(flips.map(({ time }) => frameOf(time))),
        message: `rotation keys change sign ${count(flips.length, 'time')} on ${count(new Set(flips.map(({ track }) => track)).size, 'joint')}, first on ${joint}`,
        hint: 'glTF players take the short way and show nothing, but engines that blend or compress raw components spin the joint.',
        fixable: true,
      },
    ];
  },
});
