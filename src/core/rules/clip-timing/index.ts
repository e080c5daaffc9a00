import * as z from 'zod';
import { SURE } from '../../base/inference.js';
import { count, rounded } from '../../base/text.js';
import { sliceClip } from '../../edit/slice.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { signalsOf } from '../../measure/signals.js';
import { isPlayedWhole, loops, mustMove, stridesOrIdles } from '../../profile/assumptions.js';
import { isOnFloorAt } from '../../profile/ground.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { movesAtAll } from '../../profile/significance.js';
import { subjectOf } from '../../profile/subject.js';
import { supportOf } from '../../profile/support.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import type { Fault, Waiver } from '../api/fault.js';
import { BROKEN, defineBuiltIn, SEEN, sized } from '../api/fault.js';
import { accessory, asNamed, mechanism } from '../common/waivers.js';
import { timingOf } from './timing.js';

/** Seconds: three frames. A shorter wait passes in the blend into a clip. */
const UNSEEN_DELAY = 0.101;
/** A long clip may take this share of its length to settle. */
const SETTLING = 0.15;
/** So many hitches are no choice of an animator's. */
const LEAST_STUTTER = 3;

/** A door, a face or a gun hand waits for its moment on a longer timeline. A body's clip is cut to its motion. */
function cued(clip: SampledClip): Waiver | undefined {
  const { value } = subjectOf(clip.character);
  const isPart = ['prop', 'head', 'arms'].includes(value) || signalsOf(clip).length === 0;
  const isLooped = kindOf(clip).value === 'loop' && kindOf(clip).source !== 'motion';
  return isPart && !isLooped
    ? { id: 'mechanism', evidence: 'a prop, a face or a pair of arms may wait for its cue' }
    : undefined;
}

function fidgets(clip: SampledClip): Waiver | undefined {
  return movesAs(clip, 'idle') && !hasHumanBuild(clip.character)
    ? { id: 'regular-beat', evidence: 'a creature may wait in fits and starts' }
    : undefined;
}

function withoutLength(clip: SampledClip): Fault[] {
  const expected = mustMove(clip);
  if (!expected) return [];
  return [
    {
      size: expected.chance < SURE ? SEEN : BROKEN,
      assumes: [expected],
      explains: ['frozen-clip'],
      code: 'no-length',
      value: clip.motion.clip.duration,
      unit: 's',
      message: `the clip has no length, though ${expected.evidence}`,
      hint: 'Check the frame range of the export.',
    },
  ];
}

export default defineBuiltIn({
  id: 'clip-timing',
  summary: 'The keys start late, stall, trail off or miss the frames.',
  reports:
    'A late first key, a doubled first or last key, a motionless tail, frames that repeat in mid-motion, keys that share a time, channels that end apart, keys off the frame grid.',
  blocks:
    'Zero or negative length where motion is expected. Keys off the grid, a start within a tenth of a second, a doubled key in an action, and the pauses of a prop, a face, first-person arms or a corpse, are info.',
  options: z.strictObject({
    maxDelay: z
      .number()
      .nonnegative()
      .default(0.06)
      .describe('Seconds before the first key. Blender starts on frame 1, which passes.'),
    maxTail: z.number().positive().default(0.5).describe('Seconds without motion at the end.'),
  }),
  check({ sampled: clip, options }) {
    const { duration } = clip.motion.clip;
    if (duration <= 0) return withoutLength(clip);
    if (!movesAtAll(clip)) return [];

    const { firstKey, lastMoving, stalledStart, stalledEnd, stalls, crowded, shortTrack } = timingOf(clip);
    const { offGridKeys } = clip.motion.timeline;
    const last = clip.frames - 1;
    const faults: Fault[] = [];
    const tail = (last - lastMoving) / clip.fps;
    if (tail > options.maxTail) {
      const message = `nothing moves in the last ${rounded(tail)} s (limit ${options.maxTail} s)`;
      faults.push({
        size: sized(tail / Math.max(options.maxTail, SETTLING * duration)),
        assumes: isPlayedWhole(clip),
        waivers: () => [
          cued(clip),
          asNamed(clip, 'ending'),
          tail < duration / 4 && fidgets(clip),
          supportOf(clip).value === 'lying' &&
            !movesAs(clip, 'stride', 'stroke') && { id: 'held-pose', evidence: 'a body that has fallen lies still' },
          supportOf(clip).value === 'airborne' &&
            movesAs(clip, 'action') &&
            !isOnFloorAt(clip, last) && {
              id: 'held-pose',
              evidence: 'a pose in the air is held until the game lands the body',
            },
        ],
        code: 'still-tail',
        frame: lastMoving,
        value: tail,
        limit: options.maxTail,
        unit: 's',
        ranges: [[lastMoving, last]],
        message,
        hint: 'End the export range where the motion ends.',
        fixable: true,
      });
    }
    const frame = Math.round(firstKey * clip.fps);
    if (firstKey > options.maxDelay) {
      const message = `the first key is ${count(frame, 'frame')} late, at ${rounded(firstKey)} s`;
      faults.push({
        size: sized(firstKey / UNSEEN_DELAY),
        code: 'late-start',
        frame,
        value: firstKey,
        limit: options.maxDelay,
        unit: 's',
        message,
        hint: 'Shift the keys to start at 0, or the pose holds each time the clip starts.',
        fixable: true,
      });
    }
    // A doubled key stalls a loop on every lap, and any other clip not at all.
    const stall = { size: SEEN, assumes: [loops(clip)] };
    if (stalledStart > 0) {
      faults.push({
        ...stall,
        code: 'doubled-start',
        frame: clip.motion.timeline.firstKeyed + 1,
        value: stalledStart / clip.fps,
        unit: 's',
        message: `the first frame is stored ${stalledStart + 1} times, so the clip stalls each time it starts`,
        hint: `Start the export range ${count(stalledStart, 'frame')} later.`,
        fixable: true,
      });
    }
    if (stalledEnd > 0 && tail <= options.maxTail) {
      faults.push({
        ...stall,
        code: 'doubled-end',
        frame: last,
        value: stalledEnd / clip.fps,
        unit: 's',
        message: `the last frame is stored ${stalledEnd + 1} times`,
        hint: `End the export range ${count(stalledEnd, 'frame')} earlier.`,
        fixable: true,
      });
    }
    // A face rests between blinks.
    if (stalls.length > 0 && signalsOf(clip).length > 0) {
      const [from, to] = stalls[0];
      faults.push({
        size: SEEN,
        // A blow may freeze as it lands, and a creature may twitch.
        assumes: [
          ...isPlayedWhole(clip),
          ...(stalls.length < LEAST_STUTTER || !movesAs(clip, 'action') ? [stridesOrIdles(clip)] : []),
        ],
        waivers: () => [stalls.length < LEAST_STUTTER ? cued(clip) : mechanism(clip), fidgets(clip)],
        code: 'stall',
        frame: from,
        value: (to - from + 1) / clip.fps,
        unit: 's',
        ranges: stalls,
        message: `everything stops dead for ${count(to - from + 1, 'frame')} in mid-motion${stalls.length > 1 ? `, ${stalls.length} times` : ''}`,
        hint: 'Frames were repeated, as by a dropped capture or a change of frame rate. Delete them, or bake again at the source’s rate.',
      });
    }
    if (crowded.length >= LEAST_STUTTER) {
      faults.push({
        size: SEEN,
        waivers: () => [],
        code: 'crowded-keys',
        frame: clip.frameAt(crowded[0]),
        value: crowded.length,
        unit: 'keys',
        message: `${count(crowded.length, 'key')} of one curve have the time of the key before, so the motion jumps there`,
        hint: 'Key times were rounded. Export with more decimals, or in binary.',
      });
    }
    if (shortTrack) {
      const joint = clip.jointName(shortTrack.node);
      const end = shortTrack.times[shortTrack.times.length - 1];
      const message = `the ${shortTrack.path} keys of ${joint} end ${rounded(duration - end)} s before the clip does`;
      faults.push({
        size: sized((duration - end) / UNSEEN_DELAY),
        waivers: () => [cued(clip), accessory(clip, shortTrack.node)],
        code: 'short-channel',
        frame: Math.round(end * clip.fps),
        joint,
        value: duration - end,
        unit: 's',
        message,
        hint: 'Bake every joint over the same range.',
      });
    }
    if (offGridKeys.length > 1) {
      const message = `${count(offGridKeys.length, 'key time')} fall between the frames of ${rounded(clip.fps)} fps`;
      faults.push({
        size: 0,
        code: 'off-grid',
        frame: Math.round(offGridKeys[0] * clip.fps),
        value: offGridKeys.length,
        unit: 'keys',
        message,
        hint: 'Bake on whole frames; an engine that resamples will blunt these poses.',
      });
    }
    const others = (own: Fault): string[] => faults.flatMap((fault) => (fault === own ? [] : fault.message));
    return faults.map((fault) => ({
      waivers: () => [cued(clip)],
      ...fault,
      message: [fault.message, ...others(fault)].join('; '),
    }));
  },
  repair: {
    name: 'timing',
    stage: 'timing',
    keepsMotion: true,
    apply({ sampled, finding }) {
      const { clip, timeline } = sampled.motion;
      const { firstKey, lastMoving, stalledStart } = timingOf(sampled);
      if (finding.code === 'doubled-start') {
        const times = timeline.times.subarray(timeline.firstKeyed);
        return { keys: sliceClip(clip, times[stalledStart], clip.duration, times[0]) };
      }
      const [from, to] = finding.code === 'late-start' ? [firstKey, clip.duration] : [0, timeline.times[lastMoving]];
      return { keys: sliceClip(clip, from, to) };
    },
  },
});
