import * as z from 'zod';
import { highest, rangesOf } from '../base/series.js';
import { degrees } from '../base/text.js';
import { isSingleStep } from '../infer/kind.js';
import { isWholeBodyMove } from '../infer/masking.js';
import { isSureProp } from '../infer/subject.js';
import { turnsOf } from '../infer/turns.js';
import { bodyOf } from '../rig/body.js';
import { defineRule } from './api/define.js';

export default defineRule({
  id: 'heading-jump',
  summary: 'The body snaps to a new heading between two frames.',
  reports: 'The trunk turning about the vertical faster than the limit.',
  blocks:
    'An isolated step. A steady spin, a blow of the whole body and a prop’s step are info. A roll through the vertical is no jump.',
  options: z.strictObject({
    maxDegrees: z.number().positive().default(30).describe('Degrees in one frame at 30 fps.'),
  }),
  check({ sampled: clip, options }) {
    const { hips } = bodyOf(clip.character);
    if (hips < 0) return { skipped: 'the file has no joints' };
    if (isSingleStep(clip)) return [];
    const limit = (options.maxDegrees * 30 * clip.stride) / clip.fps;
    const fast = turnsOf(clip).filter((turn) => turn.degrees > limit);
    const isolated = fast.filter(
      (turn) =>
        turn.degrees > 3 * turn.beside &&
        turn.degrees - turn.beside > limit &&
        !isWholeBodyMove(clip, hips, [Math.max(turn.frame - clip.stride, 0), turn.frame], turn.degrees),
    );
    const turn = highest(isolated.length > 0 ? isolated : fast, (candidate) => candidate.degrees);
    if (!turn) return [];
    // A clip that snaps again and again is animated in steps on purpose.
    const broken = isolated.length > 0 && isolated.length <= Math.max(2, clip.motion.clip.duration / 2);

    return [
      {
        severity: broken && !isSureProp(clip.character) ? 'error' : 'info',
        frame: turn.frame,
        joint: clip.jointName(hips),
        value: turn.degrees,
        limit,
        unit: 'deg',
        ranges: rangesOf(fast.map(({ frame }) => frame)),
        message: `heading turns ${degrees(turn.degrees)} in ${clip.stride > 1 ? `${clip.stride} frames` : 'one frame'}, and ${degrees(turn.beside)} beside it (limit ${degrees(limit)})`,
        hint: broken
          ? 'Look for a stepped or missing rotation key on the root or hips.'
          : 'Fine if this is a fast spin or a strike.',
      },
    ];
  },
});
