import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Clip, Track } from '../formats/clip.js';
import { kindOf } from '../infer/kind.js';
import { seamOf } from '../infer/seam.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import { POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { feetOf, legOf } from '../rig/feet.js';
import { denoise } from './denoise.js';
import { editedTrack, replaceTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';
import type { Sample } from './sample.js';

/** A track that would change by less keeps its own keys. */
const UNCHANGED = 1e-5;
/** The cosine of half the angle within which a rotation ends as it starts. */
const CLOSES = 0.9999;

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
  if (path !== 'weights') return result;
  // A parabola overshoots, and a weight must not.
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  return result.map((weight) => Math.min(Math.max(weight, least), most));
}

function trackOf({ motion }: SampledClip, node: number, path: Track['path'], values: Float32Array): Track {
  return editedTrack(motion, node, path, (value, frame) =>
    value.set(values.subarray(frame * value.length, (frame + 1) * value.length)),
  );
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
      places: smoothed(source, motion.path(foot.joint), 'translation'),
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
      editor.reach(leg, offset, new Vector3(Math.sin(bearing), 0, Math.cos(bearing)));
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
    const result = smoothed(clip, values, path);
    const differs = result.some((value, at) => Math.abs(Math.abs(value) - Math.abs(values[at])) > UNCHANGED);
    return differs ? [trackOf(clip, node, path, result)] : [];
  });
  if (tracks.length === 0) return motion.clip;
  return tidyQuaternions(keepFeet(clip, sample(replaceTracks(motion.clip, tracks))));
}
