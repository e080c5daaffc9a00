import * as z from 'zod';
import { count } from '../base/text.js';
import { isPointer } from '../formats/clip.js';
import { expectedMotion, nameOf } from '../infer/clip-name.js';
import { isHeldPose } from '../infer/held-pose.js';
import { movesAtAll } from '../infer/significance.js';
import { hasFloor, isSureProp, subjectOf } from '../infer/subject.js';
import { signalsOf } from '../measure/signals.js';
import { feetOf } from '../rig/feet.js';
import { defineRule } from './api/define.js';

/** Seconds. A shorter idle that holds still is a pose. */
const LONGEST_STILL_IDLE = 0.5;

export default defineRule({
  id: 'frozen-clip',
  summary: 'Nothing moves, and the clip is not a pose.',
  reports: 'A clip in which the body is still; tracks that drive nothing in the scene.',
  blocks:
    'A still clip that is named as a gait, or as an action unless it is a brief pose. Other still clips are info, unless their tracks drive nothing.',
  options: z.strictObject({}),
  check({ sampled: clip }) {
    const { otherTracks, duration } = clip.motion.clip;
    const tracks = [...clip.motion.clip.tracks, ...otherTracks.filter(isPointer)];
    const unboundTracks = otherTracks.filter((track) => !isPointer(track)).length;
    const word = expectedMotion(clip);
    const limbs = signalsOf(clip).filter((signal) => !signal.isRoot);
    // A gait whose root travels, or whose eyes blink, while its limbs are locked is as frozen as one that stands.
    const glides =
      nameOf(clip).gait &&
      word &&
      limbs.length === 0 &&
      signalsOf(clip).every((signal) => !signal.isRotation) &&
      clip.character.roles.joints.size > 0 &&
      hasFloor(clip.character);
    if (!movesAtAll(clip) || glides) {
      const isPose =
        clip.facts.kind === 'pose' ||
        nameOf(clip).pose ||
        nameOf(clip).additive ||
        (duration < 0.1 && !nameOf(clip).idle);
      if (!word && isPose && tracks.length > 0) return [];
      const cause =
        tracks.length === 0
          ? unboundTracks > 0
            ? `its ${count(unboundTracks, 'track drives', 'tracks drive')} nothing in the scene`
            : 'it has no tracks'
          : glides && signalsOf(clip).length > 0
            ? 'only the root moves'
            : 'no joint of the body moves';
      const subject = subjectOf(clip.character);
      const isThing = !['humanoid', 'arms'].includes(subject.value) && feetOf(clip.character).length === 0;
      // A weapon has a clip for each of its holder's.
      const mayHold = !clip.facts.kind && tracks.length > 0 && ((isThing && !nameOf(clip).gait) || isHeldPose(clip));
      // Games keep still clips as states to blend to; a long idle of a person is expected to breathe.
      const isLifeless = nameOf(clip).idle && subject.value === 'humanoid' && duration > LONGEST_STILL_IDLE;
      return [
        {
          severity:
            word && !mayHold
              ? 'error'
              : tracks.length === 0 || isLifeless || (word && !isHeldPose(clip) && !isSureProp(clip.character))
                ? 'warning'
                : 'info',
          frame: 0,
          value: 0,
          unit: 'deg',
          message: word ? `the clip is named or declared "${word}", but ${cause}` : cause,
          hint: 'Bake the animation onto the deforming joints and export again. If it is a pose, declare "kind": "pose".',
        },
      ];
    }
    if (unboundTracks === 0) return [];
    const message = `${count(unboundTracks, 'track')} of ${tracks.length + unboundTracks} drive no node in the scene`;
    return [
      {
        severity: 'warning',
        code: 'unbound',
        value: unboundTracks,
        limit: 0,
        unit: 'tracks',
        message,
        hint: 'Export the nodes that they animate, or remove the tracks.',
      },
    ];
  },
});
