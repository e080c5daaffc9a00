import * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { matchesName } from '../base/globs.js';
import { suggest } from '../base/json.js';
import { rounded } from '../base/text.js';
import type { ReadWarning } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import { notesIn, withNotes } from '../formats/notes.js';
import type { Model } from '../motion/model.js';
import { inferTimeline } from '../motion/timeline.js';
import { rekeyed, withTracks } from './keys.js';
import { placeInSource } from './numbering.js';
import { cutClip } from './slice.js';

type Frames = [first: number, last: number];

/** A range as an engine's importer states it. Like the engine, it yields to a take that is shorter or absent. */
export interface ImportedRange {
  /** The take's exact name; empty for the file's first. */
  take: string;
  /** Fractions are allowed. Default: the whole take. */
  frames?: Frames;
  /** The rate at which they count. Default: the take's own. */
  fps?: number;
  /** Where frame 0 is: at time 0 of the file's own timeline, on which a take may start later, or at its first key. */
  origin?: 'timeline' | 'first key';
}

/** By the name of the clip that each makes: its first and last frame, both kept. */
export type Ranges = Record<string, Frames | { clip?: string; frames: Frames } | ImportedRange>;

export const frameRangeSchema = z
  .tuple([z.int().nonnegative(), z.int().nonnegative()])
  .refine(([first, last]) => first <= last, 'the first frame must not come after the last');

export const rangesSchema: z.ZodType<Ranges> = z.record(
  z.string().min(1),
  z.union([
    frameRangeSchema,
    z.strictObject({
      clip: z.string().optional().describe('The take to cut from. Default: the file’s first.'),
      frames: frameRangeSchema,
    }),
  ]),
);

/** A stretch of a take, in seconds. */
interface Cut {
  take: Clip;
  from: number;
  to: number;
  fps: number;
  startsBetweenFrames?: boolean;
}

/** Frames by which an imported range may pass its take unremarked, since editors round a take's ends outwards. */
const ROUNDING = 1.01;
/** A cut within this share of a frame is on it. */
const ON_FRAME = 0.02;

function declaredCut(model: Model, name: string, [first, last]: Frames, clip?: string): Cut {
  const take = model.clips.find((own) => clip === undefined || matchesName(clip, own.name));
  if (!take) {
    const names = model.clips.map((own) => own.name);
    const message = `The range "${name}" is cut from "${clip}", and the file has no such take.`;
    throw new MotionQcError('RANGE_INVALID', message, suggest(clip ?? '', names));
  }
  const { times, fps } = inferTimeline(model, take);
  if (last >= times.length)
    throw new MotionQcError(
      'RANGE_INVALID',
      `The range "${name}" ends on frame ${last}, and ${take.name} ends on frame ${times.length - 1}.`,
      'Correct it under "ranges". Frames count from 0.',
    );
  return { take, from: times[first], to: times[last], fps };
}

/** Unity cuts from a file's only take whatever it is called, and its own sample assets rely on that. */
export function takeOf({ clips }: Model, { take }: ImportedRange): Clip | undefined {
  return take === '' || clips.length === 1 ? clips[0] : clips.find(({ name }) => name === take);
}

function importedCut(model: Model, name: string, range: ImportedRange, warnings: ReadWarning[]): Cut | undefined {
  const take = takeOf(model, range);
  if (!take) {
    const message = `The import settings cut "${name}" from the take "${range.take}", which the file lacks. Choose its take again in the engine.`;
    warnings.push({ code: 'RANGE_DROPPED', message });
    return undefined;
  }
  const { times, fps, firstKeyed } = inferTimeline(model, take);
  if (!range.frames) return { take, from: 0, to: take.duration, fps };

  const rate = range.fps ?? take.timeline?.fps ?? fps;
  const zero = range.origin === 'first key' ? times[firstKeyed] : -(take.timeline?.start ?? 0);
  const [first, last] = range.frames;
  const [begin, end] = [-zero * rate, (take.duration - zero) * rate];
  if (first < begin - ROUNDING || last > end + ROUNDING) {
    const message = `The import settings give "${name}" frames ${rounded(first)} to ${rounded(last)}, and ${take.name} runs from ${rounded(begin)} to ${rounded(end)}, so only what lies within it is judged. Correct the range in the engine.`;
    warnings.push({ code: 'RANGE_CLAMPED', message });
  }
  const timeOf = (frame: number): number => {
    const time = Math.min(Math.max(zero + frame / rate, 0), take.duration);
    const nearest = times[Math.round(time * fps)];
    return Math.abs(nearest - time) * fps < ON_FRAME ? nearest : time;
  };
  const from = timeOf(first);
  return { take, from, to: timeOf(Math.max(first, last)), fps, startsBetweenFrames: !times.includes(from) };
}

/** Whether a file is the result of these ranges: its clips are marked so, or they have the ranges' names and lengths. */
function holdsRanges(model: Model, ranges: Ranges): boolean {
  if (model.clips.some(({ attached }) => notesIn(attached?.extras).cut)) return true;
  return Object.entries(ranges).every(([name, range]) => {
    const clip = model.clips.find((own) => own.name === name);
    if (!clip || 'take' in range) return false;
    const [first, last] = Array.isArray(range) ? range : range.frames;
    return inferTimeline(model, clip).times.length === last - first + 1;
  });
}

/** A range that starts between two frames is keyed again on frames of its own, as an engine's importer does it. */
function onOwnFrames(part: Clip, fps: number): Clip {
  const steps = Math.ceil(part.duration * fps - ON_FRAME);
  const times = Float32Array.from({ length: steps + 1 }, (_, frame) => (frame < steps ? frame / fps : part.duration));
  return withTracks(
    part,
    part.tracks.map((track) => rekeyed(track, times)),
  );
}

function clipOfRange(name: string, { take, from, to, fps, startsBetweenFrames }: Cut): Clip {
  const sliced = cutClip({ ...take, declaredFps: fps }, from, to);
  const part = startsBetweenFrames ? onOwnFrames(sliced, fps) : sliced;
  const { start, sinceFirstKey, isMoved } = placeInSource(take);
  const cutAt = { start: start + from, sinceFirstKey: sinceFirstKey + from, isMoved };
  return withNotes(
    { ...part, name, timeline: undefined, cutAt, cutFrom: { take: take.name, frame: Math.round(from * fps) } },
    { cut: true },
  );
}

/** Replaces each take that ranges are cut from with those ranges, as clips of their own. */
export function splitTakes(model: Model, ranges: Ranges = {}): { model: Model; warnings: ReadWarning[] } {
  const warnings: ReadWarning[] = [];
  if (model.clips.length === 0 || holdsRanges(model, ranges)) return { model, warnings };
  const parts = new Map<Clip, Clip[]>();
  for (const [name, given] of Object.entries(ranges)) {
    const range = Array.isArray(given) ? { clip: undefined, frames: given } : given;
    const cut =
      'take' in range ? importedCut(model, name, range, warnings) : declaredCut(model, name, range.frames, range.clip);
    if (cut) parts.set(cut.take, [...(parts.get(cut.take) ?? []), clipOfRange(name, cut)]);
  }
  if (parts.size === 0) return { model, warnings };
  // A range takes the place of another take of its name.
  const made = new Set([...parts.values()].flat().map(({ name }) => name));
  const clips = model.clips.flatMap((take) => parts.get(take) ?? (made.has(take.name) ? [] : take));
  return { model: { ...model, clips }, warnings };
}
