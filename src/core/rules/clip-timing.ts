import * as z from 'zod';
import { count, rounded } from '../base/text.js';
import { sliceClip } from '../edit/slice.js';
import { expectedMotion, nameOf } from '../infer/clip-name.js';
import { movesAtAll } from '../infer/significance.js';
import { timingOf } from '../infer/timing.js';
import { defineRule } from './api/define.js';
import type { RuleFinding } from './api/finding.js';

export default defineRule({
  id: 'clip-timing',
  summary: 'The keys start late, start or end twice, trail off or miss the frames.',
  reports:
    'A late first key, a doubled first or last key, a motionless tail, channels that end apart, keys off the frame grid.',
  blocks: 'Zero or negative length where motion is expected. Keys off the grid are info.',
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
              severity: 'error',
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

    const { firstKey, lastMoving, doubledStart, doubledEnd, shortTrack } = timingOf(clip);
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
    if (firstKey > options.maxDelay) {
      const frame = Math.round(firstKey * clip.fps);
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
    if (doubledStart) {
      faults.push({
        code: 'doubled-start',
        frame: clip.motion.timeline.firstKeyed + 1,
        value: 1 / clip.fps,
        unit: 's',
        message: 'the first frame is stored twice, so the clip stalls for a frame each time it starts',
        hint: 'Start the export range one frame later.',
        fixable: true,
      });
    }
    if (doubledEnd) {
      faults.push({
        code: 'doubled-end',
        frame: last,
        value: 1 / clip.fps,
        unit: 's',
        message: 'the last frame repeats the one before',
        hint: 'End the export range one frame earlier.',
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
    const worst = faults.find(({ code, value = 0 }) => code === 'late-start' && value > 0.1) ?? faults[0];
    return worst
      ? [
          {
            ...worst,
            severity: worst.code === 'off-grid' ? 'info' : 'warning',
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
      const { firstKey, lastMoving } = timingOf(sampled);
      if (finding.code === 'doubled-start') {
        const [first, second] = timeline.times.subarray(timeline.firstKeyed);
        return { keys: sliceClip(clip, second, clip.duration, first) };
      }
      const [from, to] = finding.code === 'late-start' ? [firstKey, clip.duration] : [0, timeline.times[lastMoving]];
      return { keys: sliceClip(clip, from, to) };
    },
  },
});
