import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip, Track } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { matrixAt, positionAt, rotationAt } from '../motion/kinematics.js';
import { Motion } from '../motion/motion.js';
import { sizeOf } from '../rig/size.js';
import { editedTrack, replaceTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';

/** A rigid move in world space, at a frame that need not be whole. `world` holds the nodes' matrices then. */
export type Move = (frame: number, world: Float64Array) => Matrix4;

/** Keys a frame by which straight lines follow a cubic curve. */
const CUBIC_KEYS = 8;
/** The share of the character's size by which a joint may stray between keys, and the most keys a frame spent on that. */
const [BETWEEN_KEYS, MOST_PARTS] = [3e-5, 48];
/** A move that turns by a quaternion this near the identity does not turn. */
const NO_TURN = 1e-12;

const tracksOn = ({ tracks }: Clip, nodes: number[]): Track[] =>
  tracks.filter((track) => nodes.includes(track.node) && track.path !== 'weights' && trackMoves(track));

/** The clip on its frames, each in so many `parts`, and wherever else the nodes' tracks bend; and each of those moments as a frame number. */
function finelySampled(
  { motion }: SampledClip,
  nodes: number[],
  parts?: Uint8Array,
): { fine: Motion; frames: number[] } {
  const { model, clip, timeline } = motion;
  const tracks = tracksOn(clip, nodes);
  const least = tracks.some(({ interpolation }) => interpolation === 'CUBICSPLINE') ? CUBIC_KEYS : 1;
  const frames: number[] = [];
  const times: number[] = [];
  let next = 0;
  for (let frame = timeline.firstKeyed; frame < motion.frames; frame++) {
    const [from, to = from] = timeline.times.subarray(frame, frame + 2);
    const count = to > from ? Math.max(least, parts?.[frame] ?? 1) : 1;
    const shares = Array.from({ length: count }, (_, part) => part / count);
    for (; timeline.offGridKeys[next] < to; next++) shares.push((timeline.offGridKeys[next] - from) / (to - from));
    for (const share of shares.sort((a, b) => a - b)) {
      const time = Math.fround(from + share * (to - from));
      if (time <= (times.at(-1) ?? -1)) continue;
      frames.push(frame + share);
      times.push(time);
    }
  }
  return { fine: new Motion(model, clip, { ...timeline, times: Float32Array.from(times), firstKeyed: 0 }), frames };
}

/** Tracks that apply one change, given in the parent's space, to a node on each frame. */
function changedTracks(fine: Motion, node: number, changes: Matrix4[]): Track[] {
  const [place, rotation] = [new Vector3(), new Quaternion()];
  const turns = changes.map((change) => new Quaternion().setFromRotationMatrix(change).normalize());
  const moved = editedTrack(fine, node, 'translation', (value, at) =>
    place.fromArray(value).applyMatrix4(changes[at]).toArray(value),
  );
  // A constant track may be marked as stepped, and would now jump.
  const smooth = (track: Track): Track =>
    fine.channel(node, track.path)?.moves ? track : { ...track, interpolation: 'LINEAR' };
  if (turns.every(({ w }) => 1 - Math.abs(w) < NO_TURN)) return [smooth(moved)];
  const turned = editedTrack(fine, node, 'rotation', (value, at) =>
    rotation.fromArray(value).premultiply(turns[at]).toArray(value),
  );
  return [moved, ...tidyQuaternions({ ...fine.clip, tracks: [turned] }).tracks].map(smooth);
}

/** A move as it is seen in the space of a node; -1 is the world. */
function inSpaceOf(node: number, world: Float64Array, move: Matrix4): Matrix4 {
  if (node < 0) return move.clone();
  const space = matrixAt(world, node);
  // A node scaled to nothing has no inverse, and nothing under it shows.
  return space.determinant() === 0 ? new Matrix4() : space.clone().invert().multiply(move).multiply(space);
}

/** Moves nodes, none of which is under another, and all that hangs on them. */
export function carry(clip: SampledClip, nodes: number[], move: Move): Clip {
  const { fine, frames } = finelySampled(clip, nodes);
  const changes = nodes.map((): Matrix4[] => []);
  for (const [at, frame] of frames.entries()) {
    const world = fine.worldAt(at);
    const own = move(frame, world);
    for (const [index, node] of nodes.entries())
      changes[index].push(inSpaceOf(fine.model.rig.parents[node], world, own));
  }
  return replaceTracks(
    fine.clip,
    nodes.flatMap((node, index) => changedTracks(fine, node, changes[index])),
  );
}

/** The node's tracks under the move, and its children's under the move's inverse. */
function handOver(clip: SampledClip, node: number, children: number[], move: Move, parts?: Uint8Array): Clip {
  const { fine, frames } = finelySampled(clip, [node, ...children], parts);
  const [forth, back]: Matrix4[][] = [[], []];
  for (const [at, frame] of frames.entries()) {
    const world = fine.worldAt(at);
    const own = move(frame, world);
    forth.push(inSpaceOf(fine.model.rig.parents[node], world, own));
    back.push(inSpaceOf(node, world, own).invert());
  }
  const tracks = [...changedTracks(fine, node, forth), ...children.flatMap((own) => changedTracks(fine, own, back))];
  // Under a body that moves in steps the root must too, or the two would not cancel between frames.
  const isStepped = tracks.some(({ path, interpolation }) => path === 'translation' && interpolation === 'STEP');
  return replaceTracks(fine.clip, isStepped ? tracks.map((track) => ({ ...track, interpolation: 'STEP' })) : tracks);
}

/**
 * Per frame, the parts into which to divide it for `nodes` to stay in place between keys too. Two turns that cancel on
 * keys do not between them, and what is left falls with the square of the keys' spacing.
 */
function partsNeeded({ character, motion }: SampledClip, moved: Clip, nodes: number[]): Uint8Array {
  const { times } = motion.timeline;
  const between = times.map((time, frame) => (time + (times[frame + 1] ?? time)) / 2);
  const [old, now] = [motion.clip, moved].map(
    (keys) => new Motion(motion.model, keys, { ...motion.timeline, times: between }),
  );
  const size = sizeOf(character).value;
  return Uint8Array.from(times, (_, frame) => {
    const [a, b] = [old.worldAt(frame), now.worldAt(frame)];
    const errors = nodes.map(
      (node) =>
        positionAt(a, node).distanceTo(positionAt(b, node)) / size + rotationAt(a, node).angleTo(rotationAt(b, node)),
    );
    return Math.min(Math.ceil(Math.sqrt(Math.max(0, ...errors) / BETWEEN_KEYS)), MOST_PARTS);
  });
}

/** Moves a node, and moves its children back, so that nothing else changes its place in the world. */
export function carryAlone(clip: SampledClip, node: number, move: Move): Clip {
  const { rig, parts } = clip.character.model;
  // A skinned mesh ignores its own node.
  const isSkinned = (own: number): boolean => parts.some((part) => part.node === own && part.skinning);
  const children = [...rig.names.keys()].filter(
    (own) => rig.parents[own] === node && (!isSkinned(own) || rig.parents.includes(own) || rig.joints.includes(own)),
  );
  const onFrames = handOver(clip, node, children, move);
  const needed = partsNeeded(clip, onFrames, children);
  return needed.some((count) => count > 1) ? handOver(clip, node, children, move, needed) : onFrames;
}
