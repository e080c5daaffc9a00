import { lazy } from '../base/lazy.js';
import { between } from '../base/series.js';
import { SWING_SPEED } from '../edit/hold-feet.js';
import { length2 } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { kindOf } from '../profile/kind.js';
import { plantsOf, shiftAt } from '../profile/slide.js';
import { humanoidOf } from '../rig/humanoid.js';

/** Metres at the reference height over the other ankle, from which only an outsize foot still reaches the floor. */
const RAISED_ANKLE = [0.1, 0.2] as const;

/** By foot and frame, from 0 to 1: how surely the foot is in mid-swing, however low it passes. */
export const swingsOf = lazy((clip: SampledClip): number[][] => {
  const { frames, fps } = clip;
  const { unit } = humanoidOf(clip.character);
  const ankles = plantsOf(clip).map(({ track }) => clip.motion.path(track.foot.joint));
  return plantsOf(clip).map(({ track, ranges }, foot) => {
    const speedInto = (frame: number): number =>
      (length2(shiftAt(clip, track, Math.min(Math.max(frame, 1), frames - 1))) * fps) / unit;
    const swings = Array.from({ length: frames }, (_, frame) =>
      between(Math.min(speedInto(frame), speedInto(frame + 1)), ...SWING_SPEED),
    );
    for (const [from, to] of ranges) if (to > from) swings.fill(0, from, to + 1);
    // A loop's two ends are one moment.
    if (kindOf(clip).value === 'loop') swings[0] = swings[frames - 1] = Math.min(swings[0], swings[frames - 1]);
    const raised = (frame: number): number => (ankles[foot][frame * 3 + 1] - ankles[1 - foot][frame * 3 + 1]) / unit;
    return swings.map((swing, frame) => Math.max(swing, between(raised(frame), ...RAISED_ANKLE)));
  });
});
