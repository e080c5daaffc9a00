import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { between } from '../base/series.js';
import { heldTrack, replaceTracks } from '../edit/keys.js';
import type { Clip, Track } from '../formats/clip.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { rotationAt } from '../motion/kinematics.js';
import { keyValue, lineage } from '../motion/model.js';
import { soundRangeOf } from '../profile/stray-frames.js';
import type { Character } from '../rig/character.js';
import { type Humanoid, humanoidOf } from '../rig/humanoid.js';
import { poseSamplesOf } from '../rig/pose-samples.js';
import { FINGERS, SIDES, type Side } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';

// Most captures have no fingers, and most rigs rest with theirs flat and spread.

/** From index to little finger: degrees of curl at each of the three joints, and of spread towards the thumb. */
const RELAXED = [
  { curls: [14, 24, 12], spread: 2 },
  { curls: [19, 31, 15], spread: 0 },
  { curls: [23, 36, 17], spread: -2 },
  { curls: [27, 38, 18], spread: -5 },
];
/** Where the thumb's bones point on a left hand that points along +X with its palm down: in the T-pose, and relaxed. */
const FLAT_THUMB = new Vector3(1, -0.4, 1).normalize();
const RELAXED_THUMB = [new Vector3(1, -0.6, 0.62), new Vector3(1, -0.5, 0.25), new Vector3(1, -0.5, -0.05)];

/** Degrees within which a finger's joint is still, and within which it is straight. */
const [STILL, STRAIGHT] = [2, 30];
/** Metres at the reference height from a wrist to the floor, between which a hand opens to rest on it. */
const [ON_FLOOR, OFF_FLOOR] = [0.1, 0.25];

const fingersOf = (humanoid: Humanoid, side: Side, fingers: readonly (typeof FINGERS)[number][] = FINGERS): number[] =>
  fingers.flat().flatMap((part) => humanoid.node(`${side}${part}`) ?? []);

const clipsOf = lazy((character: Character) => character.model.clips.map((clip) => new SampledClip(character, clip)));

/** Whether a clip turns any of these joints. The jump from a calibration pose does not count. */
function turnsAny(clip: SampledClip, nodes: number[]): boolean {
  const turns = (track: Track, from = -Infinity, to = Infinity): boolean => {
    const keys = [...track.times.keys()].filter((key) => track.times[key] >= from && track.times[key] <= to);
    return keys.some((key) => quaternionAngle(keyValue(track, keys[0]), 0, keyValue(track, key), 0) * DEGREES > STILL);
  };
  const { clip: keys, timeline } = clip.motion;
  return keys.tracks.some(
    (track) =>
      track.path === 'rotation' &&
      nodes.includes(track.node) &&
      turns(track) &&
      turns(track, ...soundRangeOf(clip).map((frame, end) => timeline.times[frame] + (end - 0.5) / clip.fps)),
  );
}

/** The sides on which no clip of the file poses the fingers: it has none, or they stay straight throughout. */
function idleHandsOf(clip: SampledClip): Side[] {
  const { character, motion } = clip;
  const source = humanoidOf(character);
  const { model } = character;
  const { rotations } = toTPose(source);
  return SIDES.filter((side) => {
    const [hand, fingers] = [source.node(`${side}Hand`), fingersOf(source, side)];
    if (hand === undefined || fingers.length === 0) return true;
    const isBent = (world: Float64Array, node: number): boolean => {
      const [own, palm] = [node, hand].map((at) => rotationAt(world, at).multiply(rotations[at].clone().invert()));
      const along = new Vector3(1, 0, 0).applyQuaternion(palm.invert().multiply(own));
      return Math.abs(along.y) > Math.sin(STRAIGHT / DEGREES) || along.x < 0;
    };
    const isPosed = (world: Float64Array): boolean =>
      fingersOf(source, side, FINGERS.slice(1)).some((node) => isBent(world, node));
    return (
      !isPosed(motion.worldAt(0)) &&
      !turnsAny(clip, fingers) &&
      !clipsOf(character).some((other) => turnsAny(other, fingers)) &&
      !poseSamplesOf(model).some(({ world }) => isPosed(world))
    );
  });
}

/** By node, a relaxed finger's turn away from the T-pose. */
function relaxedTurns(target: Humanoid, side: Side): Map<number, Quaternion> {
  const about = (x: number, y: number, z: number, degrees: number): Quaternion =>
    new Quaternion().setFromAxisAngle(new Vector3(x, y, z), degrees / DEGREES);
  const turnOf = (finger: number, joint: number): Quaternion => {
    if (finger === 0) return new Quaternion().setFromUnitVectors(FLAT_THUMB, RELAXED_THUMB[joint].clone().normalize());
    const { curls, spread } = RELAXED[finger - 1];
    const curl = curls.slice(0, joint + 1).reduce((sum, degrees) => sum + degrees);
    return about(0, -1, 0, spread).multiply(about(0, 0, -1, curl));
  };
  return new Map(
    FINGERS.flatMap((parts, finger) =>
      parts.flatMap((part, joint): [number, Quaternion][] => {
        const [node, { x, y, z, w }] = [target.node(`${side}${part}`), turnOf(finger, joint)];
        return node === undefined
          ? []
          : [[node, new Quaternion(x, side === 'left' ? y : -y, side === 'left' ? z : -z, w)]];
      }),
    ),
  );
}

/** Tracks for one hand's fingers. `shares` go from 0, for the rig's own hand, to 1 for a relaxed one. */
function fingerTracks(target: Humanoid, side: Side, times: Float32Array, shares: number[]): Track[] {
  const { pose } = target;
  const { rotations } = toTPose(target);
  const turns = relaxedTurns(target, side);
  const relaxed = (node: number): Quaternion => {
    const turned = lineage(pose.rig, node).find((above) => turns.has(above)) ?? -1;
    return (turns.get(turned)?.clone() ?? new Quaternion()).multiply(rotations[node]);
  };
  return [...turns.keys()].map((node) => {
    const parent = pose.rig.parents[node];
    const own = pose.rotation(parent).invert().multiply(pose.rotation(node));
    const curled = relaxed(parent).invert().multiply(relaxed(node));
    const track = heldTrack(node, 'rotation', [0, 0, 0, 1], times);
    const key = new Quaternion();
    for (const [at, share] of shares.entries()) key.slerpQuaternions(own, curled, share).toArray(track.values, at * 4);
    return track;
  });
}

/** The result with relaxed fingers on each side where the source does not pose them, and those sides. */
export function relaxHands(source: SampledClip, result: SampledClip): { clip: Clip; relaxed: Side[] } {
  const target = humanoidOf(result.character);
  const { clip, timeline } = result.motion;
  const relaxed = idleHandsOf(source).filter((side) => {
    const [hand, fingers] = [target.node(`${side}Hand`) ?? -1, fingersOf(target, side)];
    return fingers.length > 0 && fingers.every((node) => lineage(target.pose.rig, node).includes(hand));
  });
  const tracks = relaxed.flatMap((side) => {
    const wrist = result.motion.path(target.node(`${side}Hand`) as number);
    const shareAt = (frame: number): number => {
      const share = between(wrist[frame * 3 + 1], ON_FLOOR * target.unit, OFF_FLOOR * target.unit);
      return share * share * (3 - 2 * share);
    };
    // Keys stand only at the ends, and where the hand opens or closes.
    const [first, last] = [timeline.firstKeyed, result.frames - 1];
    const keyed = [...timeline.times.keys()]
      .slice(first)
      .filter(
        (at) => at === first || at === last || shareAt(at) !== shareAt(at - 1) || shareAt(at) !== shareAt(at + 1),
      );
    const times = Float32Array.from(keyed, (frame) => timeline.times[frame]);
    return fingerTracks(target, side, times, keyed.map(shareAt));
  });
  return { clip: replaceTracks(clip, tracks), relaxed };
}
