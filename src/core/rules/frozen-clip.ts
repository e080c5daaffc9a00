import * as z from 'zod';
import { SURE } from '../base/inference.js';
import { count } from '../base/text.js';
import { isPointer } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import { degreesFromRest } from '../measure/limb-motion.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { mustMove } from '../profile/assumptions.js';
import { reasonFor } from '../profile/reasons.js';
import { movesAtAll } from '../profile/significance.js';
import { hasFloor } from '../profile/subject.js';
import { limbsOf } from '../rig/limbs.js';
import { isHumanoid } from '../rig/roles.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, SEEN, UNSEEN } from './api/fault.js';
import { mechanism } from './common/waivers.js';

/** Degrees from rest. */
const POSED = 15;

/** A gait whose root travels, or whose eyes blink, while its limbs are locked is as frozen as one that stands. */
function glides(clip: SampledClip): boolean {
  const isLocked = signalsOf(clip).every(({ isRoot, isRotation }) => isRoot && !isRotation);
  return isLocked && clip.character.roles.joints.size > 0 && hasFloor(clip.character);
}

function stillness(clip: SampledClip, tracks: number, unbound: number): Fault[] {
  const expected = mustMove(clip);
  if (movesAtAll(clip) && !(expected?.isGait && glides(clip))) return [];
  if (!expected && tracks > 0 && (clip.motion.clip.duration < 0.1 || clip.facts.kind || reasonFor(clip, 'pose')))
    return [];
  const cause =
    tracks === 0
      ? unbound > 0
        ? `its ${count(unbound, 'track drives', 'tracks drive')} nothing in the scene`
        : 'it has no tracks'
      : signalsOf(clip).length > 0
        ? 'only the root moves'
        : 'no joint of the body moves';
  // A bake that fails leaves the rest pose. An action that someone posed may be meant as that one pose.
  const isPosed = limbsOf(clip.character).some((limb) => degreesFromRest(clip, limb) > POSED);
  // And one that moves only a camera or the like may be that thing's.
  const mayBeMeant =
    !expected?.isGait && (isPosed || (clip.motion.clip.tracks.some(trackMoves) && !isHumanoid(clip.character.roles)));
  const isSure = expected !== undefined && expected.chance >= (mayBeMeant ? 1 : SURE);
  return [
    {
      size: isSure ? BROKEN : expected || tracks === 0 ? SEEN : UNSEEN,
      assumes: expected && tracks > 0 ? [expected] : [],
      // A weapon has a clip for each of its holder's.
      waivers: () => [tracks > 0 && !clip.facts.kind && !expected?.isGait && mechanism(clip)],
      frame: 0,
      value: 0,
      unit: 'deg',
      message: expected ? `${expected.evidence}, but ${cause}` : cause,
      hint: 'Bake the animation onto the deforming joints and export again. If it is a pose, declare "kind": "pose".',
    },
  ];
}

export default defineBuiltIn({
  id: 'frozen-clip',
  summary: 'Nothing moves, and the clip is not a pose.',
  reports: 'A clip in which the body is still; tracks that drive nothing in the scene.',
  blocks:
    'A still clip that is named as a gait, or as a blow or a gesture and is not even posed, or is declared to move. One with no working tracks warns; others are info.',
  options: z.strictObject({}),
  check({ sampled: clip }) {
    const { otherTracks } = clip.motion.clip;
    const tracks = [...clip.motion.clip.tracks, ...otherTracks.filter(isPointer)];
    const unboundTracks = otherTracks.filter((track) => !isPointer(track)).length;
    const still = stillness(clip, tracks.length, unboundTracks);
    if (still.length > 0 || unboundTracks === 0) return still;
    const message = `${count(unboundTracks, 'track')} of ${tracks.length + unboundTracks} drive no node in the scene`;
    return [
      {
        size: SEEN,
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
