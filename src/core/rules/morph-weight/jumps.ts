import { median } from '../../base/series.js';
import { type MorphedMesh, morphTravel, weightSeries } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { isNamedQuick, wordsOf } from './face.js';

/** A jump stands out if it is this many times the steps beside it. */
const CONTRAST = 4;
/** The same at a loop's wrap, which may lack its closing frame, and so hold one ordinary step. */
const SEAM_CONTRAST = 2;
/** A target that jumps more often than this, and than once a second, is a flicker or a mouth made to. */
const FEW_JUMPS = 2;
/** Metres that an eyelid travels. A target with no name that moves no further may be a blink. */
const EYELID_TRAVEL = 0.02;
/** Weights that ease have this many values or more; switches have two or three. */
const EASED_VALUES = 6;

export interface MorphJump {
  mesh: MorphedMesh;
  target: number;
  /** "spike": out and straight back. "step": out, to stay. "seam": from a loop's last frame to its first. */
  shape: 'spike' | 'step' | 'seam';
  frame: number;
  /** In weight: the jump, and the larger of the steps beside it. */
  size: number;
  beside: number;
}

function isQuick(clip: SampledClip, mesh: MorphedMesh, target: number): boolean {
  if (wordsOf(mesh, target).length > 0) return isNamedQuick(mesh, target);
  return mesh.reaches[target] < EYELID_TRAVEL * skinScaleOf(clip.character);
}

/** Whether other targets take over what one gives up, as when each holds one frame of a baked animation. */
function isHandover({ motion }: SampledClip, { mesh, frame, size }: MorphJump, stride: number): boolean {
  const [before, now] = [frame - stride, frame].map(
    (at) => motion.weightsAt(mesh.node, at)?.reduce((sum, weight) => sum + weight, 0) ?? 0,
  );
  return Math.abs(now - before) < size / 2;
}

/** The jumps of more than `limit` in a mesh's weights that nothing accounts for, across a thirtieth of a second. */
export function morphPops(clip: SampledClip, mesh: MorphedMesh, limit: number): MorphJump[] {
  const { motion, stride } = clip;
  const track = motion.clip.tracks.findLast(({ node, path }) => node === mesh.node && path === 'weights');
  if (!track || !motion.channel(mesh.node, 'weights')?.moves) return [];
  return mesh.reaches.flatMap((_, target) => {
    const series = weightSeries(clip, mesh, target);
    const jumps = jumpsIn(series, stride, limit).map((jump) => ({ ...jump, mesh, target }));
    if (jumps.length === 0 || jumps.length > Math.max(FEW_JUMPS, motion.clip.duration)) return [];
    const mayStep = track.interpolation === 'STEP' || new Set(track.values).size < EASED_VALUES;
    const mayFlick = isQuick(clip, mesh, target);
    return jumps.filter((jump) => {
      // A blink closes the eye; it does not go beyond.
      if (mayFlick && Math.abs(series[jump.frame]) <= 1 + limit) return false;
      return !(jump.shape === 'step' && mayStep) && !isHandover(clip, jump, stride);
    });
  });
}

function jumpsIn(series: Float32Array, stride: number, limit: number): Omit<MorphJump, 'mesh' | 'target'>[] {
  const at = (frame: number): number => series[Math.min(Math.max(frame, 0), series.length - 1)];
  const stepInto = (frame: number): number => at(frame) - at(frame - stride);
  const jumps: Omit<MorphJump, 'mesh' | 'target'>[] = [];
  for (let frame = 1; frame < series.length; frame++) {
    const [out, next] = [stepInto(frame), stepInto(frame + stride)];
    // At a high frame rate, wait for the frame on which the jump is complete.
    if (Math.abs(out) <= limit || (stride > 1 && Math.abs(stepInto(frame + 1)) > Math.abs(out))) continue;
    const returns = -next / out > 0.5;
    const size = returns ? Math.abs(out - next) / 2 : Math.abs(out);
    const beside = Math.max(
      Math.abs(stepInto(frame - stride)),
      Math.abs(returns ? stepInto(frame + 2 * stride) : next),
    );
    if (size <= limit || size < CONTRAST * beside) continue;
    jumps.push({ shape: returns ? 'spike' : 'step', frame, size, beside });
    frame += returns ? 2 * stride - 1 : stride - 1;
  }
  return jumps;
}

/** The targets that end a loop more than `limit` from where they start, if the mesh then visibly jumps. */
export function morphSeams(clip: SampledClip, mesh: MorphedMesh, limit: number): MorphJump[] {
  const { motion, stride } = clip;
  const [first, last] = [motion.timeline.firstKeyed, clip.frames - 1];
  if (!motion.channel(mesh.node, 'weights')?.moves || last - first < 2 * stride) return [];
  const seams = mesh.reaches.flatMap((_, target): MorphJump[] => {
    const series = weightSeries(clip, mesh, target);
    const between = (a: number, b: number): number => Math.abs(series[a] - series[b]);
    const [size, beside] = [
      between(first, last),
      Math.max(between(first, first + stride), between(last - stride, last)),
    ];
    const isSeam = size > limit && size > SEAM_CONTRAST * beside;
    return isSeam ? [{ mesh, target, shape: 'seam', frame: last, size, beside }] : [];
  });
  if (seams.length === 0) return [];
  // Two targets may be nearly one shape, as the first and last of a baked cycle are.
  const beside = Math.max(morphTravel(clip, mesh, first, first + stride), morphTravel(clip, mesh, last - stride, last));
  return morphTravel(clip, mesh, last, first) > beside ? seams : [];
}

/** Noise turns back on two frames in three, and quick speech on one in three at most. */
const SHAKING_TURNS = 0.45;
/** With fewer frames, a few turns are that share. */
const LEAST_SHAKEN = 20;

/** The usual step of a weight that turns back on most frames, as raw capture does; otherwise 0. A switch is no shake. */
export function shakeOf(series: Float32Array): number {
  if (series.length < LEAST_SHAKEN || new Set(series).size < EASED_VALUES) return 0;
  const steps = series.subarray(1).map((weight, frame) => weight - series[frame]);
  const turns = steps.filter((step, frame) => step * steps[frame + 1] < 0);
  return turns.length > SHAKING_TURNS * steps.length ? median(turns.map(Math.abs)) : 0;
}
