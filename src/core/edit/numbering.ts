import { type Numbering, sourceFrameOf } from '../base/shown-frame.js';
import type { Clip, PlaceInSource } from '../formats/clip.js';
import { notesIn } from '../formats/notes.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { firstKeyOf } from './keys.js';

/** The start that an export noted, in seconds. An edit that changes the clip's length ends its validity. */
function notedStart({ attached, duration, declaredFps: fps = 0 }: Clip): number | undefined {
  const [first, last] = notesIn(attached?.extras).sourceFrames ?? [0, NaN];
  return Math.abs(duration * fps - (last - first)) < 0.1 && fps > 0 ? first / fps : undefined;
}

/** An FBX take states its start. In glTF the key times are the tool's own, and a BVH starts at 0. */
export function placeInSource(clip: Clip): PlaceInSource {
  const start = clip.timeline?.start ?? notedStart(clip) ?? 0;
  return clip.cutAt ?? { start, sinceFirstKey: -firstKeyOf(clip), isMoved: clip.timeline?.isMoved };
}

/** Undefined where the tool's numbers are the clip's own. `keys` is the stored clip, if `clip` plays only a part of it. */
export function numberingOf({ fps, facts, motion }: SampledClip, keys = motion.clip): Numbering | undefined {
  const { start, sinceFirstKey } = placeInSource(keys);
  // An FBX take that starts between frames is baked more finely than its file counts.
  const rate = facts.sourceFps ?? (keys.timeline && keys.declaredFps) ?? fps;
  const first = facts.firstFrame === undefined ? start * rate : facts.firstFrame + sinceFirstKey * rate;
  const step = rate / fps;
  const numbering = { first: Math.round(100 * first) / 100 + 0, step: step === 1 ? undefined : step };
  return numbering.first === 0 && step === 1 ? undefined : numbering;
}

/** A frame of a clip, as people are told it. */
export function numberOf(clip: SampledClip, frame: number, keys?: Clip): number {
  return sourceFrameOf(frame, numberingOf(clip, keys));
}

/** Whether the exporter moved the take to 0, and no setting says from where. */
export function isStartUnknown({ facts, motion }: SampledClip): boolean {
  return facts.firstFrame === undefined && placeInSource(motion.clip).isMoved === true;
}
