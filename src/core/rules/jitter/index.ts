import * as z from 'zod';
import { amount } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { sweepBy } from '../../measure/signals.js';
import { isRun, movesAs } from '../../profile/movement.js';
import { isMajor } from '../../profile/significance.js';
import { isHumanoid } from '../../rig/roles.js';
import type { Waiver } from '../api/fault.js';
import { defineBuiltIn, inapplicable, sized } from '../api/fault.js';
import { bodyPaceOver } from '../common/fast-action.js';
import { fastestStep } from '../common/pops.js';
import { accessory, mechanism } from '../common/waivers.js';
import { type Shake, shakesOf } from './shake.js';

/** Degrees a frame. On a joint that moves faster, the eye cannot follow a shake. */
const BLUR = 15;
/** Degrees. A larger shake about a single axis is a buzz or a scuttle. */
const BUZZ = 5;
/** A shake that sweeps less than this share of what the body does in a frame is lost in that motion. */
const DROWNED = 0.05;
/** A swing with a step this many times the shake leaves that much ringing. Noise alone steps four times as far at most. */
const RINGS_FROM = 12;
/** Noise has most of its size across any one axis. A recoil, a bounce or a wobble has less than this share. */
const LEAST_ACROSS = 0.25;

/** A shake shows if it is most of the joint's motion, or if it also throws a moving joint off its path. */
function sizeOf({ amplitude, pace, across }: Shake, limit: number): number {
  const dominates = Math.min(amplitude / limit / 2, amplitude / pace);
  return sized(Math.max(dominates, Math.min(across / limit, Math.max(amplitude / 3.5, across / 3) / limit)));
}

/** Limits of shake at which it shows on any part, however small or loose. */
const RIOT = 4;

const isRiot = ({ amplitude, across, pace }: Shake, limit: number): boolean =>
  amplitude > RIOT * limit && across > (RIOT / 2) * limit && amplitude > pace / 2;

function waiversOf(clip: SampledClip, shake: Shake, limit: number): (Waiver | undefined | false)[] {
  const { signal, amplitude, across, pace, range } = shake;
  const isBrisk = movesAs(clip, 'action') || isRun(clip) || !isHumanoid(clip.character.roles);
  // Only a blow shakes the whole body to and fro.
  const isCarried = signal.isRoot && !signal.isRotation && movesAs(clip, 'idle');
  const isAboutOneAxis =
    !isCarried && ((isBrisk && across < LEAST_ACROSS * amplitude) || (across <= limit && amplitude >= BUZZ));
  const swing = fastestStep(clip, signal.steps, ...range);
  const isLost =
    pace > BLUR ||
    swing > RINGS_FROM * amplitude ||
    sweepBy(signal, amplitude) < DROWNED * bodyPaceOver(clip, signal.node, range);
  return [
    mechanism(clip),
    !isRiot(shake, limit) && accessory(clip, signal.node),
    isAboutOneAxis && {
      id: 'regular-beat',
      evidence: 'it is about one axis, as a buzz or a recoil is and noise is not',
    },
    isLost && { id: 'fast-action', evidence: 'the body moves too fast for the eye to follow it' },
  ];
}

export default defineBuiltIn({
  id: 'jitter',
  summary: 'A joint shakes from frame to frame.',
  reports: 'Jerk that reverses on every frame for most of a second, as noise does and acting does not.',
  blocks: 'Nothing. Ringing in a fast swing, a wing’s buzz, and a slight shake of hair or a prop are info.',
  options: z.strictObject({
    maxDegrees: z.number().positive().default(0.5).describe('Root-mean-square noise, in degrees or centimetres.'),
  }),
  check({ sampled: clip, options }) {
    if (clip.frames <= 9 * clip.stride) return inapplicable('the clip is too short to shake');
    const shakes = shakesOf(clip).filter((shake) =>
      isMajor(shake.signal) && !shake.signal.isProp
        ? shake.amplitude > options.maxDegrees
        : isRiot(shake, options.maxDegrees),
    );
    return shakes.map((shake) => {
      const joint = clip.jointName(shake.signal.node);
      const [size, limit] = [shake.amplitude, options.maxDegrees].map((value) => shake.signal.express(value));
      return {
        size: sizeOf(shake, options.maxDegrees),
        waivers: () => waiversOf(clip, shake, options.maxDegrees),
        frame: shake.frame,
        joint,
        ...size,
        limit: limit.value,
        ranges: [shake.range],
        message: `${joint} shakes by about ${amount(size)} from frame to frame (limit ${amount(limit)})`,
        hint: 'Filter the curve (Butterworth or Gaussian), or export with less compression.',
      };
    });
  },
});
