import * as z from 'zod';
import { highest, shareWhere } from '../base/series.js';
import { amount } from '../base/text.js';
import { copyOtherEnd } from '../edit/loops.js';
import { sliceClip } from '../edit/slice.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { isPlayedWhole, isWholeBody, stridesOrIdles } from '../profile/assumptions.js';
import { claimOf } from '../profile/claims.js';
import { kindOf } from '../profile/kind.js';
import { MOSTLY_CLOSED, seamOf } from '../profile/seam.js';
import { referencePoseAt, STRAY_JUMP, strayFramesOf } from '../profile/stray-frames.js';
import { hasFloor } from '../profile/subject.js';
import { isHumanoid } from '../rig/roles.js';
import { defineBuiltIn, type Fault, inapplicable, SEEN, sized } from './api/fault.js';
import { asNamed, mechanism } from './common/waivers.js';

/** Seconds within which a clip that only passes through a T-pose at an end has left it. */
const LEAD_IN = 0.4;

/** A T-pose at an end that is blended into the motion, and so makes no jump. */
function easedFrom(clip: SampledClip): Fault[] {
  const width = Math.round(LEAD_IN * clip.fps);
  const isT = (frame: number): boolean => referencePoseAt(clip, frame) === 'T-pose';
  const frame = [0, clip.frames - 1].find((end) => clip.frames > 2 * width && isT(end));
  if (frame === undefined || shareWhere(clip.frames - 2 * width, (at) => isT(at + width)) > 0) return [];
  return [
    {
      size: SEEN,
      assumes: [claimOf(clip) ?? stridesOrIdles(clip), isWholeBody(clip), ...isPlayedWhole(clip)],
      waivers: () => [asNamed(clip, 'pose')],
      code: 'eased',
      frame,
      message: `the clip ${frame === 0 ? 'starts in a T-pose, and eases out of it' : 'eases into a T-pose, and ends in it'}`,
      hint: 'Leave the frames that blend with it out of the export range.',
    },
  ];
}

export default defineBuiltIn({
  id: 'rest-pose-frame',
  summary: 'A stray T-pose, A-pose or bind frame sits at either end.',
  reports:
    'A first or last frame in a reference pose, with a jump between it and the motion, or a T-pose that is blended into it.',
  blocks: 'Every jump, but a creature’s of under twice the limit.',
  options: z.strictObject({
    minJump: z.number().positive().default(STRAY_JUMP).describe('Degrees or centimetres that some joint must jump.'),
  }),
  check({ sampled: clip, options }) {
    if (kindOf(clip).value === 'additive') return inapplicable('an additive clip starts from its reference pose');
    const strays = strayFramesOf(clip).filter(({ jump }) => jump > options.minJump);
    const stray = highest(strays, ({ jump }) => jump);
    if (!stray) return easedFrom(clip);
    // A creature's rest pose is often its stance, and a small jump from that is a brisk start.
    const large = (isHumanoid(clip.character.roles) ? 1 : 2) * options.minJump;
    const joint = clip.jointName(stray.signal.node);
    const size = stray.signal.express(stray.jump);
    return [
      {
        size: sized(stray.jump / (hasFloor(clip.character) ? options.minJump : large), stray.jump / large),
        // A prop's rest pose is its idle, which it may leave at once.
        waivers: () => [mechanism(clip)],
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
  repair: {
    name: 'rest-frame',
    stage: 'frames',
    apply({ sampled: clip, finding, sample }) {
      const stray = strayFramesOf(clip).find(({ frame }) => frame === finding.frame);
      if (!stray) return undefined;
      const { clip: keys, timeline } = clip.motion;
      const edge = timeline.times[stray.inner];
      const trimmed = sample(stray.frame === 0 ? sliceClip(keys, edge, keys.duration) : sliceClip(keys, 0, edge));
      // A stray frame that overwrote one end of a loop is restored from the other; any other is cut off.
      const overwrote =
        kindOf(trimmed).value === 'loop' &&
        seamOf(trimmed).closing < MOSTLY_CLOSED &&
        Math.abs(stray.inner - stray.frame) <= 1 + timeline.firstKeyed;
      return { keys: overwrote ? copyOtherEnd(clip, trimmed, stray.frame, stray.inner) : trimmed.motion.clip };
    },
  },
});
