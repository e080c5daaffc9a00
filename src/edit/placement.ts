import { Vector3 } from '../base/algebra.js';
import { bodyOf, rootsOf, scaleOf } from '../measure/body.js';
import { kindOf } from '../measure/kind.js';
import { lowestOf } from '../measure/lowest.js';
import { distanceBetween } from '../measure/series.js';
import type { Performance } from '../measure/subject.js';
import { displacementOf, length2 } from '../measure/travel.js';
import { restPosition } from '../motion/kinematics.js';
import { type Clip, lineage } from '../motion/model.js';
import { movedInWorld, replaceTracks } from './keys.js';

/** Raises the whole body by `height` world units. A root joint on the floor stays there if the hips can carry all. */
export function raise({ character, motion }: Performance, height: number): Clip {
  const { rig } = character.model;
  const { hips, joints } = bodyOf(character);
  const line = lineage(rig, hips);
  const offBy = (node: number): number => motion.path(node)[1] - restPosition(rig, node).y;
  // If something above the hips is off by about that height, it is the one at fault, and goes back to its rest height.
  const culprit = line
    .slice(1)
    .findLast(
      (node) =>
        Math.abs(offBy(node) + height) < 0.5 * Math.abs(height) &&
        motion
          .path(node)
          .every((value, at, path) => at % 3 !== 1 || Math.abs(value - path[1]) < 0.01 * Math.abs(height)),
    );
  const carriesAll = joints.every((joint) => line.includes(joint) || lineage(rig, joint).includes(hips));
  const movers =
    culprit !== undefined
      ? [culprit]
      : carriesAll && !joints.some((joint) => line.indexOf(joint) > 0)
        ? [hips]
        : rootsOf(character);
  return replaceTracks(
    motion.clip,
    movers.map((node) =>
      movedInWorld(motion, node, () => new Vector3(0, culprit === undefined ? height : -offBy(culprit), 0)),
    ),
  );
}

/** Seconds over which the hips' path is averaged to tell travel from sway. */
const SWAY = 0.5;

/** Removes the travel over the floor, and leaves the sway of the hips. */
export function holdInPlace(clip: Performance): Clip {
  const { character, motion, frames } = clip;
  const { hips } = bodyOf(character);
  const [x, z] = displacementOf(clip);
  const line = lineage(character.model.rig, hips);
  const carrier =
    line.findLast((node) => distanceBetween(motion.path(node), 0, frames - 1) > 0.5 * length2([x, z])) ?? hips;
  const path = motion.path(carrier);
  const at = (frame: number): Vector3 => new Vector3(path[frame * 3] - path[0], 0, path[frame * 3 + 2] - path[2]);
  const { firstKeyed } = motion.timeline;
  const travel = (frame: number): Vector3 => {
    // A joint well below the hips is a root made to carry the travel, and nothing else.
    if (carrier !== hips && path[1] < 0.5 * motion.path(hips)[1]) return at(frame);
    if (kindOf(clip).value === 'loop')
      return at(frames - 1).multiplyScalar((frame - firstKeyed) / (frames - 1 - firstKeyed));
    const half = Math.min(Math.round(SWAY * clip.fps), frame, frames - 1 - frame);
    const sum = new Vector3();
    for (let near = frame - half; near <= frame + half; near++)
      sum.addScaledVector(at(near), (half + 1 - Math.abs(near - frame)) / (half + 1) ** 2);
    return sum;
  };
  const movers = carrier === hips ? [hips, ...looseParts(clip)] : [carrier];
  return replaceTracks(
    motion.clip,
    movers.map((node) => movedInWorld(motion, node, (frame) => travel(frame).negate())),
  );
}

/** Body joints that hang beside the hips and not from them, such as IK feet. */
function looseParts({ character }: Performance): number[] {
  const { rig } = character.model;
  const { hips, drivers } = bodyOf(character);
  const line = lineage(rig, hips);
  return rig.joints.filter((node) => drivers.has(node) && !line.includes(node) && line.indexOf(rig.parents[node]) > 0);
}

/** Lifts or lowers each frame of an edited loop to where its lowest point was before, with that series closed too. */
export function keepHeights(before: Performance, after: Performance): Clip {
  const [old, now] = [before, after].map((clip) => lowestOf(clip).heights);
  const [first, last] = [after.motion.timeline.firstKeyed, after.frames - 1];
  const misses = now.map(
    (height, frame) => old[frame] - ((old[last] - old[first]) * (frame - first)) / (last - first) - height,
  );
  if (misses.every((miss) => Math.abs(miss) < 0.02 * scaleOf(after.character))) return after.motion.clip;
  const at = (frame: number): number => misses[first + ((frame - first + 2 * (last - first)) % (last - first))];
  const rise = (frame: number): Vector3 =>
    new Vector3(0, (at(frame - after.stride) + 2 * at(frame) + at(frame + after.stride)) / 4, 0);
  const movers = [bodyOf(after.character).hips, ...looseParts(after)];
  return replaceTracks(
    after.motion.clip,
    movers.map((node) => movedInWorld(after.motion, node, rise)),
  );
}
