import { modelOf } from '../../fixtures/animation.js';
import { createCharacter } from '../../fixtures/character.js';
import { documentOf } from '../../fixtures/model-document.js';
import { siteIn } from '../../fixtures/skin-site.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';

/** The sample character with these clips, as a place for a fault. */
export const heroSite = (...acts) => siteIn(modelOf(createCharacter(acts.length > 0 ? acts : ['Walk'])));

export const glbOf = (model) => writeGlb(documentOf(model));

/** An input for a rule's table: the sample character with one fault. */
export const seeded =
  (defect, amount, ...acts) =>
  () =>
    glbOf(defect(heroSite(...acts), amount));

export const near = (expected, tolerance) => (actual) =>
  [expected].flat().every((value, k) => Math.abs([actual].flat()[k] - value) < tolerance);
