import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { swell, withExpression } from '../../../fixtures/morph-defects.js';
import {
  SURFACE_DEFECTS as DEFECTS,
  withFacesReversed,
  withNormals,
  withParts,
} from '../../../fixtures/surface-defects.js';
import { Vector3 } from '../../../src/core/base/algebra.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { testRule } from '../../../src/testing.js';
import { hero } from '../../support/helpers.js';
import { near, seeded } from '../../support/skin.js';

const drawnAs = (look, defect, amount) => seeded((site) => withParts(defect(site, amount), () => ({ look })));

/** An inward copy of the body, a centimetre larger, whose normals still point out. */
function outlined({ model }) {
  const hull = withParts(
    withFacesReversed(model, () => true),
    ({ positions, normals }) => ({
      positions: positions.map((value, at) => value + 0.01 * normals[at]),
    }),
  );
  return { ...model, parts: [...model.parts, ...hull.parts] };
}

/** Every triangle twice, back to back. */
function twoSided(site) {
  return { ...site.model, parts: [...site.model.parts, ...DEFECTS.insideOut(site, 1).parts] };
}

/** The whole scene is mirrored, as glTF allows. */
function mirrored({ model }) {
  const { rig } = model;
  const isTop = (node) => rig.parents[node] < 0;
  const rest = rig.rest.map((value, at) => (at % 10 === 7 && isTop(Math.floor(at / 10)) ? -value : value));
  return { ...model, rig: { ...rig, rest } };
}

const lit = (code, severity, more = {}) => [
  { code, severity, mesh: 'Body', clips: ['Walk'], frame: Number.isInteger, position: Array.isArray, ...more },
];

testRule(
  'mesh-surface',
  {
    valid: [
      { name: 'a sound body', input: () => hero('Walk') },
      {
        name: 'a mesh with no normals',
        input: seeded(({ model }) => withParts(model, () => ({ normals: undefined }))),
      },
      { name: 'an unlit mesh, whatever its normals', input: drawnAs({ isUnlit: true }, DEFECTS.normalsLost, 1) },
      { name: 'leaves whose normals all point up', input: drawnAs({ isSeeThrough: true }, DEFECTS.normalsLost, 2) },
      {
        name: 'a toon head with the normals of one ball',
        input: seeded(({ model }) =>
          withNormals(model, (normal, at) => (at.y > 1.45 ? at.sub(new Vector3(0, 1.6, -0.05)).normalize() : normal)),
        ),
      },
      { name: 'an outline', input: seeded(outlined) },
      { name: 'faces that are doubled back to back', input: seeded(twoSided) },
      {
        name: 'a double-sided mesh that is turned with its normals',
        input: drawnAs({ isDoubleSided: true }, DEFECTS.insideOut, 1),
      },
      { name: 'a mirrored scene', input: seeded(mirrored) },
      { name: 'a smooth morph target', input: seeded(withExpression, { weight: swell }) },
    ],
    invalid: [
      {
        name: 'normals that miss a quarter turn',
        input: seeded(DEFECTS.normalsTurned, 90),
        findings: lit('normals-turned', 'error', { message: /turned 90°/, value: near(100, 2) }),
        repaired: true,
      },
      {
        name: 'normals that are turned a little',
        input: seeded(DEFECTS.normalsTurned, 35),
        findings: lit('normals-turned', 'warning', { message: /turned 3[4-6]°/ }),
        repaired: true,
      },
      {
        name: 'normals of the other handedness',
        input: seeded(DEFECTS.normalsMirrored, 1),
        findings: lit('normals-turned', 'error', { message: /mirrored/ }),
        repaired: true,
      },
      {
        name: 'inverted normals',
        input: seeded(DEFECTS.normalsMirrored, 3),
        findings: lit('normals-inverted', 'error'),
        repaired: true,
      },
      {
        name: 'inverted normals on the head alone',
        input: seeded(({ model }) => withNormals(model, (normal, { y }) => (y > 1.49 ? normal.negate() : normal))),
        findings: lit('normals-inverted', 'warning', { joint: 'head' }),
        repaired: true,
      },
      {
        name: 'zero normals',
        input: seeded(DEFECTS.normalsLost, 0),
        findings: lit('normals-zero', 'error'),
        repaired: true,
      },
      {
        name: 'shuffled normals',
        input: seeded(DEFECTS.normalsLost, 1),
        findings: lit('normals-scrambled', 'error'),
        repaired: true,
      },
      {
        name: 'normals that all point up, which may be a style',
        input: seeded(DEFECTS.normalsLost, 2),
        findings: lit('normals-unrelated', 'warning'),
        repaired: false,
      },
      ...['faces', 'faces and normals', 'one side'].map((what, how) => ({
        name: `${what} turned inwards`,
        input: seeded(DEFECTS.insideOut, how),
        findings: lit('inside-out', 'error'),
        repaired: true,
      })),
      {
        name: 'one face in ten turned inwards',
        input: seeded(DEFECTS.facesReversed, 10),
        findings: lit('inside-out', 'warning', { value: near(10, 5) }),
        repaired: true,
      },
      {
        name: 'a skeleton that is mirrored without its mesh',
        input: seeded(DEFECTS.skeletonMirrored),
        findings: lit('inside-out', 'warning'),
        repaired: true,
      },
      { name: 'half of each quad missing', input: seeded(DEFECTS.facesMissing, 2), findings: lit('holes', 'error') },
      {
        name: 'morph offsets in another order',
        input: seeded(DEFECTS.offsetsShuffled, 0.02),
        findings: lit('morph-offsets', 'warning', { value: near(0.035, 0.001), frame: near(15, 2) }),
      },
      {
        name: 'a target that reverses the normals',
        input: seeded(DEFECTS.morphNormalsWrong, -2),
        findings: lit('morph-normals', 'warning', { joint: 'head' }),
        repaired: true,
      },
    ],
    skipped: [
      { name: 'a bare skeleton', input: () => writeGlb(createCharacter(['Walk'], { mesh: false })), reason: /no mesh/ },
    ],
  },
  it,
);
