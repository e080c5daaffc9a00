import { ARMS, aim, createFigure, DOG, pant, trot } from '../../fixtures/figures.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';

/** A motion with some joints keyed otherwise. `keys` may be a function of the phase. */
export const withKeys = (motion, keys) => (phase) => ({
  ...motion(phase),
  ...(typeof keys === 'function' ? keys(phase) : keys),
});

/** A dog whose walk has these keys, beside a sound idle and a sound run. */
export const dogWith = (keys, unit = 1) =>
  createFigure(DOG, { Walk: withKeys(trot, keys), Idle: pant, Run: trot }, unit);

/** Inputs for the rules' tables. */
export const dog =
  (keys = {}) =>
  () =>
    writeGlb(dogWith(keys));
export const lonelyDog = (keys) => () => writeGlb(createFigure(DOG, { Walk: withKeys(trot, keys) }));
export const arms =
  (keys = {}) =>
  () =>
    writeGlb(createFigure(ARMS, { Idle: withKeys(aim, keys), Walk: aim }));
