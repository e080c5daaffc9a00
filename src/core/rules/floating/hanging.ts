import { highest, quantile, rangesWhere } from '../../base/series.js';
import { length } from '../../base/text.js';
import { footPathsOf } from '../../measure/foot-paths.js';
import { lowestOf } from '../../measure/lowest.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { hasKnownFloor, hasOnlyFloor, isPlain, isPlayedWhole, onFeet } from '../../profile/assumptions.js';
import { floorOf } from '../../profile/floor.js';
import { isRun, movesAs } from '../../profile/movement.js';
import { furthestDownOf } from '../../profile/stance.js';
import { soundRangeOf } from '../../profile/stray-frames.js';
import { subjectOf } from '../../profile/subject.js';
import { supportOf } from '../../profile/support.js';
import { bodyOf } from '../../rig/body.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { scaleOf } from '../../rig/size.js';
import { type Fault, sized } from '../api/fault.js';
import { asNamed, fleshless, vanished } from '../common/waivers.js';

// What nothing holds up, falls. Lengths here are metres at the reference height.

/** Seconds on each side of a frame. Free fall bends a path by 44 cm over them, and a cartoon's hang time by far more than `LEAST_ARC`. */
const REACH = 0.3;
const LEAST_ARC = 0.05;
/** Metres a second under which a body that ends in the air is not falling. */
const AT_REST = 0.5;
/** An action may hang this many times as high as a gait or an idle. */
const ACTION_LEEWAY = 2.5;
/** How far the joints of a lying body are over its skin. */
const FLESH = 0.2;

/** Per frame, the height over the floor, in world units, that the body keeps around it without falling. */
function hangsOf(clip: SampledClip): Float32Array {
  const { character, motion, fps } = clip;
  const [first, last] = soundRangeOf(clip);
  const [scale, floor, reach] = [scaleOf(character), floorOf(clip).value, Math.max(Math.round(REACH * fps), 1)];
  const [lowest, path] = [furthestDownOf(clip), motion.path(bodyOf(character).hips)];
  const hips = (frame: number): number => path[frame * 3 + 1] / scale;
  // A body that has fallen stays on its last frame, unless the clip leaves it falling.
  const isHeld = supportOf(clip).value === 'lying' && (hips(last - 1) - hips(last)) * fps < AT_REST;
  return lowest.map((height, frame) => {
    if (height <= floor) return 0;
    if (isHeld && frame === last) return height - floor;
    const falls = hips(frame) - (hips(frame - reach) + hips(frame + reach)) / 2 > LEAST_ARC;
    if (frame - reach < first || frame + reach > last || falls) return 0;
    return Math.max(Math.min(...lowest.subarray(frame - reach, frame + reach + 1)) - floor, 0);
  });
}

/** A stretch on which the body is off the floor and does not fall. `blockGap` is the gap at which a whole cycle blocks. */
export function hanging(clip: SampledClip, blockGap: number): Fault[] {
  const { character } = clip;
  const hangs = hangsOf(clip);
  const frame = highest(hangs.keys(), (at) => hangs[at]) ?? 0;
  const isLying = supportOf(clip).value === 'lying';
  const { basis, joints } = lowestOf(clip);
  const flesh = basis === 'joints' && isLying ? FLESH : 0;
  const leeway = movesAs(clip, 'action') || isLying ? ACTION_LEEWAY : hasHumanBuild(character) ? 1.5 : 2;
  const limit = (blockGap * leeway + flesh) * scaleOf(character);
  if (!(hangs[frame] > limit)) return [];
  const floor = floorOf(clip).value;
  const heights = furthestDownOf(clip).map((height) => height - floor);
  const visitsFloor = quantile(heights, 0) < limit / 2;
  if (!visitsFloor && !isLying) return [];
  return [
    {
      size: sized(hangs[frame] / limit, hangs[frame] / (2 * limit)),
      assumes: [hasKnownFloor(clip), hasOnlyFloor(clip, visitsFloor), ...isPlayedWhole(clip)],
      waivers: () => [asNamed(clip, 'vanishing'), vanished(clip, joints[frame], frame)],
      code: 'hangs',
      frame,
      joint: clip.jointName(joints[frame]),
      value: hangs[frame],
      limit,
      unit: 'm',
      ranges: rangesWhere(clip.frames, (at) => hangs[at] > limit),
      message: `the body ${isLying ? 'lies' : 'stays'} ${length(hangs[frame])} above the floor with nothing under it, and does not fall (limit ${length(limit)})`,
      hint: 'Check the height of the hips on these frames, and that their translation was exported. If something holds it up, declare "support": "airborne" or "seated".',
      series: () => ({ title: 'Lowest point, from the floor', lines: [{ label: 'lowest', values: heights }] }),
    },
  ];
}

/** A foot may stay this many blocking gaps over the others: in a humanoid's idle, walk and run, and on four legs. */
const [IDLE_LIFT, WALK_LIFT, RUN_LIFT, PAW_LIFT] = [1, 1.5, 2.5, 3.5];

/** A foot that never comes down, in a plain gait or idle. */
export function liftedFoot(clip: SampledClip, blockGap: number): Fault[] {
  const { character } = clip;
  const isHuman = hasHumanBuild(character);
  if ((!isHuman && subjectOf(character).value !== 'quadruped') || isPlain(clip).chance < 0.5) return [];
  const feet = footPathsOf(clip).map((path) => ({ ...path, lowest: quantile(path.heights, 0) }));
  const lifted = highest(feet, ({ lowest }) => lowest);
  if (!lifted) return [];
  const ground = Math.min(...feet.map(({ lowest }) => lowest));
  const gap = lifted.lowest - Math.max(ground, floorOf(clip).value);
  const limit =
    blockGap *
    (!isHuman ? PAW_LIFT : movesAs(clip, 'idle') ? IDLE_LIFT : isRun(clip) ? RUN_LIFT : WALK_LIFT) *
    scaleOf(character);
  const [node, frame] = [lifted.foot.joint, lifted.heights.indexOf(lifted.lowest)];
  const joint = clip.jointName(node);
  return gap > limit
    ? [
        {
          size: sized(gap / limit),
          assumes: [isPlain(clip), onFeet(clip)],
          waivers: () => [fleshless(clip, node)],
          code: 'foot',
          frame,
          joint,
          value: gap,
          limit,
          unit: 'm',
          message: `${joint} never comes within ${length(gap)} of the ground that the body stands on (limit ${length(limit)})`,
          hint: 'Key that leg in this clip. An exporter leaves a joint with no keys as the take before it did.',
          series: () => ({
            title: `Height of ${joint}`,
            lines: [{ label: joint, values: lifted.heights.map((height) => height - lifted.lowest + gap) }],
          }),
        },
      ]
    : [];
}
