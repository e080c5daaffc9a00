import { lazy } from '../base/lazy.js';
import { enforceClipLimits } from '../base/limits.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { notesIn, withNotes } from '../formats/notes.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { kindOf } from '../profile/kind.js';
import { moveEvents } from './events.js';
import { rekeyed, withTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';
import { rekeyedSteps } from './slice.js';

/** A clip that ends less than this share of a frame after one ends on it. */
const ON_FRAME = 0.02;

/** Plays the same keys `factor` times as fast, so nothing is lost, and the frame rate changes by that factor too. */
export function changeSpeed({ motion, fps, frames }: SampledClip, factor: number): Clip {
  const { clip, model } = motion;
  enforceClipLimits(clip.name, clip.duration / factor, frames, model.rig.names.length);
  const scaled = lazy((times: Float32Array) => times.map((time) => time / factor));
  const retime = <Kind extends Track | OtherTrack>(track: Kind): Kind => {
    // A cubic key's tangents are slopes a second.
    const steeper = (value: number, at: number): number =>
      Math.floor(at / track.size) % 3 === 1 ? value : value * factor;
    const values = track.interpolation === 'CUBICSPLINE' ? track.values.map(steeper) : track.values;
    return { ...track, times: scaled(track.times), values };
  };
  const retimed = withTracks(clip, clip.tracks.map(retime), clip.otherTracks.map(retime));
  const moved = moveEvents(clip, { ...retimed, declaredFps: fps * factor }, (time) => time / factor);
  const { speed } = notesIn(clip.attached?.extras);
  return speed ? withNotes(moved, { speed: speed * factor }) : moved;
}

/** Keys every track at `times`, with the values that it has at `sourceTimes`. A constant track keeps two keys. */
export function bake(clip: Clip, sourceTimes: Float32Array, times: Float32Array): Clip {
  const ends = (all: Float32Array): Float32Array => all.filter((_, at) => at === 0 || at === all.length - 1);
  const [sourceEnds, ownEnds] = [ends(sourceTimes), ends(times)];
  const rekey = <Kind extends Track | OtherTrack>(track: Kind): Kind => {
    if (!trackMoves(track)) return { ...rekeyed(track, sourceEnds), times: ownEnds };
    return { ...(track.interpolation === 'STEP' ? rekeyedSteps : rekeyed)(track, sourceTimes), times };
  };
  return tidyQuaternions(withTracks(clip, clip.tracks.map(rekey), clip.otherTracks.map(rekey)));
}

/**
 * Keys a clip anew at `fps`. A loop is stretched by up to half a frame to hold a whole number of them, so that it still
 * closes. Any other clip keeps its timing, and reaches its last pose on the next whole frame.
 */
export function changeRate(sampled: SampledClip, fps: number): Clip {
  const { clip, model, timeline } = sampled.motion;
  enforceClipLimits(clip.name, clip.duration, clip.duration * fps, model.rig.names.length);
  const isLoop = sampled.frames > 1 && kindOf(sampled).value === 'loop';
  const start = isLoop ? timeline.times[timeline.firstKeyed] : 0;
  const exact = (clip.duration - start) * fps;
  const steps = isLoop ? Math.max(Math.round(exact), 1) : Math.max(Math.ceil(exact - ON_FRAME), 0);
  const stretch = isLoop && exact > 0 ? steps / exact : 1;
  const times = Float32Array.from({ length: steps + 1 }, (_, frame) => frame / fps);
  const sourceTimes = times.map((time, frame) => (frame === steps ? clip.duration : start + time / stretch));
  const baked = { ...bake(clip, sourceTimes, times), declaredFps: fps };
  return moveEvents(clip, baked, (time) => Math.max(time - start, 0) * stretch);
}
