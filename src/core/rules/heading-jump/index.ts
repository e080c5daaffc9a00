import * as z from 'zod';
import { DEGREES } from '../../base/algebra.js';
import { rangesOf } from '../../base/series.js';
import { degrees } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { rotationAt } from '../../motion/kinematics.js';
import { isSingleStep } from '../../profile/activity.js';
import { isPlayedWhole } from '../../profile/assumptions.js';
import { movesAs } from '../../profile/movement.js';
import { bodyOf } from '../../rig/body.js';
import { defineBuiltIn, inapplicable, LARGE, type Waiver } from '../api/fault.js';
import { wholeBodyMove } from '../common/fast-action.js';
import { mechanism, regularBeat } from '../common/waivers.js';
import type { Turn } from './turns.js';
import { turnsOf } from './turns.js';

/** In a blow the trunk may whip round under a head that keeps its aim. */
function twistsTrunk(clip: SampledClip, { frame, degrees: turned }: Turn): Waiver | undefined {
  const head = clip.character.roles.joints.get('head');
  if (head === undefined || !movesAs(clip, 'action')) return undefined;
  const [before, after] = [Math.max(frame - clip.stride, 0), frame].map((at) =>
    rotationAt(clip.motion.worldAt(at), head),
  );
  return before.angleTo(after) * DEGREES < turned / 3
    ? { id: 'fast-action', evidence: 'the trunk twists, and the head keeps facing the same way' }
    : undefined;
}

export default defineBuiltIn({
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
    if (hips < 0) return inapplicable('the file has no joints');
    if (isSingleStep(clip)) return [];
    const limit = (options.maxDegrees * 30 * clip.stride) / clip.fps;
    const fast = turnsOf(clip).filter((turn) => turn.degrees > limit);
    const stands = ({ degrees: turned, beside }: Turn): number =>
      Math.min(turned / (3 * beside), (turned - beside) / limit);
    const snaps = fast.filter((turn) => stands(turn) > 1).length;
    const ranges = rangesOf(fast.map(({ frame }) => frame));
    return fast.map((turn) => ({
      size: stands(turn) > 1 ? LARGE + turn.degrees / 360 : turn.degrees / 720,
      assumes: isPlayedWhole(clip),
      waivers: () => [
        mechanism(clip),
        regularBeat(clip, snaps),
        twistsTrunk(clip, turn),
        wholeBodyMove(clip, hips, [Math.max(turn.frame - clip.stride, 0), turn.frame], turn.degrees),
      ],
      frame: turn.frame,
      joint: clip.jointName(hips),
      value: turn.degrees,
      limit,
      unit: 'deg',
      ranges,
      message: `heading turns ${degrees(turn.degrees)} in ${clip.stride > 1 ? `${clip.stride} frames` : 'one frame'}, and ${degrees(turn.beside)} beside it (limit ${degrees(limit)})`,
      hint: 'Unless this is a fast spin or a strike, look for a stepped or missing rotation key on the root or hips.',
    }));
  },
});
