import { tidy } from '../base/series.js';
import { type Clip, isPointer, type OtherTrack } from '../formats/clip.js';
import { namedPointer, pointerOf } from '../formats/gltf/pointers.js';
import { storedJsonOf } from '../formats/gltf/stored-json.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { sampleTrack } from '../motion/interpolate.js';
import type { ClipChange } from './comparison.js';
import type { Version } from './version.js';

/** A value that differs by no more than this is the same. */
const TOLERANCE = 0.01;

/** A clip's KHR_animation_pointer tracks, by what they drive: "/materials/Skin/emissiveFactor". */
export function pointersIn({ asset }: Version, { otherTracks }: Clip): Map<string, OtherTrack> {
  return new Map(
    otherTracks
      .filter(isPointer)
      .map((track) => [namedPointer(storedJsonOf(asset), pointerOf(track.attached?.target) ?? ''), track]),
  );
}

/** Of the tracks that both versions have, the one that differs most on the frames of the later clip. */
export function furthestPointer(
  before: Map<string, OtherTrack>,
  after: Map<string, OtherTrack>,
  { motion: { timeline } }: SampledClip,
): ClipChange['pointer'] {
  let furthest: ClipChange['pointer'];
  for (const [name, track] of after) {
    const earlier = before.get(name);
    if (earlier?.size !== track.size) continue;
    const [old, now] = [earlier, track].map((own) => sampleTrack(own, timeline.times));
    for (const [at, value] of now.entries()) {
      const difference = tidy(Math.abs(value - old[at]));
      if (difference > (furthest?.difference ?? TOLERANCE))
        furthest = { name, difference, frame: Math.floor(at / track.size) };
    }
  }
  return furthest;
}
