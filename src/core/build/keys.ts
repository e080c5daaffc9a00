import { restValue } from '../edit/keys.js';
import { reduceWithin } from '../edit/reduce.js';
import type { Clip, Track } from '../formats/clip.js';
import { fullTimeline } from '../measure/deviation.js';
import { Motion } from '../motion/motion.js';
import { bodyOf } from '../rig/body.js';
import { Character } from '../rig/character.js';
import { isControlName } from '../rig/names.js';
import { sizeOf } from '../rig/size.js';

/** Exporters bake a joint that never moves with noise of about this share. */
const NOISE = 1e-5;
/** Bytes of JSON that a track pays for key times of its own. */
const OWN_TIMES = 130;
/** Bytes that one number less saves. Under meshopt that is little, since the steps between those that stay grow. */
const [FLOAT, COMPRESSED_VALUE] = [4, 0.6];

export const targetOf = ({ node, path }: Track): string => `${node} ${path}`;

function holds(track: Track, value: ArrayLike<number>): boolean {
  const isAt = (sign: number): boolean =>
    track.values.every(
      (own, at) => Math.abs(own - sign * value[at % track.size]) <= NOISE * Math.max(Math.abs(own), 1),
    );
  return track.interpolation !== 'CUBICSPLINE' && (isAt(1) || (track.path === 'rotation' && isAt(-1)));
}

/**
 * Drops the tracks that hold the rest pose in every clip. One that any clip moves stays in all that have it, because some
 * engines leave an unkeyed joint as the last clip left it. That cannot show on a control which no vertex follows.
 */
function withoutRestTracks(character: Character, clips: Clip[]): Clip[] {
  const { rig } = character.model;
  const isAtRest = (track: Track): boolean =>
    track.path !== 'weights' && holds(track, restValue(rig, track.node, track.path));
  const isControl = (node: number): boolean => isControlName(rig.names[node]) && !bodyOf(character).drivers.has(node);
  const moved = new Set(clips.flatMap(({ tracks }) => tracks.filter((track) => !isAtRest(track)).map(targetOf)));
  const isNeeded = (track: Track): boolean => (isControl(track.node) ? !isAtRest(track) : moved.has(targetOf(track)));
  return clips.map((clip) => {
    const tracks = clip.tracks.filter(isNeeded);
    const isLast = ({ times }: Track): boolean => times.at(-1) === clip.duration;
    return { ...clip, tracks: tracks.some(isLast) ? tracks : [...tracks, ...clip.tracks.filter(isLast).slice(0, 1)] };
  });
}

/** Drops the keys that `tolerance` world units allow. */
export function reduceKeys(character: Character, clips: Clip[], tolerance: number, willCompress = false): Clip[] {
  const bytesPerValue = willCompress ? COMPRESSED_VALUE : FLOAT;
  const { model, path, facts } = character;
  // A sword's tip strays further than the hand that holds it, so props count as the body here.
  const whole = new Character(model, path, { ...facts, size: sizeOf(character).value, isProp: () => false });
  return withoutRestTracks(whole, clips).map((clip) => {
    const motion = new Motion(model, clip, fullTimeline(model, clip));
    const reduced = reduceWithin(whole, motion, tolerance).clip;
    // Tracks share their times, so thinning one must save more than times of its own cost. Two keys are shared too.
    const tracks = reduced.tracks.map((thinned, at) => {
      const saved =
        (clip.tracks[at].values.length - thinned.values.length) * bytesPerValue - thinned.times.length * FLOAT;
      return thinned.times.length <= 2 || saved > OWN_TIMES ? thinned : clip.tracks[at];
    });
    return { ...clip, tracks, declaredFps: motion.fps };
  });
}
