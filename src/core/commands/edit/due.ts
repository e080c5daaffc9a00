import { type Due, mirrored } from '../../account/due.js';
import { lazy } from '../../base/lazy.js';
import { pendingEvents } from '../../edit/events.js';
import { symmetryOf } from '../../edit/twins.js';
import { type OpenFile, openClip } from '../../gate/open.js';
import { Character } from '../../rig/character.js';
import type { ClipEdits } from './options.js';
import { planEdits } from './plan.js';

/** The names of the nodes that mirroring exchanges. */
const twinsOf = lazy(({ asset, body, model, character, others }: OpenFile): Map<string, string> => {
  // Edits are made on the file's own nodes, and not on a lent mesh's.
  const characters = body === asset ? [character, ...others] : [new Character(model, asset.path, character.facts)];
  const { names } = model.rig;
  return new Map(
    characters.flatMap((own) =>
      [...symmetryOf(own).twins].flatMap((twin, node): [string, string][] =>
        twin >= 0 && twin !== node ? [[names[node], names[twin]]] : [],
      ),
    ),
  );
});

/** What is due from the file's clip at `place` once it has been edited. It has then taken in the config's events. */
export function dueAfterEdits(file: OpenFile, place: number, given: Due, edits: ClipEdits): Due {
  const { frames, findLoop, mirror, additive } = planEdits(edits);
  const { settings } = openClip(file, file.character.model.clips[place]);
  const declared = pendingEvents(file.model.clips[place], settings.events).map(({ name }) => name);
  const due = {
    ...given,
    // A scale that is the base pose's throughout is no difference from it.
    tracks: given.tracks.filter(({ path, isStill }) => !(additive && path === 'scale' && isStill)),
    events: [...given.events, ...declared],
    isCut: Boolean(frames || findLoop),
  };
  return mirror ? mirrored(due, twinsOf(file)) : due;
}
