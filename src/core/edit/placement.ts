import { Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { restPosition } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { footingOf, sunkAtEnds } from '../profile/ground.js';
import { bearsOnFeet } from '../profile/support.js';
import { bodyOf, rootsOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { movedInWorld, replaceTracks } from './keys.js';
import { looseParts } from './movers.js';

/** Raises the whole body by `height` world units. A root joint on the floor stays there if the hips can carry all. */
export function raise({ character, motion }: SampledClip, height: number): Clip {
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

/** Lifts or lowers each frame of an edited loop to where its lowest point was before, with that series closed too. */
export function keepHeights(before: SampledClip, after: SampledClip): Clip {
  const [old, now] = [before, after].map((clip) => lowestOf(clip).heights);
  const [first, last] = [after.motion.timeline.firstKeyed, after.frames - 1];
  const misses = now.map((height, frame) => {
    const closed = old[frame] - ((old[last] - old[first]) * (frame - first)) / (last - first);
    // A run that was cut in mid-air ends high, and its steps must not be pushed under the floor for that.
    return Math.max(closed, Math.min(old[frame], old[first])) - height;
  });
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

/** Raises or lowers a clip until it stands on the floor. `shown` is the same clip on the mesh by which that is measured. */
export function setOnFloor(clip: SampledClip, shown = clip): Clip {
  return raise(clip, bearsOnFeet(shown) ? -(footingOf(shown)?.level ?? 0) : sunkAtEnds(shown));
}
