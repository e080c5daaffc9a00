import { heldTrack, withTracks } from '../edit/keys.js';
import type { Clip } from '../formats/clip.js';
import { POSE, POSE_OFFSET, type Rig } from '../motion/model.js';
import { lengthOf } from './clock.js';
import { fadePose, GAME_RATE, type Moment } from './crossfade.js';
import { mixPose } from './mix.js';
import { contributionOf, type Playback } from './playback.js';

// What a runtime would show, as clips that can be drawn like any other.

/** Frames of the game that are kept before and after a fade. */
export const LEAD = 2;
/** Frames into which a blend's cycle is divided. */
export const BLEND_FRAMES = 24;

function clipOf({ rest, parents }: Rig, poses: Float64Array[]): Clip {
  const times = Float32Array.from(poses, (_, frame) => frame / GAME_RATE);
  const tracks = [...parents.keys()].flatMap((node) =>
    (['translation', 'rotation', 'scale'] as const).flatMap((path) => {
      const from = node * POSE + POSE_OFFSET[path];
      const own = (pose: Float64Array): Float64Array => pose.subarray(from, from + (path === 'rotation' ? 4 : 3));
      if (poses.every((pose) => own(pose).every((value, k) => value === rest[from + k]))) return [];
      return {
        ...heldTrack(node, path, own(rest), times),
        values: Float32Array.from(poses.flatMap((pose) => [...own(pose)])),
      };
    }),
  );
  const held = heldTrack(0, 'translation', rest.subarray(0, 3), times);
  return withTracks(
    { name: '', tracks: [], otherTracks: [], duration: 0, declaredFps: GAME_RATE },
    tracks.length > 0 ? tracks : [held],
  );
}

/** The fade starts on frame `LEAD`. A cut takes one frame too, with both clips held, so that its two sides show. */
export function bakeFade(moment: Moment): { clip: Clip; weights: number[] } {
  const frames = Math.max(Math.ceil(moment.seconds * GAME_RATE - 1e-6), 1);
  const steps = Array.from({ length: frames + 2 * LEAD + 1 }, (_, at) => at - LEAD);
  const weights = steps.map((step) => Math.min(Math.max(step / frames, 0), 1));
  const poses = steps.map((step, at) => {
    const beyond = step - weights[at] * frames;
    return fadePose(moment, weights[at] * moment.seconds + beyond / GAME_RATE, weights[at]);
  });
  return { clip: clipOf(moment.from.clip.character.model.rig, poses), weights };
}

/** One pass of members that are mixed evenly, on one phase. */
export function bakeBlend(playbacks: Playback[]): Clip {
  const { rig } = playbacks[0].clip.character.model;
  const poseAt = (phase: number): Float64Array =>
    mixPose(
      rig,
      playbacks.map((own) => contributionOf(own, phase * lengthOf(own.member.clock), 1 / playbacks.length)),
    );
  return clipOf(
    rig,
    Array.from({ length: BLEND_FRAMES + 1 }, (_, frame) => poseAt(frame / BLEND_FRAMES)),
  );
}
