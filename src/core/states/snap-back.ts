import { DEGREES } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { seamOf } from '../profile/seam.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { wraps } from './clock.js';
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
export function snapBackOf({ use: { keeps, rootJoint }, clip, clock }: Member): SnapBack | undefined {
  if (!keeps || !wraps(clock) || clip.frames < 2 || bodyOf(clip.character).hips < 0) return undefined;
  const { offset, turn } = seamOf(clip).carried;
  const root = clip.character.model.rig.names.findIndex((name) => name.replaceAll(':', '_') === rootJoint);
  if (rootJoint !== undefined && root < 0) return undefined;
  const path = root < 0 || offset.x ** 2 + offset.z ** 2 === 0 ? [0, 0, 0] : clip.motion.path(root);
  const [x, , z] = [0, 1, 2].map((k) => offset.getComponent(k) - (path[path.length - 3 + k] - path[k]));
  const limit = LEAST_SHIFT * scaleOf(clip.character);
  const snaps: SnapBack[] = [
    { part: 'travel', value: Math.hypot(x, z), limit, unit: 'm' },
    { part: 'climb', value: Math.abs(offset.y), limit, unit: 'm' },
    { part: 'turn', value: 2 * Math.acos(Math.min(Math.abs(turn.w), 1)) * DEGREES, limit: LEAST_TURN, unit: 'deg' },
  ];
  const shown = snaps.filter((snap) => keeps[snap.part] && snap.value > snap.limit);
  return highest(shown, (snap) => snap.value / snap.limit);
}
