import type { Quaternion } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { distanceBetween, highest } from '../../base/series.js';
import { carryingOf, gapBetween, type Holder, type Solid } from '../../measure/carried.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { parentScale, rotationAt } from '../../motion/kinematics.js';
import { lineage } from '../../motion/model.js';
import { scaleAt } from '../../motion/skinning.js';
import { perFile } from '../../profile/per-file.js';
import { referenceOf } from '../../rig/reference-pose.js';

/** Metres, at the reference height, within which two things touch. */
export const TOUCHING = 0.04;
/** A prop that a clip scales to less than this is put away. */
const SHRUNK = 0.1;

export function isShown({ character }: SampledClip, { node }: Solid, world: Float64Array): boolean {
  return scaleAt(world, node) > SHRUNK * scaleAt(referenceOf(character).world, node);
}

/** The furthest that a clip's keys slide a node from where it starts, in world units. */
function slideOf({ character, motion, frames }: SampledClip, node: number): number {
  const channel = motion.channel(node, 'translation');
  let most = 0;
  for (let frame = 1; channel?.moves && frame < frames; frame++)
    most = Math.max(most, distanceBetween(channel.values, 0, frame));
  return most * parentScale(character.model.rig, node);
}

/** Whether a prop hangs below a holder, and the clip hardly slides it from there. */
export function ridesOn(clip: SampledClip, prop: Solid, holder: Holder): boolean {
  const above = lineage(clip.character.model.rig, prop.node);
  const end = above.indexOf(holder.node);
  return (
    end >= 0 && above.slice(0, end).every((node) => slideOf(clip, node) < (TOUCHING / 2) * skinScaleOf(clip.character))
  );
}

/** How a prop is carried in the middle of a clip. */
export interface Grip {
  isShown: boolean;
  /** The holder that it rides on, or else the nearest. */
  holder: Holder;
  isRiding: boolean;
  isTouching: boolean;
  /** The other hand, and the world units between it and the prop. */
  second?: { holder: Holder; gap: number };
  /** The prop's rotation against its holder. */
  turn: Quaternion;
}

export function turnOf(prop: Solid, holder: Holder, world: Float64Array): Quaternion {
  return rotationAt(world, holder.node).invert().multiply(rotationAt(world, prop.node));
}

/** One for each of the character's props. */
export const gripsOf = lazy((clip: SampledClip): Grip[] => {
  const { props, holders } = carryingOf(clip.character);
  const near = TOUCHING * skinScaleOf(clip.character);
  const world = clip.motion.worldAt(clip.frames >> 1);
  return props.map((prop) => {
    const ridden = holders.find((own) => ridesOn(clip, prop, own));
    // Of two hands that are both on it, the one that it hangs below.
    const above = lineage(clip.character.model.rig, prop.node);
    const nearness = (own: Holder): number => (above.includes(own.node) ? near : 0) - gapBetween(own, prop, world);
    const holder = ridden ?? highest(holders, nearness) ?? holders[0];
    const isTouching = gapBetween(holder, prop, world) < near;
    const other = holder.isHand ? holders.find((own) => own.isHand && own !== holder) : undefined;
    const second = other && { holder: other, gap: gapBetween(other, prop, world) };
    return {
      isShown: isShown(clip, prop, world),
      holder,
      isRiding: ridden !== undefined,
      isTouching,
      second,
      turn: turnOf(prop, holder, world),
    };
  });
});

const clipsOf = perFile((clips) => clips);

/** How the file's other clips carry a prop, of those that show it. */
export function otherGrips(clip: SampledClip, prop: number): { clip: SampledClip; grip: Grip }[] {
  return clipsOf(clip)
    .map((other) => ({ clip: other, grip: gripsOf(other)[prop] }))
    .filter((other) => other.clip.motion.clip !== clip.motion.clip && other.grip.isShown);
}

/** What holds a prop in the file's other clips. */
export interface Habit {
  holder: Holder;
  /** The clips in which it does, and those that show the prop at all. */
  holding: number;
  showing: number;
}

export function habitOf(clip: SampledClip, prop: number): Habit | undefined {
  const others = otherGrips(clip, prop);
  const habits = carryingOf(clip.character).holders.map((holder) => ({
    holder,
    holding: others.filter(({ grip }) => grip.holder === holder && grip.isTouching).length,
    showing: others.length,
  }));
  const habit = highest(habits, ({ holding }) => holding);
  return habit?.holding ? habit : undefined;
}
