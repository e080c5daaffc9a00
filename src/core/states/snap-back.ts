import { DEGREES } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { seamOf } from '../profile/seam.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import type { Member } from './open-set.js';

/** The least jump that shows: metres at the reference height, and degrees. */
const [LEAST_SHIFT, LEAST_TURN] = [0.1, 15];

export interface SnapBack {
  part: 'travel' | 'climb' | 'turn';
  value: number;
  limit: number;
  unit: 'm' | 'deg';
}

/** How far a loop jumps at its wrap, because the engine leaves its root motion in the pose. A seam leaves that part out. */
export function snapBackOf({ use: { keeps }, clip, clock }: Member): SnapBack | undefined {
  if (!keeps || !clock.loop || clip.frames < 2 || bodyOf(clip.character).hips < 0) return undefined;
  const { offset, turn } = seamOf(clip).carried;
  const limit = LEAST_SHIFT * scaleOf(clip.character);
  const snaps: SnapBack[] = [
    { part: 'travel', value: Math.hypot(offset.x, offset.z), limit, unit: 'm' },
    { part: 'climb', value: Math.abs(offset.y), limit, unit: 'm' },
    { part: 'turn', value: 2 * Math.acos(Math.min(Math.abs(turn.w), 1)) * DEGREES, limit: LEAST_TURN, unit: 'deg' },
  ];
  const shown = snaps.filter((snap) => keeps[snap.part] && snap.value > snap.limit);
  return highest(shown, (snap) => snap.value / snap.limit);
}
