import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Clip, Track } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import { POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { footstepsOf } from '../profile/footsteps.js';
import { kindOf } from '../profile/kind.js';
import { seamOf } from '../profile/seam.js';
import { feetOf, legOf } from '../rig/feet.js';
import { denoise } from './denoise.js';
import { editedTrack, replaceTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';
import type { Sample } from './sample.js';

/** A track that would change by less keeps its own keys. */
const UNCHANGED = 1e-5;
/** The cosine of half the angle within which a rotation ends as it starts. */
const CLOSES = 0.9999;
/** Radians by which a knee may bend or straighten to put its foot back. */
const MOST_BEND = 5 / DEGREES;
/** A stance of fewer frames, as in a run at 30 fps, is all strike and push, and noise cannot be told from those. */
const SHORTEST_STANCE = 9;

/** `values` holds every frame. Those before the clip's first key only repeat it, and are left out of the filter. */
function smoothed(clip: SampledClip, values: Float32Array, path: Track['path']): Float32Array {
  const size = values.length / clip.frames;
  const result = values.slice();
  const keyed = result.subarray(clip.motion.timeline.firstKeyed * size);
  const isRotation = path === 'rotation';
  if (isRotation) keepInHemisphere(keyed);
  const rotation = (at: number): Quaternion => new Quaternion().fromArray(keyed, at).normalize();
  const wraps = kindOf(clip).value === 'loop' && !seamOf(clip).lacksClosingFrame;
  const isLoop = wraps && (!isRotation || rotation(0).dot(rotation(keyed.length - 4)) > CLOSES);
  keyed.set(denoise({ values: keyed, size, fps: clip.fps, isLoop }));
  for (let at = 0; isRotation && at < keyed.length; at += 4) rotation(at).toArray(keyed, at);
  return result;
}

/** Each morph target is a signal of its own: the roughness of speech says nothing about a blink on the same mesh. */
function smoothedWeights(clip: SampledClip, values: Float32Array): Float32Array {
  const size = values.length / clip.frames;
  const targets = Array.from({ length: size }, (_, target) => {
    const own = Float32Array.from({ length: clip.frames }, (__, frame) => values[frame * size + target]);
    // A parabola overshoots, and a weight must not.
    const [least, most] = [Math.min, Math.max].map((pick) => own.reduce((a, b) => pick(a, b)));
    return least === most
      ? own
      : smoothed(clip, own, 'weights').map((weight) => Math.min(Math.max(weight, least), most));
  });
  return values.map((_, at) => targets[at % size][Math.floor(at / size)]);
}

function trackOf({ motion }: SampledClip, node: number, path: Track['path'], values: Float32Array): Track {
  return editedTrack(motion, node, path, (value, frame) =>
    value.set(values.subarray(frame * value.length, (frame + 1) * value.length)),
  );
}

/** A foot's path without its jitter. Short stances, and the frame either side of each, stay as they are. */
function smoothedPath(clip: SampledClip, foot: number): Float32Array {
  const path = clip.motion.path(foot);
  const result = smoothed(clip, path, 'translation');
  const { ranges = [], strikes = [] } = footstepsOf(clip).find(({ joint }) => joint === foot) ?? {};
  const framesDown = ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0);
  if (framesDown >= SHORTEST_STANCE * strikes.length) return result;
  const keep = (from: number, to: number): void => result.set(path.subarray(from * 3, (to + 1) * 3), from * 3);
  for (const [from, to] of ranges) keep(Math.max(from - 1, 0), to + 1);
  // Both ends or neither, or a loop would no longer close.
  if (kindOf(clip).value === 'loop') for (const end of [0, clip.frames - 1]) keep(end, end);
  return result;
}

/** A knee that is nearly straight would snap to move its foot a millimetre, so the leg's length changes only so far. */
function withinKnee(editor: PoseEditor, leg: number[], offset: Vector3): Vector3 {
  const [hip, knee, ankle] = leg.map((node) => editor.position(node));
  const [thigh, shin, line] = [knee.clone().sub(hip), ankle.clone().sub(knee), ankle.sub(hip)];
  const [upper, lower] = [thigh.length(), shin.length()];
  const lengthAt = (change: number): number =>
    Math.sqrt(upper ** 2 + lower ** 2 + 2 * upper * lower * Math.cos(Math.max(thigh.angleTo(shin) + change, 0)));
  return line.clone().add(offset).clampLength(lengthAt(MOST_BEND), lengthAt(-MOST_BEND)).sub(line);
}

/** Filtering each joint on its own would swing the feet about, so legs are bent back to the feet's own filtered paths. */
function keepFeet(source: SampledClip, filtered: SampledClip): Clip {
  const { character, motion, frames } = source;
  const legs = feetOf(character).flatMap((foot) => {
    const leg = legOf(character, foot);
    if (!leg) return [];
    const rotations = new Float32Array(frames * 4);
    for (let frame = 0; frame < frames; frame++)
      rotationAt(motion.worldAt(frame), foot.joint).toArray(rotations, frame * 4);
    return {
      leg,
      places: smoothedPath(source, foot.joint),
      rotations: smoothed(source, rotations, 'rotation'),
      solved: leg.map(() => new Float32Array(frames * 4)),
    };
  });
  const editor = new PoseEditor(character.model.rig);
  for (let frame = 0; frame < frames; frame++) {
    editor.load(filtered.motion.poseAt(frame));
    const bearing = orientationOf(filtered).facing[frame] / DEGREES;
    for (const { leg, places, rotations, solved } of legs) {
      const offset = new Vector3().fromArray(places, frame * 3).sub(editor.position(leg[2]));
      editor.reach(leg, withinKnee(editor, leg, offset), new Vector3(Math.sin(bearing), 0, Math.cos(bearing)));
      editor.setRotation(leg[2], new Quaternion().fromArray(rotations, frame * 4));
      for (const [at, node] of leg.entries())
        solved[at].set(editor.local.subarray(node * POSE + 3, node * POSE + 7), frame * 4);
    }
  }
  const tracks = legs.flatMap(({ leg, solved }) =>
    leg.map((node, at) => trackOf(filtered, node, 'rotation', solved[at])),
  );
  return replaceTracks(filtered.motion.clip, tracks);
}

/** Takes the jitter out of every track that is not stepped on purpose. */
export function smoothClip(clip: SampledClip, sample: Sample): Clip {
  const { motion } = clip;
  const isStepped = (node: number, path: Track['path']): boolean =>
    motion.clip.tracks.some((track) => track.node === node && track.path === path && track.interpolation === 'STEP');
  const tracks = motion.channels.flatMap(({ node, path, values, moves }) => {
    if (!moves || isStepped(node, path)) return [];
    const result = path === 'weights' ? smoothedWeights(clip, values) : smoothed(clip, values, path);
    const differs = result.some((value, at) => Math.abs(Math.abs(value) - Math.abs(values[at])) > UNCHANGED);
    return differs ? [trackOf(clip, node, path, result)] : [];
  });
  if (tracks.length === 0) return motion.clip;
  const filtered = replaceTracks(motion.clip, tracks);
  return tracks.every(({ path }) => path === 'weights') ? filtered : tidyQuaternions(keepFeet(clip, sample(filtered)));
}
