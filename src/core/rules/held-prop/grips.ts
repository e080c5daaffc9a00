import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import { carryingOf, gapBetween, type Holder, type Solid } from '../../measure/carried.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { scaleAt } from '../../motion/skinning.js';
import { perFile } from '../../profile/per-file.js';
import { referenceOf } from '../../rig/reference-pose.js';

/** Metres, at the reference height, within which two things touch. */
export const TOUCHING = 0.04;
/** A prop that a clip scales to less than this is put away. */
const SHRUNK = 0.1;
/** Where a clip is looked at, as shares of its length. */
const MOMENTS = [0.1, 0.5, 0.9];

export function isShown({ character }: SampledClip, { node }: Solid, world: Float64Array): boolean {
  return scaleAt(world, node) > SHRUNK * scaleAt(referenceOf(character).world, node);
}

/** Per prop, the holders that touch it for most of a clip. Undefined for one that is put away. */
export const touchesOf = lazy((clip: SampledClip): (Holder[] | undefined)[] => {
  const { props, holders } = carryingOf(clip.character);
  const near = TOUCHING * skinScaleOf(clip.character);
  const worlds = MOMENTS.map((share) => clip.motion.worldAt(Math.round(share * (clip.frames - 1))).slice());
  const mostly = (holds: (world: Float64Array) => boolean): boolean => worlds.filter(holds).length > worlds.length / 2;
  return props.map((prop) =>
    mostly((world) => isShown(clip, prop, world))
      ? holders.filter((holder) => mostly((world) => gapBetween(holder, prop, world) < near))
      : undefined,
  );
});

const touchesInFile = perFile((clips) => clips.map((clip) => ({ keys: clip.motion.clip, touches: touchesOf(clip) })));

/** What holds a prop in the file's other clips. */
export interface Habit {
  holder: Holder;
  /** The clips in which it does, and those that show the prop at all. */
  holding: number;
  showing: number;
}

/** `prefers` settles which of two hands it is. */
export function habitOf(clip: SampledClip, prop: number, prefers: (holder: Holder) => boolean): Habit | undefined {
  const others = touchesInFile(clip).flatMap(({ keys, touches }) =>
    keys === clip.motion.clip || !touches[prop] ? [] : [touches[prop]],
  );
  const habits = carryingOf(clip.character).holders.map((holder) => ({
    holder,
    holding: others.filter((holders) => holders.includes(holder)).length,
    showing: others.length,
  }));
  const habit = highest(habits, ({ holder, holding }) => holding + (prefers(holder) ? 0.5 : 0));
  return habit?.holding ? habit : undefined;
}
