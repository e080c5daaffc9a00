import { lazy } from '../base/lazy.js';
import { bareOf } from '../motion/bodies-seen.js';
import type { Model } from '../motion/model.js';
import type { Character } from './character.js';
import { referenceOf } from './reference-pose.js';

const figuresOn = lazy((_: Model) => new Map<string, Character>());

/**
 * A character without its clips and its file: the same object for all that have one body, with the same roles and facts.
 * One whose reference pose comes from its clips, or whose props are declared, stands for itself alone.
 */
const figureOf = lazy((character: Character): Character => {
  const { model, roles, facts } = character;
  if (facts.isProp || referenceOf(character).source === 'motion') return character;
  const key = JSON.stringify([roles, facts], (_, value) => (value instanceof Map ? [...value] : value));
  const figures = figuresOn(bareOf(model));
  const figure = figures.get(key) ?? { model: bareOf(model), roles, facts, path: '', name: '' };
  figures.set(key, figure);
  return figure;
});

/** As `lazy`, for what follows from a character's body, roles and reference pose. `compute` must read no clip. */
export function perFigure<Value>(compute: (character: Character) => Value): (character: Character) => Value {
  const ofFigure = lazy(compute);
  return lazy((character: Character) => ofFigure(figureOf(character)));
}
