import * as z from 'zod';
import { count, rounded } from '../base/text.js';
import { sliceClip } from '../edit/slice.js';
import { expectedMotion, nameOf } from '../infer/clip-name.js';
import { isHeldPose } from '../infer/held-pose.js';
import { kindOf } from '../infer/kind.js';
import { movesAtAll } from '../infer/significance.js';
import { isSureProp, subjectOf } from '../infer/subject.js';
import { timingOf } from '../infer/timing.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { defineRule } from './api/define.js';
import type { RuleFinding } from './api/finding.js';

/** Seconds: three frames. A shorter wait passes in the blend into a clip. */
const UNSEEN_DELAY = 0.101;

function isUnseen(clip: SampledClip, { code, value = 0 }: Omit<RuleFinding, 'severity'>): boolean {
  const { lying, gait, action } = nameOf(clip);
  if (code === 'late-start' || code === 'short-channel') return value <= UNSEEN_DELAY;
  if (code === 'still-tail') return Boolean(lying && !gait);
  // A doubled key stalls a loop on every lap, and a deed not at all.
  return code === 'off-grid' || (action !== undefined && kindOf(clip).value !== 'loop');
}

/** A door, a face or a gun hand waits for its moment on a longer timeline. A body's clip is cut to its motion. */
function isCued(clip: SampledClip): boolean {
  const { character, facts } = clip;
  const isPart =
    isSureProp(character) || ['head', 'arms'].includes(subjectOf(character).value) || signalsOf(clip).length === 0;
  return isPart && facts.kind !== 'loop' && !facts.isWrapped && !nameOf(clip).loop;
}

export default defineRule({
  id: 'clip-timing',
  summary: 'The keys start late, start or end twice, trail off or miss the frames.',
  reports:
    'A late first key, a doubled first or last key, a motionless tail, channels that end apart, keys off the frame grid.',
  blocks:
    'Zero or negative length where motion is expected. Keys off the grid, a start within a tenth of a second, a doubled key in a deed, and the pauses of a prop, a face, first-person arms or a corpse, are info.',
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
    if (duration <= 0) {
      const word = expectedMotion(clip) ?? nameOf(clip).idle;
      const message = `the clip has no length, though it is named "${word}"`;
      return word
        ? [
            {
              severity: !isHeldPose(clip) ? 'error' : nameOf(clip).idle ? 'warning' : 'info',
              code: 'no-length',
              value: duration,
              unit: 's',
              message,
              hint: 'Check the frame range of the export.',
            },
          ]
        : [];
    }
    if (!movesAtAll(clip)) return [];

    const { firstKey, lastMoving, stalledStart, stalledEnd, shortTrack } = timingOf(clip);
    const { offGridKeys } = clip.motion.timeline;
    const last = clip.frames - 1;
    const faults: Omit<RuleFinding, 'severity'>[] = [];
    const tail = (last - lastMoving) / clip.fps;
    if (tail > options.maxTail) {
      const message = `nothing moves in the last ${rounded(tail)} s (limit ${options.maxTail} s)`;
      faults.push({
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
    if (stalledStart > 0) {
      faults.push({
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
        code: 'doubled-end',
        frame: last,
        value: stalledEnd / clip.fps,
        unit: 's',
        message: `the last frame is stored ${stalledEnd + 1} times`,
        hint: `End the export range ${count(stalledEnd, 'frame')} earlier.`,
        fixable: true,
      });
    }
    if (shortTrack) {
      const joint = clip.jointName(shortTrack.node);
      const end = shortTrack.times[shortTrack.times.length - 1];
      const message = `the ${shortTrack.path} keys of ${joint} end ${rounded(duration - end)} s before the clip does`;
      faults.push({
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
        code: 'off-grid',
        frame: Math.round(offGridKeys[0] * clip.fps),
        value: offGridKeys.length,
        unit: 'keys',
        message,
        hint: 'Bake on whole frames; an engine that resamples will blunt these poses.',
      });
    }
    const worst =
      faults.find(({ code, value = 0 }) => code === 'late-start' && value > UNSEEN_DELAY) ??
      faults.find(({ code }) => code !== 'late-start' && code !== 'off-grid') ??
      faults[0];

    return worst
      ? [
          {
            ...worst,
            severity: faults.every((fault) => isUnseen(clip, fault)) || isCued(clip) ? 'info' : 'warning',
            message: [worst, ...faults.filter((fault) => fault !== worst)].map(({ message }) => message).join('; '),
          },
        ]
      : [];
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
