import { DEGREES, Matrix3, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import { displacementOf } from '../measure/displacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { wholeTurnOf } from '../measure/whole-turn.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, POSE, POSE_OFFSET } from '../motion/model.js';
import type { Channel } from '../motion/motion.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { MOSTLY_CLOSED, type Seam, seamOf } from '../profile/seam.js';
import { bodyOf } from '../rig/body.js';
import { UP } from './course.js';
import { editedTrack, rekeyed, replaceTracks, withTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';

type Carried = Seam['carried'];

/**
 * What a loop carries on from one cycle to the next, and no repair may close. The gate can take a turn of the whole
 * body for a gap, at the price of a finding; closing it would erase what was authored.
 */
export function carriedOn(clip: SampledClip): Carried {
  const { carried } = seamOf(clip);
  const degrees = wholeTurnOf(clip);
  if (degrees === 0) return carried;
  // A body that turns about any point but its hips also ends a little aside.
  const [x, z] = displacementOf(clip);
  return {
    offset: new Vector3(x, carried.offset.y, z),
    turn: new Quaternion().setFromAxisAngle(UP, degrees / DEGREES),
  };
}

const isStill = ({ offset, turn }: Carried): boolean => offset.lengthSq() === 0 && Math.abs(turn.w) === 1;

/**
 * The pose of frame `from`, carried `cycles` of the clip's root travel on: what frame `near` holds in a perfect loop.
 * Nodes above the hips keep their own course, and the hips and what hangs beside them make up the rest.
 */
function carriedPose(clip: SampledClip, from: number, near: number, cycles: number): Float64Array {
  const { character, motion } = clip;
  const { rig } = character.model;
  const { offset, turn } = carriedOn(clip);
  const editor = new PoseEditor(rig).load(motion.poseAt(from));
  if (isStill({ offset, turn })) return editor.local;

  const line = lineage(rig, bodyOf(character).hips);
  const pivot = editor.position(line[0]);
  const swing = new Quaternion().slerp(turn, Math.abs(cycles));
  const carry = new Matrix4()
    .makeRotationFromQuaternion(cycles < 0 ? swing.invert() : swing)
    .multiply(new Matrix4().makeTranslation(pivot.clone().negate()));
  carry.premultiply(new Matrix4().makeTranslation(pivot.addScaledVector(offset, cycles)));
  const world = editor.world.slice();
  const [own, local] = [motion.poseAt(near), editor.local.slice()];
  for (const node of line.slice(1)) local.set(own.subarray(node * POSE, (node + 1) * POSE), node * POSE);
  editor.load(local);
  for (let node = 0; node < rig.parents.length; node++) {
    if (node !== line[0] && (line.includes(node) || (rig.parents[node] >= 0 && line.indexOf(rig.parents[node]) < 1)))
      continue;
    const [position, rotation] = [new Vector3(), new Quaternion()];
    carry.clone().multiply(matrixAt(world, node)).decompose(position, rotation, new Vector3());
    editor.setPosition(node, position);
    editor.setRotation(node, rotation);
  }
  return editor.local;
}

function valueIn(pose: Float64Array, { node, path, size, values }: Channel, frame: number): Float32Array {
  if (path === 'weights') return values.slice(frame * size, (frame + 1) * size);
  const from = node * POSE + POSE_OFFSET[path];
  return Float32Array.from(pose.subarray(from, from + size));
}

/** Adds the frame that a loop lacks: its first pose, one frame's travel further on. */
export function appendClosingFrame(clip: SampledClip): Clip {
  const { motion, frames } = clip;
  const { firstKeyed, times } = motion.timeline;
  const steps = frames - 1 - firstKeyed;
  const pose = carriedPose(clip, firstKeyed, frames - 1, (steps + 1) / steps);
  const longer = Float32Array.from([...times.subarray(firstKeyed), motion.clip.duration + 1 / clip.fps]);
  const tracks = motion.clip.tracks.map((track) => {
    const channel = motion.channel(track.node, track.path) as Channel;
    if (!channel.moves) return track;
    const extended = rekeyed(track, longer);
    extended.values.set(valueIn(pose, channel, firstKeyed), extended.values.length - track.size);
    return extended;
  });
  return tidyQuaternions(withTracks(motion.clip, tracks));
}

/** Puts the pose from a loop's other end in place of the stray frames at `end`, whose motion resumes at `inner`. */
export function copyOtherEnd(clip: SampledClip, trimmed: SampledClip, end: number, inner: number): Clip {
  const { motion } = clip;
  const last = trimmed.frames - 1;
  const pose =
    end === 0 ? carriedPose(trimmed, last, 0, -(last + 1) / last) : carriedPose(trimmed, 0, last, (last + 1) / last);
  const tracks = motion.channels
    .filter(({ moves }) => moves)
    .map((channel) =>
      editedTrack(motion, channel.node, channel.path, (value, frame) => {
        if (end === 0 ? frame < inner : frame > inner) value.set(valueIn(pose, channel, clip.frames - 1 - end));
      }),
    );
  return tidyQuaternions(replaceTracks(motion.clip, tracks));
}

/** The change from one value to another: a difference, or for rotations the axis times the angle in the joint's space. */
function difference(from: Float32Array, to: Float32Array, isRotation: boolean): number[] {
  if (!isRotation) return [...to].map((value, k) => value - from[k]);
  const turn = new Quaternion()
    .fromArray(from)
    .normalize()
    .invert()
    .multiply(new Quaternion().fromArray(to).normalize());
  const axis = new Vector3(turn.x, turn.y, turn.z);
  return axis.setLength(2 * Math.atan2(axis.length(), Math.abs(turn.w)) * (turn.w < 0 ? -1 : 1)).toArray();
}

function shift(value: Float32Array, by: number[], isRotation: boolean): void {
  const axis = new Vector3().fromArray(by);
  if (isRotation)
    new Quaternion()
      .fromArray(value)
      .multiply(new Quaternion().setFromAxisAngle(axis.clone().normalize(), axis.length()))
      .toArray(value);
  else value.set(value.map((part, k) => part + by[k]));
}

const minus = (a: number[], b: number[]): number[] => a.map((value, k) => value - b[k]);
const lengthOf = (change: number[]): number => Math.hypot(...change);

/** One channel of a loop. Changes are as `difference` gives them. */
interface ChannelSeam {
  first: number;
  last: number;
  /** The change into a frame from the one before. */
  step(frame: number): number[];
  /** A change at the start as it is one cycle on, and a change at the end as it was one cycle before. They differ in a turn. */
  later(change: number[]): number[];
  earlier(change: number[]): number[];
  /** From the last frame to the value that would close the loop. */
  gap: number[];
}

/** Whether the frame before the last already leads into the first, by `leadIn`, so that only the last key is wrong. */
function isLastKeyWrong({ first, last, step, later, gap }: ChannelSeam, leadIn: number[]): boolean {
  return (
    lengthOf(minus(leadIn, later(step(first + 1)))) < 0.3 * lengthOf(gap) && lengthOf(step(last)) > 0.7 * lengthOf(gap)
  );
}

/**
 * The frames over which a joint drifted off at the end of the loop, if it did. Its velocity then jumps at the wrap in the
 * direction of its gap, by that gap over the length of the drift.
 */
function lateDrift({ first, last, step, later, gap }: ChannelSeam): number | undefined {
  // The velocity at an end, extrapolated from the two steps beside it.
  const onward = (a: number, b: number): number[] => step(a).map((value, k) => 1.5 * value - 0.5 * step(b)[k]);
  const lurch = minus(later(onward(first + 1, first + 2)), onward(last, last - 1));
  const along = lurch.reduce((sum, value, k) => sum + value * gap[k], 0) / (lengthOf(gap) || 1);
  const frames = lengthOf(gap) / along;
  return along > 0.9 * lengthOf(lurch) && frames > 2 && frames < 0.6 * (last - first) ? frames : undefined;
}

/** Per frame, the change that spreads the gap evenly and bends both ends to one velocity. Undefined if none is needed. */
function evenClosing(seam: ChannelSeam, fps: number): ((frame: number) => number[]) | undefined {
  const { first, last, step, later, earlier, gap } = seam;
  // Only as much of the kink is taken out as exceeds the clip's own sharpest turn, which may be a footfall.
  const kink = minus(later(step(first + 1)), step(last));
  const kinkAtStart = earlier(kink);
  let sharpest = 0;
  for (let frame = first + 2; frame <= last; frame++)
    sharpest = Math.max(sharpest, lengthOf(minus(step(frame), step(frame - 1))));
  const excess = Math.max(1 - sharpest / (lengthOf(kink) || 1), 0);
  if (lengthOf(gap) < 1e-5 && excess < 0.5) return undefined;

  const steps = last - first;
  const window = Math.max(Math.min(steps / 4, fps / 3), 2);
  // It leaves an end with a slope of 1, and has died away after `window` frames.
  const bump = (frames: number): number => (frames < window ? frames * (1 - frames / window) ** 2 : 0);
  return (frame) => {
    const bend = (k: number): number => kinkAtStart[k] * bump(frame - first) + kink[k] * bump(last - frame);
    return gap.map((part, k) => (part * (frame - first)) / steps - (excess / 2) * bend(k));
  };
}

/** How a cycle's turn changes the direction of a channel's steps: those of a translation whose parent does not turn with the body. */
function turnOfSteps(
  clip: SampledClip,
  { node, path }: Channel,
  turn: Quaternion,
): Pick<ChannelSeam, 'later' | 'earlier'> {
  const { motion, character } = clip;
  const { rig } = character.model;
  const parent = rig.parents[node];
  if (path !== 'translation' || Math.abs(turn.w) === 1 || lineage(rig, parent).includes(bodyOf(character).hips))
    return { later: (change) => change, earlier: (change) => change };
  const spaceAt = (frame: number): Matrix4 => (parent < 0 ? new Matrix4() : matrixAt(motion.worldAt(frame), parent));
  const onward = spaceAt(clip.frames - 1)
    .invert()
    .multiply(new Matrix4().makeRotationFromQuaternion(turn))
    .multiply(spaceAt(0));
  const by = (matrix: Matrix3) => (change: number[]) => new Vector3().fromArray(change).applyMatrix3(matrix).toArray();
  return {
    later: by(new Matrix3().setFromMatrix4(onward)),
    earlier: by(new Matrix3().setFromMatrix4(onward).invert()),
  };
}

/** Closes each channel's gap where it arose: on the last key, over a late drift, or else over the whole clip. Travel and turning stay. */
export function closeSeam(clip: SampledClip): Clip {
  const { motion } = clip;
  const [first, last] = [motion.timeline.firstKeyed, clip.frames - 1];
  const pose = carriedPose(clip, first, last, 1);
  const carried = carriedOn(clip);
  const { hips } = bodyOf(clip.character);
  const roots = isStill(carried) ? [] : lineage(motion.model.rig, hips).slice(1);
  const tracks = motion.channels.flatMap((channel) => {
    const { node, path, size, values, moves } = channel;
    if (!moves || last - first < 3 || (roots.includes(node) && path !== 'scale')) return [];
    const isRotation = path === 'rotation';
    const at = (frame: number): Float32Array => values.subarray(frame * size, (frame + 1) * size);
    const step = (frame: number): number[] => difference(at(frame - 1), at(frame), isRotation);
    const target = valueIn(pose, channel, first);
    const seam = {
      first,
      last,
      step,
      ...turnOfSteps(clip, channel, carried.turn),
      gap: difference(at(last), target, isRotation),
    };
    if (isLastKeyWrong(seam, difference(at(last - 1), target, isRotation)))
      return editedTrack(motion, node, path, (value, frame) => frame === last && value.set(target));

    const drift = seamOf(clip).closing >= MOSTLY_CLOSED ? lateDrift(seam) : undefined;
    const changeAt = drift
      ? (frame: number): number[] => seam.gap.map((part) => part * Math.max(1 - (last - frame) / drift, 0))
      : evenClosing(seam, clip.fps);
    return changeAt ? editedTrack(motion, node, path, (value, frame) => shift(value, changeAt(frame), isRotation)) : [];
  });
  return tidyQuaternions(replaceTracks(motion.clip, tracks));
}
