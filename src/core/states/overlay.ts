import { Quaternion } from '../base/algebra.js';
import { heldTrack, replaceTracks, restValue, withTracks } from '../edit/keys.js';
import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Clip, Track } from '../formats/clip.js';
import { sampleTrack } from '../motion/interpolate.js';
import type { Model } from '../motion/model.js';
import { inferTimeline } from '../motion/timeline.js';
import type { Character } from '../rig/character.js';
import { nodesIn } from '../rig/mask.js';
import type { ClipUse, Overlay } from './state-set.js';

// Layers, baked into one clip, so that all that plays or draws a clip does so for them too.

const START = Float32Array.of(0);

/** A use, and those that are layered with it. */
export function withLayers(use: ClipUse): ClipUse[] {
  const layered = [...(use.over?.base ? [use.over.base] : []), ...(use.under ?? []).map(({ top }) => top)];
  return [use, ...layered.flatMap(withLayers)];
}

function restOf({ rig, parts }: Model, { node, path }: Track): ArrayLike<number> {
  return path === 'weights'
    ? (parts.find((part) => part.node === node)?.restWeights ?? [])
    : restValue(rig, node, path);
}

/** `top` on `base`, keyed on `times`, at which `top` is at `topTimes`. Each joint is mixed in its parent's space. */
function combined(
  character: Character,
  base: Clip,
  top: Clip,
  { mode, mask, weight = 1, reference }: Overlay,
  times: Float32Array,
  topTimes = times,
): Clip {
  const reached = nodesIn(character, [mask ?? {}]);
  const tracks = top.tracks
    .filter(({ node }) => reached.has(node))
    .map((track): Track => {
      const { node, path, size } = track;
      const rest = Float32Array.from({ length: size }, (_, k) => restOf(character.model, track)[k] ?? 0);
      const below = base.tracks.findLast((own) => own.node === node && own.path === path && own.size === size);
      const values = sampleTrack(below ?? heldTrack(node, path, rest, START), times).slice();
      const zero = reference === 'first frame' ? sampleTrack(track, START) : rest;
      const undo = new Quaternion().fromArray(zero).normalize().invert();
      for (const [frame, time] of topTimes.entries()) {
        const value = values.subarray(frame * size, (frame + 1) * size);
        const upper = sampleTrack(track, Float32Array.of(time));
        if (path === 'rotation') {
          const [from, to] = [value, upper].map((own) => new Quaternion().fromArray(own).normalize());
          from.slerp(mode === 'additive' ? to.premultiply(undo).premultiply(from) : to, weight).toArray(value);
        } else value.set(value.map((own, k) => own + weight * (upper[k] - (mode === 'additive' ? zero[k] : own))));
      }
      if (path === 'rotation') keepInHemisphere(values);
      return { node, path, size, times, values, interpolation: 'LINEAR' };
    });
  return replaceTracks(base, tracks);
}

/** The first pose of `base`, held for as long as `clip` lasts. */
function heldFor({ rig }: Model, base: Clip | undefined, clip: Clip): Clip {
  const ends = Float32Array.from(new Set([0, clip.duration]));
  const tracks = base?.tracks.map((track) => heldTrack(track.node, track.path, sampleTrack(track, START), ends));
  return withTracks(clip, tracks ?? [heldTrack(0, 'scale', restValue(rig, 0, 'scale'), ends)], []);
}

/**
 * A use's keys with its layers. What it lies `over` holds its first pose, so that the base's own motion is never taken
 * for the layer's. What it lies `under` is stretched to a whole number of passes, so that a loop still closes.
 */
export function layered(character: Character, use: ClipUse, keysOf: (use: ClipUse) => Clip): Clip {
  let keys = keysOf(use);
  if (!use.over && !use.under) return keys;
  const { times, fps } = inferTimeline(character.model, keys);
  const { duration } = keys;
  if (use.over) {
    const base = use.over.base && layered(character, use.over.base, keysOf);
    keys = combined(character, heldFor(character.model, base, keys), keys, use.over, times);
  }
  for (const overlay of use.under ?? []) {
    const top = layered(character, overlay.top, keysOf);
    const passes = overlay.top.loop ? Math.max(Math.round(duration / (top.duration || 1)), 1) : 1;
    const topTimes = times.map((time) => (((passes * time) / (duration || 1)) % 1) * top.duration);
    // The end of the last pass is not yet the start of another.
    topTimes[times.length - 1] = top.duration;
    keys = combined(character, keys, top, overlay, times, topTimes);
  }
  return { ...keys, declaredFps: fps };
}
