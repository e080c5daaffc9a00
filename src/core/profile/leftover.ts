import type { Inference } from '../base/inference.js';
import { chanceOf, declared, measured } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { isGenericName, madeFor, namedMovements, nameOf } from './clip-name.js';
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
  moving: clips.filter(movesAtAll).length,
  named: clips.filter((clip) => posesJoints(clip) && namedMovements(nameOf(clip)).word).length,
}));

/** Whether a leftover take is someone's work, and not the empty take that a tool adds to every export. */
export function isStray(clip: SampledClip): boolean {
  return !clip.facts.activity && (movesAtAll(clip) || madeFor(clip.motion.clip.name) !== undefined);
}

/** Whether a clip is a take that no game plays, if anything speaks for that. */
export const leftoverOf = lazy((clip: SampledClip): Inference<'leftover'> | undefined => {
  const { facts, character, motion } = clip;
  if (facts.activity) return facts.activity === 'leftover' ? declared('leftover') : undefined;
  if (facts.kind || facts.playsOnce || facts.isWrapped || character.model.clips.length < 2) return undefined;
  const { name } = motion.clip;
  const owner = madeFor(name);
  const isUnnamed = owner !== undefined || (isGenericName(name) && !namedMovements(nameOf(clip)).word);
  const holder = name.includes('|') ? name.split('|')[0] : undefined;
  const isElsewhere =
    holder !== undefined && character.model.rig.names.includes(holder) && !bodyNamesOf(character).has(holder);
  if (!isUnnamed && !isElsewhere) return undefined;

  const file = fileOf(clip);
  if (!movesAtAll(clip))
    return file.moving > 0 ? measured('leftover', 'it is an empty take beside others that move', 0.95) : undefined;
  if (!posesJoints(clip) && file.posing > 0 && character.model.skins.length > 0)
    return measured('leftover', `it moves no joint of the body${owner ? `, and was made for "${owner}"` : ''}`, 0.95);
  if (isUnnamed && file.named > 0 && chanceOf(movementOf(clip), 'action') > 0.7)
    return {
      value: 'leftover',
      evidence: 'it alone keeps an exporter’s name, among takes that were given their own',
      confidence: 0.4,
      source: 'name',
    };
  return undefined;
});
