import type { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { positionAt, restWorld } from '../motion/kinematics.js';
import type { Character } from './character.js';

/** The pose by which a body's size, facing, feet and joint axes are known. Playback never uses it. */
export interface ReferencePose {
  /** `POSE` numbers a node, in the parent's space. */
  local: Float64Array;
  world: Float64Array;
  source: 'rest' | 'bind' | 'motion';
  evidence: string;
}

export const referenceOf = lazy(
  ({ model: { rig } }: Character): ReferencePose => ({
    local: rig.rest,
    world: restWorld(rig),
    source: 'rest',
    evidence: 'the rest pose',
  }),
);

/** A node's world position in the reference pose. */
export function referencePosition(character: Character, node: number): Vector3 {
  return positionAt(referenceOf(character).world, node);
}
