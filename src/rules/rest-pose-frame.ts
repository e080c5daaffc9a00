import * as z from 'zod';
import { amount } from '../base/text.js';
import { kindOf } from '../measure/kind.js';
import { highest } from '../measure/series.js';
import { STRAY_JUMP, strayFramesOf } from '../measure/stray-frames.js';
import { builtInRule } from './rule.js';

export const restPoseFrame = builtInRule({
  id: 'rest-pose-frame',
  summary: 'A stray T-pose, A-pose or bind frame sits at either end.',
  reports: 'A first or last frame in a reference pose, with a jump between it and the motion.',
  blocks: 'Every one.',
  options: z.strictObject({
    minJump: z.number().positive().default(STRAY_JUMP).describe('Degrees or centimetres that some joint must jump.'),
  }),
  check({ clip, options }) {
    if (kindOf(clip).value === 'additive') return { skipped: 'an additive clip starts from its reference pose' };
    const strays = strayFramesOf(clip).filter(({ jump }) => jump > options.minJump);
    const stray = highest(strays, ({ jump }) => jump);
    if (!stray) return [];
    const joint = clip.jointName(stray.signal.node);
    const size = stray.signal.express(stray.jump);
    return [
      {
        severity: 'error',
        frame: stray.frame,
        joint,
        ...size,
        limit: stray.signal.express(options.minJump).value,
        ranges: strays.map(({ frame, inner }) => (frame < inner ? [frame, inner - 1] : [inner + 1, frame])),
        message: `the ${stray.frame === 0 ? 'first' : 'last'} frame is ${stray.pose === 'A-pose' ? 'an' : stray.pose === 'T-pose' ? 'a' : 'the'} ${stray.pose}, and ${joint} jumps ${amount(size)} between it and the motion`,
        hint: 'Leave that frame out of the export range.',
        fixable: true,
      },
    ];
  },
});
