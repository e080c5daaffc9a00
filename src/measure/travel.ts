import { lazy } from '../base/lazy.js';
import { bodyOf, scaleOf, sizeOf } from './body.js';
import { footTracksOf } from './contacts.js';
import { mean, median } from './series.js';
import { declared, type Inference, type Performance, type Travel } from './subject.js';

/** World x and z. */
export type Ground = [x: number, z: number];

export const length2 = ([x, z]: Ground): number => Math.sqrt(x * x + z * z);

/** How far the hips end from where they start. */
export const displacementOf = lazy(({ character, motion, frames }: Performance): Ground => {
  const { hips } = bodyOf(character);
  if (hips < 0) return [0, 0];
  const path = motion.path(hips);
  return [path[frames * 3 - 3] - path[0], path[frames * 3 - 1] - path[2]];
});

export const travelOf = lazy((clip: Performance): Inference<Travel> => {
  if (clip.facts.travel) return declared(clip.facts.travel);
  const share = length2(displacementOf(clip)) / sizeOf(clip.character).value;
  return {
    value: share > 0.1 ? 'travelling' : 'in-place',
    evidence: `the hips end ${Math.round(share * 100)}% of the character's size from where they start`,
  };
});

/** The velocity, in units a second, at which the ground would have to pass under an in-place gait; else zero. */
export const treadmillOf = lazy((clip: Performance): Ground => {
  const tracks = footTracksOf(clip);
  if (travelOf(clip).value === 'travelling' || (clip.name.idle && !clip.name.gait)) return [0, 0];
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
    clip.name.gait || (steps && !clip.name.action && agreement > 0.6 && speed > 0.15 * scaleOf(clip.character));
  return isGait && agreement > 0 ? [(direction[0] / agreement) * speed, (direction[1] / agreement) * speed] : [0, 0];
});

/** Units a second: of the hips if the clip travels, of the ground under the feet if it is in place. */
export const speedOf = lazy((clip: Performance): Inference<number> => {
  if (clip.facts.speed !== undefined) return declared(clip.facts.speed);
  return measuredSpeedOf(clip);
});

export function measuredSpeedOf(clip: Performance): Inference<number> {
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
