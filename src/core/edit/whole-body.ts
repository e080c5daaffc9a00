import { Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import type { Righting, WrongUnit } from '../infer/misplacement.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { lineage } from '../motion/model.js';
import { bodyOf, rootsOf } from '../rig/body.js';
import { looseParts } from './in-place.js';
import { movedInWorld, replaceTracks, turnedInWorld } from './keys.js';

/** Turns the whole performance rigidly, about the origin or about the hips on each frame. */
export function turnBody(clip: SampledClip, { turn, about }: Righting): Clip {
  const { character, motion } = clip;
  const { hips } = bodyOf(character);
  const at = (node: number, frame: number): Vector3 => new Vector3().fromArray(motion.path(node), frame * 3);
  const tracks = (about === 'origin' ? rootsOf(character) : [hips, ...looseParts(clip)]).flatMap((node) => [
    turnedInWorld(motion, node, () => turn),
    movedInWorld(motion, node, (frame) => {
      const arm = about === 'origin' ? at(node, frame) : at(node, frame).sub(at(hips, frame));
      return arm.clone().applyQuaternion(turn).sub(arm);
    }),
  ]);
  return replaceTracks(motion.clip, tracks);
}

/** Divides translation keys, and the tangents of cubic ones, by the ratio. */
export function rescaleTranslations(clip: Clip, { ratio, nodes }: WrongUnit): Clip {
  const wrong = clip.tracks.filter(({ node, path }) => path === 'translation' && nodes.includes(node));
  return replaceTracks(
    clip,
    wrong.map((track) => ({ ...track, values: track.values.map((value) => value / ratio) })),
  );
}

/** Takes a steady drift of `total` in world space out of the highest joint that has it, and keeps all sway. */
export function removeDrift(clip: SampledClip, total: Vector3): Clip {
  const { character, motion, frames } = clip;
  const { hips } = bodyOf(character);
  const { times, firstKeyed } = motion.timeline;
  const drifts = (node: number): boolean => {
    const moved = new Vector3().fromArray(motion.path(node), (frames - 1) * 3);
    return moved.sub(new Vector3().fromArray(motion.path(node))).distanceTo(total) < total.length() / 2;
  };
  const carrier = lineage(character.model.rig, hips).findLast(drifts) ?? hips;
  const beside = looseParts(clip).filter((node) => !lineage(character.model.rig, node).includes(carrier));
  const back = (frame: number): Vector3 =>
    total.clone().multiplyScalar((times[firstKeyed] - times[frame]) / (times[frames - 1] - times[firstKeyed]));
  return replaceTracks(
    motion.clip,
    [carrier, ...beside.filter(drifts)].map((node) => movedInWorld(motion, node, back)),
  );
}
