import { Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';
import { sideOf, words } from '../../rig/names.js';
import { referencePosition } from '../../rig/reference-pose.js';

/** A clip is half a cycle if its end is this much nearer to the mirror image of its start than to the start itself. */
const NEARER = 0.3;

/** The joints that have a twin on the other side, as pairs of left and right: by role, or else by name. */
const twinsOf = lazy((character: Character): [left: number, right: number][] => {
  const { joints } = character.roles;
  const byRole = [...joints].flatMap(([role, left]): [number, number][] => {
    const right = role.startsWith('left') ? joints.get(role.replace('left', 'right') as typeof role) : undefined;
    return right === undefined ? [] : [[left, right]];
  });
  if (byRole.length > 0) return byRole;
  const { names } = character.model.rig;
  const stem = (node: number): string =>
    words(names[node])
      .filter((word) => !/^(l|r|left|right)$/.test(word))
      .join();
  const onSide = (side: string): number[] => bodyOf(character).joints.filter((node) => sideOf(names[node]) === side);
  const rights = new Map(onSide('right').map((node) => [stem(node), node]));
  return onSide('left').flatMap((left): [number, number][] => {
    const right = rights.get(stem(left));
    return right === undefined ? [] : [[left, right]];
  });
});

/** World units, with the hips' travel over the ground removed. */
export interface MirrorGap {
  /** The joint that ends furthest from the mirror image of its twin's start, and how far. */
  joint: number;
  mirrored: number;
  /** The furthest that any of those joints ends from its own start. */
  plain: number;
}

/** Undefined for a body with no left and right. The mirror is upright, passes through the hips, and faces as at rest. */
export const mirrorGapOf = lazy(({ character, motion, frames }: SampledClip): MirrorGap | undefined => {
  const twins = twinsOf(character);
  const across = new Vector3();
  for (const [left, right] of twins)
    across.add(referencePosition(character, left)).sub(referencePosition(character, right));
  if (across.setY(0).lengthSq() === 0) return undefined;
  across.normalize();
  const hips = motion.path(bodyOf(character).hips);
  const at = (node: number, frame: number): Vector3 =>
    new Vector3().fromArray(motion.path(node), frame * 3).sub(new Vector3().fromArray(hips, frame * 3).setY(0));
  const gaps = [...twins, ...twins.map(([left, right]) => [right, left])].map(([joint, twin]) => ({
    joint,
    mirrored: at(joint, frames - 1).distanceTo(at(twin, 0).reflect(across)),
    plain: at(joint, frames - 1).distanceTo(at(joint, 0)),
  }));
  const worst = highest(gaps, ({ mirrored }) => mirrored);
  return worst && { ...worst, plain: Math.max(...gaps.map(({ plain }) => plain)) };
});

export function isHalfCycle(clip: SampledClip): boolean {
  const gap = mirrorGapOf(clip);
  return gap !== undefined && gap.mirrored < NEARER * gap.plain;
}
