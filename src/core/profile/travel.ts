import { chanceOf, declared, type Inference, measured } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { mean, median } from '../base/series.js';
import { displacementOf, type Ground, length2 } from '../measure/displacement.js';
import type { SampledClip, Travel } from '../measure/sampled-clip.js';
import { sizeOf } from '../rig/size.js';
import { footTracksOf } from './contacts.js';
import { movementOf, movesAs } from './movement.js';

/** Hips that end further than this share of the character’s size from their start have travelled. */
const LEAST_TRAVEL = 0.1;
/** Metres a second at the reference height. A body that covers ground more slowly stands or shuffles. */
export const SLOWEST_GAIT = 0.15;

export const travelOf = lazy((clip: SampledClip): Inference<Travel> => {
  if (clip.facts.travel) return declared(clip.facts.travel);
  const share = length2(displacementOf(clip)) / sizeOf(clip.character).value;
  return measured(
    share > LEAST_TRAVEL ? 'travelling' : 'in-place',
    `the hips end ${Math.round(share * 100)}% of the character's size from where they start`,
    Math.min(0.5 + Math.abs(share - LEAST_TRAVEL) / LEAST_TRAVEL / 2, 1),
  );
});

/** The velocity, in units a second, at which the ground would have to pass under an in-place gait; else zero. */
export const treadmillOf = lazy((clip: SampledClip): Ground => {
  const tracks = footTracksOf(clip);
  if (travelOf(clip).value === 'travelling' || !movesAs(clip, 'stride', 'stroke')) return [0, 0];
  const velocities = tracks.flatMap(({ contacts, shifts }) =>
    contacts.flatMap(([from, to]) =>
      Array.from(
        { length: to - from },
        (_, k): Ground => [shifts[(from + k + 1) * 2] * clip.fps, shifts[(from + k + 1) * 2 + 1] * clip.fps],
      ),
    ),
  );
  if (velocities.length === 0) return [0, 0];
  // The median along the main direction, since a median per world axis would change as the clip is turned.
  const units = velocities.map((velocity) => velocity.map((value) => value / (length2(velocity) || 1)));
  const direction: Ground = [mean(units.map(([x]) => x)), mean(units.map(([, z]) => z))];
  const agreement = length2(direction);
  const speed = median(velocities.map(([x, z]) => (x * direction[0] + z * direction[1]) / (agreement || 1)));
  return agreement > 0 ? [(direction[0] / agreement) * speed, (direction[1] / agreement) * speed] : [0, 0];
});

/** Units a second: of the hips if the clip travels, of the ground under the feet if it is in place. */
export const speedOf = lazy((clip: SampledClip): Inference<number> => {
  if (clip.facts.speed !== undefined) return declared(clip.facts.speed);
  return measuredSpeedOf(clip);
});

export function measuredSpeedOf(clip: SampledClip): Inference<number> {
  if (travelOf(clip).value === 'travelling')
    return measured(
      length2(displacementOf(clip)) / (clip.motion.clip.duration || 1),
      'the hips’ travel over the clip’s length',
    );
  const value = length2(treadmillOf(clip));
  const gait = chanceOf(movementOf(clip), 'stride', 'stroke');
  return value > 0
    ? measured(value, 'the speed at which planted feet pass under the body', gait)
    : measured(0, 'it takes no steps in one direction', Math.max(gait, 1 - gait));
}
