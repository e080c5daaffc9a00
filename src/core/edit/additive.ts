import { Quaternion } from '../base/algebra.js';
import type { Clip, Track } from '../formats/clip.js';
import { sampleTrack } from '../motion/interpolate.js';
import type { Model } from '../motion/model.js';
import { endsOf, heldTrack, mapKeys, restValue, withTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';

/** A moment of a clip, in seconds. What it does not key, and everything if there is none, is at rest. */
export type BasePose = { clip: Clip; time: number } | undefined;

function baseValue({ rig, parts }: Model, base: BasePose, { node, path }: Track): ArrayLike<number> {
  const track = base?.clip.tracks.findLast((own) => own.node === node && own.path === path);
  if (base && track) return sampleTrack(track, Float32Array.of(base.time));
  return path === 'weights'
    ? (parts.find((part) => part.node === node)?.restWeights ?? [])
    : restValue(rig, node, path);
}

function subtract(track: Track, base: ArrayLike<number>): Track {
  const undo = new Quaternion().fromArray(base).normalize().invert();
  return mapKeys(track, (value, isTangent) => {
    if (track.path === 'rotation') new Quaternion().fromArray(value).premultiply(undo).toArray(value);
    else if (!isTangent) value.set(value.map((part, k) => part - (base[k] ?? 0)));
  });
}

/** Scales this near the base's do not differ from it. */
const SAME_SCALE = 1e-4;

/**
 * The clip as its difference from a pose, in the form that three.js's additive blending adds up: a rotation is the one
 * that follows the base's in the joint's own space, and everything else is subtracted.
 */
export function makeAdditive(model: Model, clip: Clip, base: BasePose): Clip {
  const tracks = clip.tracks
    .map((track) => subtract(track, baseValue(model, base, track)))
    .filter(({ path, values }) => path !== 'scale' || values.some((value) => Math.abs(value) > SAME_SCALE));
  // Bones of no length are how a reader tells differences from poses.
  const moved = new Set(tracks.filter(({ path }) => path === 'translation').map(({ node }) => node));
  const ends = endsOf(clip);
  const unmoved = model.rig.joints
    .filter((node) => !moved.has(node))
    .map((node) => heldTrack(node, 'translation', [0, 0, 0], ends));
  return tidyQuaternions(withTracks(clip, [...tracks, ...unmoved]));
}
