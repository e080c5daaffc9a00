import { Vector3 } from '../base/algebra.js';
import { distanceBetween } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import { kindOf } from '../infer/kind.js';
import { displacementOf, length2 } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { movedInWorld, replaceTracks } from './keys.js';
import { steadyPlace } from './sway.js';

/** Removes the travel over the floor, and leaves the sway of the hips. */
export function holdInPlace(clip: SampledClip): Clip {
  const { character, motion, frames } = clip;
  const { hips } = bodyOf(character);
  const [x, z] = displacementOf(clip);
  const line = lineage(character.model.rig, hips);
  const carrier =
    line.findLast((node) => distanceBetween(motion.path(node), 0, frames - 1) > 0.5 * length2([x, z])) ?? hips;
  const path = motion.path(carrier);
  const at = (frame: number): Vector3 => new Vector3(path[frame * 3] - path[0], 0, path[frame * 3 + 2] - path[2]);
  const places = Array.from({ length: frames }, (_, frame) => at(frame));
  const { firstKeyed } = motion.timeline;
  const travel = (frame: number): Vector3 => {
    // A joint well below the hips is a root made to carry the travel, and nothing else.
    if (carrier !== hips && path[1] < 0.5 * motion.path(hips)[1]) return at(frame);
    if (kindOf(clip).value === 'loop')
      return at(frames - 1).multiplyScalar((frame - firstKeyed) / (frames - 1 - firstKeyed));
    return steadyPlace(places, frame, clip.fps);
  };
  const movers = carrier === hips ? [hips, ...looseParts(clip)] : [carrier];
  return replaceTracks(
    motion.clip,
    movers.map((node) => movedInWorld(motion, node, (frame) => travel(frame).negate())),
  );
}

/** Body joints that hang beside the hips and not from them, such as IK feet. */
export function looseParts({ character }: SampledClip): number[] {
  const { rig } = character.model;
  const { hips, drivers } = bodyOf(character);
  const line = lineage(rig, hips);
  return rig.joints.filter((node) => drivers.has(node) && !line.includes(node) && line.indexOf(rig.parents[node]) > 0);
}
