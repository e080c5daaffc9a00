import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import type { Humanoid } from '../rig/humanoid.js';
import { toTPose } from '../rig/t-pose.js';

/** How the source's world maps to the target's. */
export interface Placement {
  /** The ratio of hip heights. */
  scale: number;
  /** About the vertical, from the way that the source faces to the way that the target does. */
  turn: Quaternion;
}

export function placementOf(source: Humanoid, target: Humanoid): Placement {
  const degrees = toTPose(target).facing - toTPose(source).facing;
  // VRM scales by the hips joint itself.
  const [from, to] = [source, target].map((one) =>
    areBothVrm(source, target) ? Math.max(one.at('hips')?.y ?? 0, 0) || one.hipHeight : one.hipHeight,
  );
  return {
    scale: to / from,
    turn: new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), degrees / DEGREES),
  };
}

/** VRM makes each file's rest pose its T-pose, so between two such files the format itself says what the rotations are. */
export function areBothVrm(source: Humanoid, target: Humanoid): boolean {
  return [source, target].every(
    ({ character: { model, facts } }) => model.rig.declaredRoles.has('hips') && !facts.rigMap,
  );
}
