import type { Inference } from '../base/inference.js';
import { chanceOf, declared, measured } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { isPointer } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { isGenericName, madeFor, namedMovements, nameOf, stemOf } from './clip-name.js';
import { movementOf } from './movement.js';
import { perFile } from './per-file.js';
import { movesAtAll } from './significance.js';

// Blender's "All Actions" export puts every action on every object, so a door's action plays on a frog, and the frog's
// on the lamp. Rigs also keep the take on which they were tested, and empty ones.

const posesJoints = (clip: SampledClip): boolean => signalsOf(clip).some(({ isRoot }) => !isRoot);

/** The names of the nodes that are the body or carry it, without Blender's numbers. */
const bodyNamesOf = lazy((character: Character): Set<string> => {
  const { rig } = character.model;
  return new Set([...bodyOf(character).drivers].map((node) => rig.names[node]));
});

const fileOf = perFile((clips) => ({
  posing: clips.filter(posesJoints).length,
  moving: clips.filter(movesAtAll).map(({ motion }) => motion.clip.name),
  named: clips.filter((clip) => posesJoints(clip) && namedMovements(nameOf(clip)).word).length,
}));

/** Whether it moves a mesh that is not the body's, as a take of a sword or a door does that plays beside the body's. */
function movesOtherMesh({ character, motion }: SampledClip): boolean {
  const { rig, parts } = character.model;
  const { drivers } = bodyOf(character);
  const moved = new Set(motion.clip.tracks.filter(trackMoves).map(({ node }) => node));
  return parts.some(({ node, skinning }) =>
    (skinning?.skin.nodes ?? lineage(rig, node)).some((own) => moved.has(own) && !drivers.has(own)),
  );
}

/** Whether a leftover take is worth removing: it is no other object's motion, nor the empty take that a tool adds to every export. */
export function isStray(clip: SampledClip): boolean {
  const { name } = clip.motion.clip;
  if (clip.facts.activity || clip.facts.unplayed) return false;
  return movesAtAll(clip) || (!movesOtherMesh(clip) && (madeFor(name) !== undefined || !isGenericName(name)));
}

/** Enough doubt that nothing in the take blocks, and too little to call it left over. */
const perhaps = (evidence: string, source: 'name' | 'motion'): Inference<'leftover'> => ({
  value: 'leftover',
  evidence,
  confidence: 0.4,
  source,
});

/** Whether a clip is a take that no game plays, if anything speaks for that. */
export const leftoverOf = lazy((clip: SampledClip): Inference<'leftover'> | undefined => {
  const { facts, character, motion } = clip;
  if (facts.activity) return facts.activity === 'leftover' ? declared('leftover') : undefined;
  if (facts.unplayed) return { ...facts.unplayed, value: 'leftover', source: 'engine' };
  if (facts.kind || facts.playsOnce || facts.isWrapped || character.model.clips.length < 2) return undefined;
  const { name } = motion.clip;
  const empty = (evidence: string): Inference<'leftover'> =>
    measured('leftover', movesOtherMesh(clip) ? 'it moves another object, and not the body' : evidence, 0.95);
  const twin = movesAtAll(clip) ? undefined : fileOf(clip).moving.find((other) => stemOf(other) === stemOf(name));
  if (twin && stemOf(name)) return empty(`it is an empty copy of "${twin}"`);
  const { tracks, otherTracks } = motion.clip;
  const isAimless =
    otherTracks.length > 0 && otherTracks.every((own) => own.sourceNode === undefined && !isPointer(own));
  if (isAimless && tracks.length === 0 && fileOf(clip).moving.length > 0)
    return perhaps('it was made for objects that the file lacks', 'motion');
  const owner = madeFor(name);
  // Some exporters write a take for each object, under its name, whether or not it moves.
  const isOfObject = !movesAtAll(clip) && !tracks.some(({ node }) => bodyOf(character).joints.includes(node));
  const isUnnamed = (owner !== undefined || isGenericName(name) || isOfObject) && !namedMovements(nameOf(clip)).word;
  const isOtherObject = (object: string): boolean =>
    character.model.rig.names.includes(object) && !bodyNamesOf(character).has(object);
  if (!isUnnamed && !name.split('|').slice(0, -1).some(isOtherObject)) return undefined;

  const file = fileOf(clip);
  if (!movesAtAll(clip))
    return file.moving.length > 0 ? empty('it is an empty take beside others that move') : undefined;
  if (!posesJoints(clip) && file.posing > 0 && character.model.skins.length > 0)
    return measured(
      'leftover',
      `it poses no joint and only moves the body as a whole${owner ? `, and was made for "${owner}"` : ''}`,
      0.95,
    );
  const isBorrowed = owner !== undefined && !bodyNamesOf(character).has(owner);
  return isUnnamed && file.named > 0 && (isBorrowed || chanceOf(movementOf(clip), 'action') > 0.7)
    ? perhaps('it alone keeps an exporter’s name, among takes that were given their own', 'name')
    : undefined;
});
