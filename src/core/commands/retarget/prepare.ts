import { count, degrees } from '../../base/text.js';
import { anchorEvents } from '../../edit/events.js';
import { sliceClip } from '../../edit/slice.js';
import type { Clip } from '../../formats/clip.js';
import { type OpenFile, openClip } from '../../gate/open.js';
import { SampledClip } from '../../measure/sampled-clip.js';
import { kindOf } from '../../profile/kind.js';
import { STRAY_JUMP, strayFramesOf } from '../../profile/stray-frames.js';
import { calibrate, isFitted } from '../../retarget/calibration.js';
import { stoodUp } from '../../retarget/capture.js';
import type { Retargeting } from './options.js';

/** A source clip, made ready to be retargeted. */
export interface Prepared {
  clip: SampledClip;
  /** Drops the same frames from other keys of that clip. */
  trim(keys: Clip): Clip;
  notes: string[];
}

/** Without a reference pose at either end, from which the motion jumps. */
function withoutCalibrationFrames(clip: SampledClip, file: OpenFile, source: Clip): Prepared {
  const found = strayFramesOf(clip).filter(({ jump }) => jump > STRAY_JUMP);
  const strays = found.length > 0 && kindOf(clip).value === 'additive' ? [] : found;
  if (strays.length === 0) return { clip, trim: (keys) => keys, notes: [] };
  const { times } = clip.motion.timeline;
  const from = times[strays.find(({ frame }) => frame === 0)?.inner ?? 0];
  const to = times[strays.find(({ frame }) => frame > 0)?.inner ?? clip.frames - 1];
  const { events } = openClip(file, source).settings;
  const trim = (keys: Clip): Clip =>
    sliceClip({ ...anchorEvents(keys, clip, events), declaredFps: clip.fps }, from, to);
  const notes = strays.map(({ frame, inner, pose }) => {
    const frames = Math.abs(inner - frame);
    return `dropped the ${frame === 0 ? 'first' : 'last'} ${frames > 1 ? count(frames, 'frame') : 'frame'}, a calibration ${pose}`;
  });
  return { clip: new SampledClip(clip.character, trim(clip.motion.clip), clip.facts), trim, notes };
}

/** Stands a take on its feet, and unless it is only to be bound by name, calibrates and trims it. */
export function prepare(file: OpenFile, source: Clip, isBound: boolean, options: Retargeting): Prepared {
  const { calibrate: when = 'auto', keepCalibrationFrames } = options;
  const { clip: stored } = openClip(file, source);
  const standing = file.body.format === 'bvh' ? stoodUp(stored) : undefined;
  const notes = standing ? ['the take is Z-up, and was stood on its feet'] : [];
  const upright = standing ?? stored;
  if (isBound) return { clip: upright, trim: (keys) => keys, notes };

  const isWanted = when === 'always' || (when === 'auto' && isFitted(upright.character));
  const calibrated = isWanted ? calibrate(upright) : undefined;
  if (calibrated) {
    const head = calibrated.headError >= 1 ? `, which levels the head by ${degrees(calibrated.headError)}` : '';
    notes.push(`calibrated on the frames where the performer is at ease${head}`);
  } else if (when === 'always') notes.push('not calibrated: the performer never stands or walks at ease');
  const clip = calibrated?.clip ?? upright;
  if (keepCalibrationFrames) return { clip, trim: (keys) => keys, notes };
  const trimmed = withoutCalibrationFrames(clip, file, source);
  return { ...trimmed, notes: [...notes, ...trimmed.notes] };
}
