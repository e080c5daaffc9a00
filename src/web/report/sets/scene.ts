import type { PlayedClip, PlayedFade, SetReview } from '../../../core/pictures/set-review-data.js';
import { BlendSpace } from '../../../core/states/blend-space.js';
import { clipTime, lengthOf } from '../../../core/states/clock.js';

/** Seconds shown before and after a fade. */
const [BEFORE, AFTER] = [0.5, 0.7];

/** A number that the reviewer can slide. */
export interface Dial {
  label: string;
  min: number;
  max: number;
  value: number;
  unit?: string;
}

/** What a state or a transition plays. */
export interface Scene {
  /** The first is its time, which runs while it plays. */
  dials: Dial[];
  /** How far that time goes in a second. */
  rate(): number;
  mix(): { member: PlayedClip; time: number; weight: number }[];
}

export function fadeScene({ from, to, exit, entry, seconds }: PlayedFade, exitsAnywhere: boolean): Scene {
  const time = { label: 'Time', min: -BEFORE, max: seconds + AFTER, value: seconds / 2, unit: ' s' };
  const fade = { label: 'Crossfade', min: 0, max: Math.max(1, seconds), value: seconds, unit: ' s' };
  const leaving = { label: 'Leave at', min: 0, max: lengthOf(from), value: exit, unit: ' s' };
  return {
    dials: [time, fade, ...(exitsAnywhere && leaving.max > 0 ? [leaving] : [])],
    rate: () => 1,
    mix() {
      time.max = fade.value + AFTER;
      const weight = time.value <= 0 ? 0 : Math.min(time.value / fade.value, 1);
      return [
        { member: from, time: clipTime(from, leaving.value + time.value), weight: 1 - weight },
        { member: to, time: clipTime(to, entry + Math.max(time.value, 0)), weight },
      ];
    },
  };
}

export function stateScene({ members, isSynced }: NonNullable<SetReview['states'][number]>): Scene {
  const points = members.map(({ at }) => at);
  const space = new BlendSpace(points);
  const [x, y] = [0, 1].map((axis): Dial => {
    const [min, max] = [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis])));
    return { label: axis === 0 ? 'Blend' : 'Blend y', min, max, value: (min + max) / 2 };
  });
  const weights = (): number[] => space.weightsAt([x.value, y.value]);
  const longest = Math.max(...members.map(lengthOf));
  // On their own clocks, members take a few passes to drift apart.
  const time = isSynced
    ? { label: 'Phase', min: 0, max: 1, value: 0 }
    : { label: 'Time', min: 0, max: 4 * longest, value: 0, unit: ' s' };
  return {
    dials: [time, ...[x, y].filter(({ min, max }) => max > min)],
    rate: () =>
      isSynced ? 1 / (weights().reduce((sum, weight, at) => sum + weight * lengthOf(members[at]), 0) || 1) : 1,
    mix: () =>
      weights().map((weight, at) => {
        const member = members[at];
        return { member, time: clipTime(member, time.value * (isSynced ? lengthOf(member) : 1)), weight };
      }),
  };
}

/** "Walk 40% · Run 60%". */
export function describeMix(scene: Scene): string {
  return scene
    .mix()
    .flatMap(({ member, weight }) => (weight > 0.005 ? `${member.name} ${Math.round(100 * weight)}%` : []))
    .join(' · ');
}
