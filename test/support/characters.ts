import { modelOf } from '../../fixtures/animation.js';
import { createCharacter } from '../../fixtures/character.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { glbOf, heroSite } from './skin.js';

/** The sample's skeleton with these clips, and no mesh. */
export const clipsOnly = (...recipes) => writeGlb(createCharacter(recipes, { mesh: false }));

/** The sample character with no clip. `change` is given its model. */
export const bodyOnly = (change = (model) => model) =>
  glbOf({ ...change(modelOf(createCharacter(['Walk']))), clips: [] });

/** The same with a fault in its skin. */
export const faultyBody = (defect, amount) => bodyOnly(() => defect(heroSite(), amount));

/** Its soles reach 15 cm under the floor, which no skeleton shows. */
export const deepSoled = (model) => ({
  ...model,
  parts: model.parts.map((part) => ({
    ...part,
    name: 'Boots',
    positions: part.positions.map((value, at) => (at % 3 === 1 && value < 0.05 ? value - 0.15 : value)),
  })),
});
