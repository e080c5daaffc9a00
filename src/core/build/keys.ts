import { restValue } from '../edit/keys.js';
import { reduceWithin } from '../edit/reduce.js';
import type { Clip, Track } from '../formats/clip.js';
import { fullTimeline } from '../measure/deviation.js';
import type { Rig } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import type { Character } from '../rig/character.js';

/** Exporters bake a joint that never moves with noise of about this share. */
const NOISE = 1e-5;
/** Bytes of JSON that a track pays for key times of its own. */
const OWN_TIMES = 130;

const targetOf = ({ node, path }: Track): string => `${node} ${path}`;

function holds(track: Track, value: ArrayLike<number>): boolean {
  const isAt = (sign: number): boolean =>
    track.values.every(
      (own, at) => Math.abs(own - sign * value[at % track.size]) <= NOISE * Math.max(Math.abs(own), 1),
    );
  return track.interpolation !== 'CUBICSPLINE' && (isAt(1) || (track.path === 'rotation' && isAt(-1)));
}

/**
 * Drops the tracks that hold the rest pose in every clip. One that any clip moves stays in all that have it, because some
 * engines leave an unkeyed joint as the last clip left it.
 */
function withoutRestTracks(rig: Rig, clips: Clip[]): Clip[] {
  const isAtRest = (track: Track): boolean =>
    track.path !== 'weights' && holds(track, restValue(rig, track.node, track.path));
  const needed = new Set(clips.flatMap(({ tracks }) => tracks.filter((track) => !isAtRest(track)).map(targetOf)));
  return clips.map((clip) => {
    const tracks = clip.tracks.filter((track) => needed.has(targetOf(track)));
    const isLast = ({ times }: Track): boolean => times.at(-1) === clip.duration;
    return { ...clip, tracks: tracks.some(isLast) ? tracks : [...tracks, ...clip.tracks.filter(isLast).slice(0, 1)] };
  });
}

/** Drops the keys that `tolerance` world units allow. */
export function reduceKeys(character: Character, clips: Clip[], tolerance: number, willCompress = false): Clip[] {
  const bytesPerNumber = willCompress ? 1.5 : 4;
  const { model } = character;
  return withoutRestTracks(model.rig, clips).map((clip) => {
    const motion = new Motion(model, clip, fullTimeline(model, clip));
    const reduced = reduceWithin(character, motion, tolerance).clip;
    // Tracks share their times, so thinning one must save more than times of its own cost. Two keys are shared too.
    const tracks = reduced.tracks.map((thinned, at) => {
      const saved = (clip.tracks[at].values.length - thinned.values.length - thinned.times.length) * bytesPerNumber;
      return thinned.times.length <= 2 || saved > OWN_TIMES ? thinned : clip.tracks[at];
    });
    return { ...clip, tracks, declaredFps: motion.fps };
  });
}
