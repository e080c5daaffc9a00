import * as z from 'zod';
import { highest } from '../base/series.js';
import { amount } from '../base/text.js';
import { isRun, nameOf } from '../infer/clip-name.js';
import { bodyPaceOver, sweepBy } from '../infer/masking.js';
import { type Shake, shakesOf } from '../infer/shake.js';
import { isAccessory } from '../infer/significance.js';
import { isSureProp } from '../infer/subject.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { isHumanoid } from '../rig/roles.js';
import { defineRule } from './api/define.js';

/** Degrees a frame. On a joint that moves faster, the eye cannot follow a shake. */
const BLUR = 15;
/** Degrees. A larger shake about a single axis is a buzz or a scuttle, and is meant. */
const BUZZ = 5;

/** A shake shows if it is most of the joint's motion, or if it also throws a moving joint off its path. */
function shows({ amplitude, pace, across }: Shake, limit: number): boolean {
  if (amplitude <= limit || pace > BLUR) return false;
  return across > limit
    ? amplitude > 2 * limit || across > 3 * limit || pace < 2 * amplitude
    : pace < 2 * amplitude && amplitude < BUZZ;
}

/** A shake that sweeps less than this share of what the body does in a frame is lost in that motion. */
const DROWNED = 0.05;

function isDrowned(clip: SampledClip, { signal, amplitude, range }: Shake): boolean {
  return sweepBy(signal, amplitude) < DROWNED * bodyPaceOver(clip, signal.node, range);
}

/** Noise has most of its size across any one axis. A recoil, a bounce or a wobble has less than this share. */
const LEAST_ACROSS = 0.25;

function mayBeMeant(clip: SampledClip, { amplitude, across }: Shake): boolean {
  if (isSureProp(clip.character)) return true;
  return (
    (nameOf(clip).action !== undefined || isRun(clip) || !isHumanoid(clip.character.roles)) &&
    across < LEAST_ACROSS * amplitude
  );
}

export default defineRule({
  id: 'jitter',
  summary: 'A joint shakes from frame to frame.',
  reports: 'Jerk that reverses on every frame for most of a second, as noise does and acting does not.',
  blocks: 'Nothing. Ringing in a fast swing, a wing’s buzz, and the shake of hair or a prop are info.',
  options: z.strictObject({
    maxDegrees: z.number().positive().default(0.5).describe('Root-mean-square noise, in degrees or centimetres.'),
  }),
  check({ sampled: clip, options }) {
    if (clip.frames <= 9 * clip.stride) return { skipped: 'the clip is too short to tell noise from motion' };
    const shakes = shakesOf(clip);
    const seen = shakes.filter(
      (own) =>
        shows(own, options.maxDegrees) &&
        !mayBeMeant(clip, own) &&
        !isDrowned(clip, own) &&
        !isAccessory(clip.character, own.signal.node),
    );
    const shake = highest(seen.length > 0 ? seen : shakes, ({ amplitude }) => amplitude);
    if (!shake || shake.amplitude <= options.maxDegrees) return [];
    const joint = clip.jointName(shake.signal.node);
    const [size, limit] = [shake.amplitude, options.maxDegrees].map((value) => shake.signal.express(value));
    return [
      {
        severity: seen.length > 0 ? 'warning' : 'info',
        frame: shake.frame,
        joint,
        ...size,
        limit: limit.value,
        ranges: [shake.range],
        message: `${joint} shakes by about ${amount(size)} from frame to frame (limit ${amount(limit)})`,
        hint: 'Filter the curve (Butterworth or Gaussian), or export with less compression.',
      },
    ];
  },
});
