import * as z from 'zod';
import { count } from '../base/text.js';
import { expectedMotion, nameOf } from '../infer/clip-name.js';
import { isMajor, movesAtAll } from '../infer/significance.js';
import { signalsOf } from '../measure/signals.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

export default defineRule({
  id: 'frozen-clip',
  summary: 'Nothing moves, and the clip is not a pose.',
  reports: 'A clip in which the body is still; tracks that drive nothing in the scene.',
  blocks: 'A still clip that is named as an action or a gait.',
  options: z.strictObject({}),
  check({ sampled: clip }) {
    const { otherTracks, duration, tracks } = clip.motion.clip;
    const unboundTracks = otherTracks.length;
    const word = expectedMotion(clip);
    const limbs = signalsOf(clip).filter((signal) => !signal.isRoot);
    // A gait whose root travels while its limbs are locked is as frozen as one that stands.
    const glides =
      nameOf(clip).gait &&
      word &&
      limbs.length === 0 &&
      signalsOf(clip).every((signal) => !signal.isRotation) &&
      clip.character.roles.joints.size > 0 &&
      signalsOf(clip).some(isMajor);
    if (!movesAtAll(clip) || glides) {
      const isPose =
        clip.facts.kind === 'pose' ||
        nameOf(clip).pose ||
        nameOf(clip).additive ||
        (duration < 0.1 && !nameOf(clip).idle);
      if (!word && isPose && tracks.length > 0) return [];
      const cause =
        tracks.length === 0
          ? `its ${count(unboundTracks, 'track')} drive nothing in the scene`
          : glides
            ? 'only the root moves'
            : 'no joint of the body moves';
      return [
        {
          severity: blocksIf(word),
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
