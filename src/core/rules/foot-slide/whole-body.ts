import { distanceBetween, type FrameRange, highest, mean, quantile, rangesWhere } from '../../base/series.js';
import { length, rounded } from '../../base/text.js';
import { length2 } from '../../measure/displacement.js';
import { largeJointsOf } from '../../measure/jolts.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { isPlayedWhole, onFeet, strides } from '../../profile/assumptions.js';
import { footTracksOf } from '../../profile/contacts.js';
import { isOnFloorAt } from '../../profile/ground.js';
import { plantsOf } from '../../profile/slide.js';
import { standingOf } from '../../profile/stance.js';
import { supportOf } from '../../profile/support.js';
import { SLOWEST_GAIT, treadmillOf } from '../../profile/travel.js';
import { scaleOf } from '../../rig/size.js';
import { type Fault, sized } from '../api/fault.js';
import { asNamed } from '../common/waivers.js';

// One foot may shuffle. When all of them slide together, it is the body that is moved, by a fault in the root's path.
// Lengths here are metres at the reference height.

/** Metres a second under which a foot is still. */
const STILL = 0.05;
/** Seconds. A lunge, a spin or a stagger is over sooner. */
const LONGEST_LUNGE = 1.5;
/** How many slide limits all the feet may glide, and may swing across an in-place gait's course. */
const [GLIDE, SWAY] = [6, 3.4];

/** A body on the floor, none of whose feet is still for a long stretch; or if it lies, none of its joints. */
function gliding(clip: SampledClip, maxDistance: number): Fault | undefined {
  const { character, motion } = clip;
  const [tracks, standing, scale] = [footTracksOf(clip), standingOf(clip), scaleOf(character)];
  const paths = largeJointsOf(character).map((joint) => motion.path(joint));
  const isLying = supportOf(clip).value === 'lying';
  const stillest = new Float32Array(clip.frames).map((_, frame) => {
    if (frame > 0 && isLying && !standing[frame] && isOnFloorAt(clip, frame)) {
      const moves = paths.map((path) => distanceBetween(path, frame - 1, frame));
      // A body that gets up moves every joint too, but not alike.
      return Math.min(...moves) > mean(moves) / 2 ? Math.min(...moves) : 0;
    }
    const isDown = tracks.some(({ contacts }) => contacts.some(([from, to]) => frame > from && frame <= to));
    const steps = tracks.map(({ shifts }) => Math.hypot(shifts[frame * 2], shifts[frame * 2 + 1]));
    return standing[frame] && isDown ? Math.min(...steps) : 0;
  });
  const wayOver = ([from, to]: FrameRange): number =>
    stillest.subarray(from, to + 1).reduce((sum, step) => sum + step, 0);
  const ranges = rangesWhere(clip.frames, (frame) => stillest[frame] * clip.fps > STILL * scale).filter(
    ([from, to]) => to - from > LONGEST_LUNGE * clip.fps,
  );
  const worst = highest(ranges, wayOver);
  if (!worst) return undefined;
  const [value, limit] = [wayOver(worst), GLIDE * maxDistance * scale];
  let way = 0;
  const ways = stillest.map((step, frame) => {
    way += step;
    return frame >= worst[0] && frame <= worst[1] ? way - wayOver([0, worst[0] - 1]) : Number.NaN;
  });
  return {
    size: sized(value / limit),
    assumes: [...(isLying ? [] : [onFeet(clip)]), ...isPlayedWhole(clip)],
    waivers: () => [asNamed(clip, 'skid')],
    code: 'glide',
    frame: worst[1],
    joint: clip.jointName(tracks[0].foot.joint),
    unit: 'm',
    value,
    limit,
    ranges,
    message: `${isLying ? 'the whole body' : 'every foot'} slides, by ${length(value)} or more over ${rounded((worst[1] - worst[0] + 1) / clip.fps)} s (limit ${length(limit)})`,
    hint: 'The root moves and the legs do not carry it. Check the root’s translation and rotation on these frames.',
    series: () => ({ title: 'Way that the stillest part slides', lines: [{ label: 'slide', values: ways }] }),
  };
}

/** The speed of the ground under an in-place gait is a guess, but it does not pass sideways. */
function swaying(clip: SampledClip, maxDistance: number): Fault | undefined {
  const [x, z] = treadmillOf(clip).map((part) => part / length2(treadmillOf(clip)));
  const swings = plantsOf(clip).map(({ track, ranges }) => {
    const across = new Float32Array(clip.frames).fill(Number.NaN);
    for (const [from, to] of ranges) {
      let [side, least, most] = [0, 0, 0];
      for (let frame = from + 1; frame <= to; frame++) {
        side += track.shifts[frame * 2] * z - track.shifts[frame * 2 + 1] * x;
        [least, most] = [Math.min(least, side), Math.max(most, side)];
        across[frame] = most - least;
      }
    }
    const frame = highest(across.keys(), (at) => across[at]) ?? 0;
    return { node: track.foot.joint, across, frame, width: across[frame] || 0 };
  });
  const value = quantile(
    swings.map(({ width }) => width),
    0.49,
  );
  const usual = swings.find(({ width }) => width === value);
  const limit = SWAY * maxDistance * scaleOf(clip.character);
  return (
    usual && {
      size: sized(value / limit),
      assumes: [strides(clip), onFeet(clip)],
      waivers: () => [asNamed(clip, 'turn')],
      code: 'sway',
      frame: usual.frame,
      joint: clip.jointName(usual.node),
      unit: 'm',
      value,
      limit,
      message: `planted feet slide ${length(value)} across the way that the gait goes (limit ${length(limit)})`,
      hint: 'The root sways and takes the feet along. Check how its sideways motion was baked or removed.',
      series: () => ({
        title: 'Slide across the course in each contact',
        lines: swings.map(({ node, across }) => ({ label: clip.jointName(node), values: across })),
      }),
    }
  );
}

export function wholeBodySlides(clip: SampledClip, maxDistance: number): Fault[] {
  const isOnTreadmill =
    length2(treadmillOf(clip)) > SLOWEST_GAIT * scaleOf(clip.character) && strides(clip).chance > 0.7;
  const fault = (isOnTreadmill ? swaying : gliding)(clip, maxDistance);
  return fault && fault.size >= 1 ? [fault] : [];
}
