import * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { matchesName } from '../base/globs.js';
import { suggest } from '../base/json.js';
import type { Clip } from '../formats/clip.js';
import type { Model } from '../motion/model.js';
import { inferTimeline } from '../motion/timeline.js';
import { sliceClip } from './slice.js';

export const frameRangeSchema = z
  .tuple([z.int().nonnegative(), z.int().nonnegative()])
  .refine(([first, last]) => first <= last, 'the first frame must not come after the last');

export const rangesSchema = z.record(
  z.string().min(1),
  z.union([
    frameRangeSchema,
    z.strictObject({
      clip: z.string().optional().describe('The take to cut from. Default: the file’s first.'),
      frames: frameRangeSchema,
    }),
  ]),
);

/** By the name of the clip that each makes: its first and last frame, both kept. */
export type Ranges = z.infer<typeof rangesSchema>;

/** Replaces each take that ranges are cut from with those ranges, as clips of their own. */
export function splitTakes(model: Model, ranges: Ranges): Model {
  const parts = new Map<Clip, Clip[]>();
  for (const [name, range] of Object.entries(ranges)) {
    const { clip, frames } = Array.isArray(range) ? { clip: undefined, frames: range } : range;
    const take = model.clips.find((own) => clip === undefined || matchesName(clip, own.name));
    if (!take) {
      const names = model.clips.map((own) => own.name);
      throw new MotionQcError(
        'RANGE_INVALID',
        `The range "${name}" has no take to be cut from.`,
        suggest(clip ?? '', names),
      );
    }
    const { times, fps } = inferTimeline(model, take);
    const [first, last] = frames;
    if (last >= times.length)
      throw new MotionQcError(
        'RANGE_INVALID',
        `The range "${name}" ends on frame ${last}, and ${take.name} ends on frame ${times.length - 1}.`,
        'Correct it under "ranges". Frames count from 0.',
      );
    const part = { ...sliceClip(take, times[first], times[last]), name, declaredFps: fps };
    parts.set(take, [...(parts.get(take) ?? []), part]);
  }
  return { ...model, clips: model.clips.flatMap((take) => parts.get(take) ?? take) };
}
