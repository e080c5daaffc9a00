import { Vector3 } from '../../base/algebra.js';
import { movedInWorld, replaceTracks, turnedInWorld } from '../../edit/keys.js';
import { looseParts } from '../../edit/movers.js';
import type { Clip } from '../../formats/clip.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { bodyOf, rootsOf } from '../../rig/body.js';
import type { Righting, WrongUnit } from './misplacement.js';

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
