import { Quaternion, Vector3 } from 'three';
import { expect } from 'vitest';
import { createCharacter, editLastClip } from '../../fixtures/character.js';
import { replaceTracks } from '../../src/core/edit/keys.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { nodeNamed } from './helpers.js';

// Inputs for the rules' tables. Each is a function, so that a model is made only when its case runs.

/** The sample character with these clips. */
export const acted =
  (...recipes) =>
  () =>
    writeGlb(createCharacter(recipes));

/** The same with one clip, changed by `edit(motion, node)`, where `node` gives a joint's index by name. */
export const edited = (recipe, edit) => () =>
  writeGlb(
    editLastClip(createCharacter([recipe]), (motion) => edit(motion, (name) => motion.model.rig.names.indexOf(name))),
  );

/** The same with one track replaced by the one that `make(motion, node)` returns. */
export const withTrack = (recipe, make) =>
  edited(recipe, (motion, node) => replaceTracks(motion.clip, [make(motion, node)]));

/** The walking character after `change(document, node)`, where `node` finds a node by name. */
export const changed = (change) => () => {
  const document = createCharacter(['Walk']);
  change(document, (name) => nodeNamed(document, name));
  return writeGlb(document);
};

/** A valid case for each of these sound clips. */
export const sound = (...acts) => acts.map((act) => ({ name: `a sound ${act}`, input: acted(act) }));

export const about = (axis, degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(...axis), (degrees * Math.PI) / 180);

export const near = (value, digits = 1) => expect.closeTo(value, digits);
