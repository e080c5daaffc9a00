import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { corpusPath, recommendedProject } from '../../../bench/corpus.js';
import { TABLE_RIGS, tableRig } from '../../../bench/table-rigs.js';
import { modelOf } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { layBonesAlongX, nameIn, randomTurn, renameJoints, savePosed, turnAxes } from '../../../fixtures/same-body.js';
import { JOINTS } from '../../../fixtures/skeleton.js';
import { judgeFile } from '../../../src/core/gate/judge-file.js';
import { openFile } from '../../../src/core/gate/open.js';
import { Character } from '../../../src/core/rig/character.js';
import { identifyRig } from '../../../src/core/rig/identify.js';
import { rolesByName } from '../../../src/core/rig/named-roles.js';
import { referenceOf, referencePosition } from '../../../src/core/rig/reference-pose.js';
import { sizeOf } from '../../../src/core/rig/size.js';
import { hasCorpus, judge, nodeNamed, SEEDED } from '../../support/helpers.js';

const SIDED = {
  clavicle: 'Shoulder',
  upperarm: 'UpperArm',
  lowerarm: 'LowerArm',
  hand: 'Hand',
  thigh: 'UpperLeg',
  calf: 'LowerLeg',
  foot: 'Foot',
  ball: 'Toes',
};
/** What each joint of the sample skeleton was built as. */
const TRUE_ROLES = {
  hips: 'pelvis',
  spine: 'spine_01',
  chest: 'spine_02',
  neck: 'neck_01',
  head: 'head',
  ...Object.fromEntries(
    Object.entries(SIDED).flatMap(([joint, part]) => [
      [`left${part}`, `${joint}_l`],
      [`right${part}`, `${joint}_r`],
    ]),
  ),
};

const characterOf = (document) => new Character(modelOf(document), 'hero.glb');
function rolesOf(document, original = createCharacter([], { mesh: false })) {
  const { names } = modelOf(original).rig;
  return Object.fromEntries([...characterOf(document).roles.joints].map(([role, node]) => [role, names[node]]));
}

const schemes = fc.record({
  vocabulary: fc.integer({ min: 0, max: 2 }),
  prefix: fc.constantFrom('', 'rig:', 'DEF-', 'Bip01 ', 'J_'),
  separator: fc.constantFrom('', '_', '.', '-', ' '),
  casing: fc.constantFrom('lower', 'title', 'upper'),
  side: fc.constantFrom('letter first', 'letter last', 'word first', 'word last'),
});

const RECIPES = [
  'Walk',
  'Wave',
  { act: 'Walk', name: 'Run', defect: 'sunk', amount: 0.1 },
  { act: 'Idle', defect: 'limbSpin', amount: 90 },
];
const clipFindings = async (document) =>
  (await judge(document)).clips.map(({ verdict, findings }) => [
    verdict,
    findings.map(({ rule, severity }) => `${severity} ${rule}`),
  ]);

describe('roles', () => {
  it('follow from the words in names, in any order, case and separator, even where the rest pose is a heap', () => {
    fc.assert(
      fc.property(schemes, (scheme) => {
        // With no clip either, nothing but the names can tell.
        const heap = layBonesAlongX(createCharacter([], { mesh: false }));
        expect(rolesOf(renameJoints(heap, (joint) => nameIn(scheme, joint)))).toEqual(TRUE_ROLES);
      }),
      { ...SEEDED, numRuns: 150 },
    );
  });

  it('follow from the motion, where neither names nor rest pose say anything', () => {
    let count = 0;
    expect(
      rolesOf(renameJoints(layBonesAlongX(createCharacter(['Walk'], { mesh: false })), () => `Bone ${count++}`)),
    ).toEqual(TRUE_ROLES);
  });

  it('are not given on the word of names that the hierarchy contradicts', () => {
    const document = createCharacter([], { mesh: false });
    nodeNamed(document, 'upperarm_l').addChild(nodeNamed(document, 'clavicle_r'));
    const scheme = { vocabulary: 0, prefix: '', separator: '_', casing: 'title', side: 'letter last' };
    expect(rolesOf(renameJoints(layBonesAlongX(document), (joint) => nameIn(scheme, joint)))).toEqual({});
  });

  it.skipIf(!hasCorpus).each(TABLE_RIGS)('by names alone are those of the %s map', (name) => {
    const model = modelOf(tableRig(name, seededRandom(1)));
    const byName = rolesByName(model.rig, model.rig.joints, new Set());
    const limbs = [...identifyRig(model).joints].filter(([role]) => /^(left|right|head)/.test(role));
    expect(limbs.length).toBeGreaterThan(40);
    expect(limbs.filter(([role, node]) => byName.get(role) !== node).map(([role]) => role)).toEqual([]);
  });
});

describe('the same body, written another way', () => {
  it.each([
    ['a mesh', true],
    ['no mesh', false],
  ])('has the same roles, size and findings, with %s', async (_, mesh) => {
    const create = () => createCharacter(RECIPES, { mesh });
    const [size, findings] = [sizeOf(characterOf(create())).value, await clipFindings(create())];
    expect(findings.map(([verdict]) => verdict)).toEqual(['pass', 'pass', 'fail', 'fail']);
    await fc.assert(
      fc.asyncProperty(fc.nat(), schemes, fc.option(fc.integer({ min: 0, max: 30 })), async (seed, scheme, frame) => {
        const random = seededRandom(seed);
        const document = renameJoints(
          turnAxes(create(), () => randomTurn(random)),
          (joint) => nameIn(scheme, joint),
        );
        if (frame !== null) savePosed(document, frame);
        if (!mesh) document.getRoot().listSkins()[0].setInverseBindMatrices(null);
        expect(rolesOf(document)).toEqual(TRUE_ROLES);
        expect(Math.abs(sizeOf(characterOf(document)).value / size - 1)).toBeLessThan(0.02);
        expect(await clipFindings(document)).toEqual(findings);
      }),
      { ...SEEDED, numRuns: 8 },
    );
  });

  it('is known by its bind pose when saved posed: every joint is where it was built', () => {
    const character = characterOf(savePosed(createCharacter(['Jump']), 20));
    expect(referenceOf(character).source).toBe('bind');
    for (const { name, at } of JOINTS)
      expect(referencePosition(character, character.model.rig.names.indexOf(name)).distanceTo(at)).toBeLessThan(1e-4);
  });

  it('keeps its size under a top joint that was never bound, as Sketchfab adds', () => {
    const document = savePosed(createCharacter(['Jump']), 20);
    const binds = document.getRoot().listSkins()[0].getInverseBindMatrices();
    // The mesh is stored in hundredths, so each bound joint's matrix scales by 100. The top joint's stays the identity.
    const scaled = (accessor, by, isScaled) =>
      accessor.setArray(accessor.getArray().map((value, at) => (isScaled(at) ? value * by : value)));
    scaled(binds, 100, (at) => at >= 16 && at % 16 < 12);
    for (const primitive of document.getRoot().listMeshes()[0].listPrimitives())
      scaled(primitive.getAttribute('POSITION'), 0.01, () => true);
    expect(sizeOf(characterOf(document)).value).toBeCloseTo(1.75, 1);
  });

  it('is known by its motion when its bones lie along X: every joint is within 4 cm of where it was built', () => {
    const character = characterOf(layBonesAlongX(createCharacter(['WalkForward'], { mesh: false })));
    expect(referenceOf(character).source).toBe('motion');
    const place = (name) => referencePosition(character, character.model.rig.names.indexOf(name));
    const rise = JOINTS[1].at.clone().sub(place('pelvis'));
    for (const { name, at } of JOINTS.slice(1)) expect(place(name).add(rise).distanceTo(at), name).toBeLessThan(0.04);
  });

  it.skipIf(!hasCorpus)(
    'one capture written three ways has one size, one set of roles and the same findings',
    async () => {
      const project = await recommendedProject();
      const described = [];
      for (const name of ['walk', 'walk-bones-along-x', 'walk-bones-along-x-renamed']) {
        const file = await openFile(project, corpusPath('failing/mocap', `${name}.bvh`));
        const [{ findings }] = (await judgeFile(project, file)).clips;
        const roles = [...file.character.roles.joints].sort();
        described.push({
          size: sizeOf(file.character).value,
          roles,
          findings: findings.map(({ rule, severity, frame }) => [rule, severity, frame]),
        });
      }
      expect(described[0].roles).toHaveLength(22);
      for (const other of described.slice(1))
        expect(other).toEqual({ ...described[0], size: expect.closeTo(described[0].size, 1) });
    },
  );
});
