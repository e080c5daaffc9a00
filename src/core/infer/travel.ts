import { declared, type Inference } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { mean, median } from '../base/series.js';
import { displacementOf, type Ground, length2 } from '../measure/displacement.js';
import type { SampledClip, Travel } from '../measure/sampled-clip.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';

/** Hips that end further than this share of the character’s size from their start have travelled. */
const LEAST_TRAVEL = 0.1;
/** The length of the mean of planted feet’s directions, above which they all go one way. */
const ONE_DIRECTION = 0.6;
/** Metres a second at the reference height. A body that covers ground more slowly stands or shuffles. */
export const SLOWEST_GAIT = 0.15;

export const travelOf = lazy((clip: SampledClip): Inference<Travel> => {
  if (clip.facts.travel) return declared(clip.facts.travel);
  const share = length2(displacementOf(clip)) / sizeOf(clip.character).value;
  return {
    value: share > LEAST_TRAVEL ? 'travelling' : 'in-place',
    evidence: `the hips end ${Math.round(share * 100)}% of the character's size from where they start`,
  };
});

/** The velocity, in units a second, at which the ground would have to pass under an in-place gait; else zero. */
export const treadmillOf = lazy((clip: SampledClip): Ground => {
  const tracks = footTracksOf(clip);
  if (travelOf(clip).value === 'travelling' || (nameOf(clip).idle && !nameOf(clip).gait)) return [0, 0];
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
  const steps = tracks.every(
    ({ contacts }) => contacts.length > 0 && contacts[0][1] - contacts[0][0] < clip.frames - 1,
  );
  const isGait =
    nameOf(clip).gait ||
    (steps && !nameOf(clip).action && agreement > ONE_DIRECTION && speed > SLOWEST_GAIT * scaleOf(clip.character));
  return isGait && agreement > 0 ? [(direction[0] / agreement) * speed, (direction[1] / agreement) * speed] : [0, 0];
});

/** Units a second: of the hips if the clip travels, of the ground under the feet if it is in place. */
export const speedOf = lazy((clip: SampledClip): Inference<number> => {
  if (clip.facts.speed !== undefined) return declared(clip.facts.speed);
  return measuredSpeedOf(clip);
});

export function measuredSpeedOf(clip: SampledClip): Inference<number> {
  if (travelOf(clip).value === 'travelling') {
    return {
      value: length2(displacementOf(clip)) / (clip.motion.clip.duration || 1),
      evidence: 'the hips’ travel over the clip’s length',
    };
  }
  const value = length2(treadmillOf(clip));
  return {
    value,
    evidence:
      value > 0 ? 'the speed at which planted feet pass under the body' : 'planted feet do not step in one direction',
  };
}
