import { Vector3 } from '../../base/algebra.js';
import { carryingOf, gapBetween, type Holder, nearestAmong, type Solid } from '../../measure/carried.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { screenedFrames } from '../../measure/skin-strain.js';
import { matrixAt } from '../../motion/kinematics.js';
import { floorOf } from '../../profile/floor.js';
import { hasFloor } from '../../profile/subject.js';
import { isShown, ridesOn, TOUCHING } from './grips.js';

/** Metres, at the reference height, over the floor within which a prop lies on it. */
const ON_FLOOR = 0.08;
/** Metres that a prop may shift against the joint that it is stowed on. */
const STOWED_SHIFT = 0.05;

/** Metres a second squared, at the reference height. An animator's throw falls more slowly than a real one. */
const LEAST_GRAVITY = 2;

/**
 * The screened frames on which a prop is over `limit` from its holder and nothing else holds it up: not the floor, another
 * hand, or a part of the body that it is stowed on. One that leaves the holder and falls was thrown.
 */
export function framesAdrift(clip: SampledClip, prop: Solid, holder: Holder, limit: number): number[] {
  const { character, motion } = clip;
  const away = screenedFrames(clip).filter((frame) => {
    const world = motion.worldAt(frame);
    return gapBetween(holder, prop, world) > limit && isShown(clip, prop, world);
  });
  if (away.length === 0 || ridesOn(clip, prop, holder)) return away;

  const scale = skinScaleOf(character);
  const { body, holders } = carryingOf(character);
  const floor = hasFloor(character) ? floorOf(clip).value : -Infinity;
  const stays = away.map((frame) => {
    const world = motion.worldAt(frame);
    const toWorld = matrixAt(world, prop.node);
    const { min, max } = prop.box.clone().applyMatrix4(toWorld);
    const middle = prop.box.getCenter(new Vector3()).applyMatrix4(toWorld);
    const isDown = min.y < floor + ON_FLOOR * scale && max.y > floor - ON_FLOOR * scale;
    const isTaken = holders.some((other) => other.isHand && gapBetween(other, prop, world) < TOUCHING * scale);
    const nearest = nearestAmong(body, prop, world);
    const on = nearest && nearest.gap < 2 * TOUCHING * scale ? nearest.solid.node : undefined;
    return { frame, middle, on, isHeldUp: isTaken, isDown };
  });
  // What it only passes, as it does a body that it is flung through, does not hold it.
  const keepsPlace = (at: number, node?: number): boolean =>
    [stays[at - 1], stays[at + 1]].some((other) => {
      if (!other) return false;
      const carried = stays[at].middle.clone();
      if (node !== undefined)
        carried
          .applyMatrix4(matrixAt(motion.worldAt(stays[at].frame), node).invert())
          .applyMatrix4(matrixAt(motion.worldAt(other.frame), node));
      return carried.distanceTo(other.middle) < STOWED_SHIFT * scale;
    });
  const loose = stays.filter(
    ({ on, isHeldUp, isDown }, at) =>
      !(isHeldUp || (isDown && keepsPlace(at)) || (on !== undefined && keepsPlace(at, on))),
  );
  if (loose.length < 3 || away[0] === 0) return loose.map(({ frame }) => frame);
  const [from, via, to] = [loose[0], loose[loose.length >> 1], loose[loose.length - 1]];
  const rise = (a: typeof from, b: typeof from): number => ((b.middle.y - a.middle.y) * clip.fps) / (b.frame - a.frame);
  const fall = (2 * (rise(from, via) - rise(via, to)) * clip.fps) / (to.frame - from.frame);
  return fall > LEAST_GRAVITY * scale ? [] : loose.map(({ frame }) => frame);
}
