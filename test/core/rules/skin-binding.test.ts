import { it } from 'vitest';
import { testRule } from '../../../src/testing.js';
import { changed, sound } from '../../support/cases.js';

testRule(
  'skin-binding',
  {
    valid: [...sound('Walk')],
    invalid: [
      {
        name: 'fingers that both hands name alike, as a warning',
        input: changed((document, node) => {
          const [skin] = document.getRoot().listSkins();
          skin.setInverseBindMatrices(null);
          for (const side of 'lr') {
            const thumb = document.createNode('Thumb_01').setTranslation([0, 0, 0.03]);
            node(`hand_${side}`).addChild(thumb);
            skin.addJoint(thumb);
          }
        }),
        findings: [{ severity: 'warning', code: 'ambiguous-name' }],
      },
      {
        name: 'limbs whose joints are all numbered alike, as info',
        input: changed((_, node) => {
          for (const side of 'lr')
            for (const [at, name] of ['foot', 'ball'].entries()) node(`${name}_${side}`).setName(`joint${at}`);
        }),
        findings: [{ severity: 'info', code: 'ambiguous-name' }],
      },
      {
        name: 'two joints of one name',
        input: changed((_, node) => node('ball_r').setName('ball_l')),
        findings: [{ severity: 'warning', code: 'ambiguous-name' }],
      },
      {
        name: 'names that a runtime makes the same',
        input: changed((_, node) => node('ball_r').setName('ball._l')),
        findings: [{ severity: 'warning', code: 'ambiguous-name' }],
      },
      {
        name: 'two joints of one name and one parent, which no path tells apart',
        input: changed((_, node) => node('thigh_r').setName('thigh_l')),
        findings: [{ severity: 'error', code: 'ambiguous-name' }],
      },
      {
        name: 'a weighted mesh with no skin',
        input: changed((_, node) => node('Body').setSkin(null)),
        findings: [{ severity: 'warning', code: 'no-skin' }],
      },
      {
        name: 'a mesh with no material',
        input: changed((document) => document.getRoot().listMaterials()[0].dispose()),
        findings: [{ severity: 'info', code: 'no-material' }],
      },
      {
        name: 'a rest pose that is not the bind pose',
        input: changed((_, node) => node('head').setRotation([0.6, 0, 0, 0.8])),
        findings: [{ severity: 'info', code: 'rest-not-bind' }],
      },
    ],
  },
  it,
);
