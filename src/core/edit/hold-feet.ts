import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { getVector, putVector } from '../base/flat.js';
import { between } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { kindOf } from '../profile/kind.js';
import { type Plant, plantsOf, shiftAt, slideSpeedOf } from '../profile/slide.js';
import { legOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { editedTrack, replaceTracks } from './keys.js';
import { carriedOn } from './loops.js';
import { tidyQuaternions } from './quaternions.js';
import type { Sample } from './sample.js';

// The one foot holder. `holdingOffsets` says where a sole should go, for a repair and for a retarget alike.

/** Seconds over which an offset may fade, while the foot is planted and while it is free. */
const [PLANTED_FADE, FREE_FADE] = [3, 0.08];
/** Metres a second over the ground, at the reference height, at which a foot may be swinging and at which it surely is. */
export const SWING_SPEED = [1, 2] as const;
/** A leg is stretched to this share of its length, or as far as it was, and may then fall short by these metres. */
const [STRAIGHTEST, SHORTFALL] = [0.99, 0.005];
/** Seconds over which a hold is let go before a frame on which the leg cannot reach. */
const LETTING_GO = 0.15;
/** A pass is kept if it leaves less than this share of the sliding. */
const WORTHWHILE = 0.95;

/** A foot's step into each frame: its slip over the ground, xyz in world space, and from 0 to 1 how surely it is planted. */
export interface FootSteps {
  slips: Float64Array;
  planted: Float64Array;
}

/**
 * Per frame, xyz, the smallest smooth offset that cancels a foot's slips while it is planted. `wrap` is the turn that a loop
 * makes in one cycle: its offsets then close, in its own heading.
 */
export function holdingOffsets({ slips, planted }: FootSteps, fps: number, wrap?: Quaternion): Float64Array {
  const cycle = planted.length - 1;
  // A loop is solved as the middle of three cycles.
  const turns = wrap ? [wrap.clone().invert(), new Quaternion(), wrap] : [new Quaternion()];
  const steps = turns.length * cycle;
  const [moves, offsets] = [new Float64Array(steps * 3), new Float64Array((steps + 1) * 3)];
  const shares = new Float64Array(steps);
  const [vector, fading] = [new Vector3(), Math.log(PLANTED_FADE / FREE_FADE)];

  // Least squares on a chain: one pass gathers what the past wants of each frame, and one pass back settles it.
  for (let step = 0, weight = 1; step < steps; step++) {
    const frame = (step % cycle) + 1;
    const stiffness = (fps * FREE_FADE) ** 2 * Math.exp(2 * fading * planted[frame]);
    getVector(slips, frame * 3, vector).multiplyScalar(-planted[frame]);
    putVector(moves, step * 3, vector.applyQuaternion(turns[Math.floor(step / cycle)]));
    shares[step] = stiffness / (stiffness + weight);
    const carried = weight * shares[step];
    weight = carried + 1;
    for (let at = step * 3; at < step * 3 + 3; at++) offsets[at + 3] = ((offsets[at] + moves[at]) * carried) / weight;
  }
  for (let step = steps - 1; step >= 0; step--)
    for (let at = step * 3; at < step * 3 + 3; at++)
      offsets[at] += shares[step] * (offsets[at + 3] - moves[at] - offsets[at]);
  if (!wrap) return offsets;
  // A foot that never lifts does not forget the outer cycles' ends, which leaves a small gap.
  const middle = offsets.subarray(cycle * 3, (2 * cycle + 1) * 3);
  const gap = vector
    .fromArray(middle)
    .applyQuaternion(wrap)
    .sub(new Vector3().fromArray(middle, cycle * 3))
    .toArray();
  return middle.map((value, at) => value + (gap[at % 3] * Math.floor(at / 3)) / (cycle || 1));
}

/** The turn from each cycle of a loop to the next. Undefined for any other clip. */
export const wrapOf = (clip: SampledClip): Quaternion | undefined =>
  kindOf(clip).value === 'loop' ? carriedOn(clip).turn : undefined;

/** A foot that is low and fast only skims the floor, and holding it would drag its whole swing back. */
function stepsOf(clip: SampledClip, { track, ranges }: Plant): FootSteps {
  const [slips, planted] = [new Float64Array(clip.frames * 3), new Float64Array(clip.frames)];
  for (let frame = 0; frame < clip.frames; frame++)
    [slips[frame * 3], slips[frame * 3 + 2]] = shiftAt(clip, track, frame);
  const toSpeed = clip.fps / scaleOf(clip.character);
  for (const [from, to] of ranges)
    for (let frame = from + 1; frame <= to; frame++)
      planted[frame] = 1 - between(Math.hypot(slips[frame * 3], slips[frame * 3 + 2]) * toSpeed, ...SWING_SPEED);
  return { slips, planted };
}

/** Shortens the offsets, smoothly, round each frame on which the leg would not reach and the foot would hang. */
function withinReach(clip: SampledClip, leg: number[], wanted: Float64Array): Vector3[] {
  const { motion, frames, fps } = clip;
  const offsets = Array.from({ length: frames }, (_, frame) => new Vector3().fromArray(wanted, frame * 3));
  const most = offsets.map((offset, frame) => {
    const [hip, knee, ankle] = leg.map((node) => new Vector3().fromArray(motion.path(node), frame * 3));
    const span = ankle.clone().sub(hip);
    const straight = STRAIGHTEST * (hip.distanceTo(knee) + knee.distanceTo(ankle));
    const reach = Math.max(straight, span.length()) + SHORTFALL * scaleOf(clip.character);
    // The share s of the offset at which |span + s offset| = reach.
    const [a, b] = [offset.lengthSq(), span.dot(offset)];
    return a > 0 ? Math.min((Math.sqrt(b * b + a * (reach ** 2 - span.lengthSq())) - b) / a, 1) : 1;
  });
  const window = Math.max(Math.round(LETTING_GO * fps), 1);
  const cycle = wrapOf(clip) && frames - 1;
  return offsets.map((offset, frame) => {
    let share = 1;
    for (let away = -window; away <= window; away++) {
      const limit = most[cycle ? (frame + away + window * cycle) % cycle : frame + away] ?? 1;
      share = Math.min(share, 1 - ((1 - limit) * (1 + Math.cos((Math.PI * away) / window))) / 2);
    }
    return offset.multiplyScalar(share);
  });
}

/** One pass of two-bone IK. */
function held(clip: SampledClip): Clip {
  const { character, motion } = clip;
  const legs = plantsOf(clip).flatMap((plant) => {
    const leg = legOf(character, plant.track.foot);
    if (!leg) return [];
    return { leg, offsets: withinReach(clip, leg, holdingOffsets(stepsOf(clip, plant), clip.fps, wrapOf(clip))) };
  });
  const nodes = legs.flatMap(({ leg }) => leg);
  const solved = nodes.map(() => new Float32Array(clip.frames * 4));
  const editor = new PoseEditor(character.model.rig);
  for (let frame = 0; frame < clip.frames; frame++) {
    editor.load(motion.poseAt(frame));
    const bearing = orientationOf(clip).facing[frame] / DEGREES;
    for (const { leg, offsets } of legs)
      if (offsets[frame].lengthSq() > 0)
        editor.reach(leg, offsets[frame], new Vector3(Math.sin(bearing), 0, Math.cos(bearing)));
    for (const [at, node] of nodes.entries())
      solved[at].set(editor.local.subarray(node * POSE + 3, node * POSE + 7), frame * 4);
  }
  const tracks = nodes.map((node, at) =>
    editedTrack(motion, node, 'rotation', (value, frame) => value.set(solved[at].subarray(frame * 4, frame * 4 + 4))),
  );
  return replaceTracks(motion.clip, tidyQuaternions({ ...motion.clip, tracks }).tracks);
}

/** Pins each foot through its contacts, twice if that helps: contacts shift a little as feet are pinned. The hips are not moved. */
export function holdFeet(clip: SampledClip, sample: Sample): Clip {
  const once = sample(held(clip));
  const twice = sample(held(once));
  return [clip, once, twice].reduce((best, next) =>
    slideSpeedOf(next) < WORTHWHILE * slideSpeedOf(best) ? next : best,
  ).motion.clip;
}
