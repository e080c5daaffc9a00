import { MathUtils, Quaternion, Vector3 } from 'three';
import { expect } from 'vitest';
import { createCharacter, editLastClip } from '../../fixtures/character.js';
import { movedInWorld, replaceTracks, turnedInWorld } from '../../src/core/edit/keys.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { Motion } from '../../src/core/motion/motion.js';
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

/** An edit that moves a joint by `offset(frame)` in world metres, or turns it by `degrees(frame)` about a world axis. */
export const shifting = (joint, offset) => (motion, node) =>
  replaceTracks(motion.clip, [movedInWorld(motion, node(joint), (frame) => new Vector3(...offset(frame)))]);
export const turningBy = (joint, axis, degrees) => (motion, node) =>
  replaceTracks(motion.clip, [turnedInWorld(motion, node(joint), (frame) => about(axis, degrees(frame)))]);

/** An edit that makes these edits in turn. */
export const inTurn =
  (...edits) =>
  (motion, node) =>
    edits.reduce((clip, edit) => edit(new Motion(motion.model, clip), node), motion.clip);

/** From 0 before `from` to 1 after `to`, with no sudden change of speed. */
export const ramp = (frame, from, to) => MathUtils.smoothstep(frame, from, to);

/** The idle, in which the body falls on its back about the ankles, and ends `height` metres higher than the floor puts it. */
export const falling = (height) =>
  inTurn(
    turningBy('root', [1, 0, 0], (frame) => -90 * ramp(frame, 5, 30)),
    shifting('root', (frame) => [0, (0.12 + height) * ramp(frame, 5, 30), 0]),
  );
