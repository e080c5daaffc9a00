import * as z from 'zod';
import { highest } from '../base/series.js';
import { amount } from '../base/text.js';
import { shakesOf } from '../infer/shake.js';
import { defineRule } from './api/define.js';

export default defineRule({
  id: 'jitter',
  summary: 'A joint shakes from frame to frame.',
  reports: 'Jerk that reverses on every frame for most of a second, as noise does and acting does not.',
  blocks: 'Nothing.',
  options: z.strictObject({
    maxDegrees: z.number().positive().default(0.5).describe('Root-mean-square noise, in degrees or centimetres.'),
  }),
  check({ sampled: clip, options }) {
    if (clip.frames <= 9 * clip.stride) return { skipped: 'the clip is too short to tell noise from motion' };
    const shake = highest(shakesOf(clip), ({ amplitude }) => amplitude);
    if (!shake || shake.amplitude <= options.maxDegrees) return [];
    const joint = clip.jointName(shake.signal.node);
    const [size, limit] = [shake.amplitude, options.maxDegrees].map((value) => shake.signal.express(value));
    return [
      {
        severity: 'warning',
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
