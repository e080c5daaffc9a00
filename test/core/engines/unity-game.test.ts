import { basename } from 'pathe';
import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import {
  animator,
  assetFile,
  buildSettings,
  connect,
  controllerFile,
  gameObject,
  guidOf,
  instance,
  machine,
  maskFile,
  metaFile,
  modelMeta,
  motion,
  skinnedMesh,
  state,
  UnityObject,
} from '../../../fixtures/engines/unity.js';
import { Vector3 } from '../../../src/core/base/algebra.js';
import { loadConfig } from '../../../src/core/config/config.js';
import { movedInWorld, replaceTracks, turnedInWorld } from '../../../src/core/edit/keys.js';
import { readEngineProject } from '../../../src/core/engines/read-project.js';
import { openFile } from '../../../src/core/gate/open.js';
import { openProject } from '../../../src/core/gate/project.js';
import { Character } from '../../../src/core/rig/character.js';
import { about } from '../../support/cases.js';
import { readModel } from '../../support/clips.js';
import { byState, HERO, judgeProject, platformOf, readProject } from '../../support/engines.js';
import { QUICK, scratch } from '../../support/helpers.js';
import { moved, remade, turned } from '../../support/sets.js';

const [MODEL, CONTROLLER, OTHER, PREFAB, SCENE, MASK] = [1, 2, 3, 4, 5, 6].map(guidOf);
const HUMANOID = { animationType: 3 };
const BAKED = { loopBlendOrientation: 1, loopBlendPositionY: 1, loopBlendPositionXZ: 1, keepOriginalOrientation: 1 };
const clip = (name, internalID, settings = {}) => ({
  name,
  takeName: name,
  internalID,
  loopTime: 1,
  ...BAKED,
  ...settings,
});
const [IDLE, ODD] = [1, 2].map((id) => motion(MODEL, id));
const { model } = await readModel(HERO);
const jointOf = (role) => model.rig.names[new Character(model, '').roles.joints.get(role)];
const [HIPS, ARM, LEG] = ['hips', 'leftUpperArm', 'leftUpperLeg'].map(jointOf);
/** The joints under names that say nothing, and the avatar that gives them their roles. */
const ROLES = [...new Character(model, '').roles.joints];
const RENAMED = Object.fromEntries(ROLES.map(([, node]) => [model.rig.names[node], `j${node}`]));
const BONES = ROLES.map(([role, node]) => ({
  boneName: `j${node}`,
  humanName: role.replace(/^./, (first) => first.toUpperCase()),
}));
/** Unity's number for the left arm among a mask's body parts. */
const LEFT_ARM = 5;

/** A turn that grows to so many degrees by the last frame, which leaves a loop open. */
const drifting = (joint, axis, degrees) => (played, node) =>
  replaceTracks(played.clip, [
    turnedInWorld(played, node(joint), (frame) => about(axis, (degrees * frame) / (played.frames - 1))),
  ]);
const rising = (played, node) =>
  replaceTracks(played.clip, [
    movedInWorld(played, node(HIPS), (frame) => new Vector3(0, (0.15 * frame) / played.frames, 0)),
  ]);

/** A game whose model has Idle, and Odd, which is Idle with these edits. */
async function game(edits, rest = {}, settings = {}, importer = {}) {
  return {
    'hero.glb': await remade(HERO, { Idle: ['Idle'], Odd: ['Idle', ...edits] }),
    'hero.glb.meta': modelMeta(MODEL, [clip('Idle', 1), clip('Odd', 2, settings)], importer),
    'hero.controller.meta': metaFile(CONTROLLER),
    ...rest,
  };
}

async function seamIn(files) {
  const { clips } = await (await judgeProject(files)).file('hero.glb');
  return clips.find(({ name }) => name === 'Odd').findings.find(({ rule }) => rule === 'loop-seam');
}

const OPEN = [drifting(ARM, [0, 0, 1], 60)];
const playing = (...motions) =>
  controllerFile(
    machine(
      'Base Layer',
      motions.map((own, at) => state(`s${at}`, own)),
    ),
  );

describe('what Unity does not play', () => {
  it('includes the stretch of a humanoid’s bones', async () => {
    const driftWith = async (importer) => {
      const files = await game([moved(jointOf('leftLowerArm'), [0, -0.6, 0])], {}, {}, importer);
      const { clips } = await (await judgeProject(files)).file('hero.glb');
      return clips.some(({ findings }) => findings.some(({ rule }) => rule === 'scale-drift'));
    };
    const sliding = { ...HUMANOID, humanDescription: { hasTranslationDoF: 1 } };
    expect([await driftWith({}), await driftWith(HUMANOID), await driftWith(sliding)]).toEqual([true, false, true]);
  });

  it.each([
    ['Import Animation is off', modelMeta(MODEL, [], { importAnimation: 0 })],
    ['Animation Type is None', modelMeta(MODEL, [], { animationType: 0 })],
    ['none of the model’s clips', modelMeta(MODEL, [clip('Idle', 1)])],
  ])('draws no error, and the report says that %s', async (reason, meta) => {
    const files = await game([turned(HIPS, [1, 0, 0], 180)], { 'hero.glb.meta': meta });
    const report = await (await judgeProject(files)).file('hero.glb');
    expect(report.verdict).toBe('pass');
    expect(report.clips[1].inferences.activity).toMatchObject({
      value: 'leftover',
      evidence: expect.stringContaining(reason),
    });
  });

  it('takes a humanoid’s height as its file has it only if it is based upon Original', async () => {
    const verdictWith = async (keepOriginalPositionY) => {
      const files = await game([moved(HIPS, [0, -0.3, 0])], {}, { keepOriginalPositionY }, HUMANOID);
      return (await (await judgeProject(files)).file('hero.glb')).verdict;
    };
    expect([await verdictWith(1), await verdictWith(0)]).toEqual(['fail', 'pass']);
  });

  it('judges no normals that Unity works out for itself', async () => {
    const normalsWith = async (tangentSpace) => {
      const platform = platformOf(await game([], {}, {}, { tangentSpace }));
      const [{ layers }, config] = [await readEngineProject(platform, '.'), await loadConfig(platform, {})];
      const project = await openProject(platform, { ...config, layers: [...layers, ...config.layers] });
      return (await openFile(project, 'hero.glb')).model.parts[0].normals;
    };
    expect(await normalsWith({ normalImportMode: 0 })).toBeDefined();
    expect(await normalsWith({ normalImportMode: 1 })).toBeUndefined();
  });

  it('reads the avatar’s bones, a thumb’s by Unity’s count', async () => {
    const human = [
      BONES[0],
      { boneName: 'a: b', humanName: 'Left Thumb Proximal' },
      { boneName: 'c', humanName: 'Jaw' },
    ];
    const { layers } = await readProject(await game([], {}, {}, { ...HUMANOID, humanDescription: { human } }));
    expect(layers.find(({ engineRoles }) => engineRoles).engineRoles).toEqual([
      [BONES[0].boneName, ROLES[0][0]],
      ['a: b', 'leftThumbMetacarpal'],
    ]);
  });

  it('only warns of a clip to which nothing in a scene refers', async () => {
    const level = { 'level.unity': assetFile(gameObject([animator(CONTROLLER)], MODEL)) };
    const severityWith = async (...motions) =>
      (await seamIn(await game(OPEN, { ...level, 'hero.controller': playing(...motions) }))).severity;
    expect([await severityWith(IDLE, ODD), await severityWith(IDLE)]).toEqual(['error', 'warning']);
  });

  it('has no seam in a loop that is always left before it wraps', async () => {
    const seamWith = async (fields) => {
      const [idle, odd] = [state('idle', IDLE), state('odd', ODD)];
      connect(odd, idle, { m_HasExitTime: 1, ...fields });
      return seamIn(await game(OPEN, { 'hero.controller': controllerFile(machine('Base Layer', [idle, odd])) }));
    };
    expect(await seamWith({ m_Conditions: [] })).toBeUndefined();
    expect(await seamWith({})).toMatchObject({ severity: 'error' });
    expect(await seamWith({ m_Conditions: [], m_ExitTime: 2 })).toMatchObject({ severity: 'error' });
  });

  it.each([
    ['yaw', drifting(HIPS, [0, 1, 0], 40), 'loopBlendOrientation'],
    ['height', rising, 'loopBlendPositionY'],
  ])('has no seam in root %s that is extracted', async (_, edit, flag) => {
    expect(await seamIn(await game([edit], {}, {}, HUMANOID))).toMatchObject({ severity: 'error' });
    expect(await seamIn(await game([edit], {}, { [flag]: 0 }, HUMANOID))).toBeUndefined();
  });
});

describe.each([
  ['a humanoid’s', HUMANOID, maskFile([LEFT_ARM])],
  ['a generic rig’s', {}, maskFile([], { [`a/${ARM}`]: 1, [`a/${LEG}`]: 0 })],
])('%s masked layer', (_, importer, mask) => {
  async function layered(edits, fields = {}) {
    const [empty, odd] = [state('empty'), state('odd', ODD)];
    connect(empty, odd, { m_TransitionDuration: 0 });
    const arms = {
      m_Name: 'Arms',
      m_StateMachine: machine('Arms', [empty, odd]),
      m_Mask: motion(MASK, 31900000),
      ...fields,
    };
    const controller = controllerFile(machine('Base Layer', [state('idle', IDLE)]), arms);
    return game(
      edits,
      { 'hero.controller': controller, 'arm.mask': mask, 'arm.mask.meta': metaFile(MASK) },
      {},
      importer,
    );
  }

  it('is judged for the joints in its mask', async () => {
    const leg = drifting(LEG, [1, 0, 0], 90);
    expect(await seamIn(await layered([leg]))).toBeUndefined();
    expect(await seamIn(await layered([leg, ...OPEN]))).toMatchObject({ severity: 'error', joint: ARM });
  });

  it('is played over its base', async () => {
    const popWith = async (joint, fields) => {
      const { sets } = await judgeProject(await layered([turned(joint, [0, 0, 1], 90)], fields));
      expect(Object.values(byState(sets[1], 'verdict'))).toEqual(['pass', 'pass']);
      return sets[1].findings.find(({ rule }) => rule === 'transition-pop')?.severity;
    };
    expect(await popWith(LEG)).toBeUndefined();
    expect(await popWith(ARM)).toBe('error');
    expect(await popWith(ARM, { m_DefaultWeight: 0 })).toBe('warning');
    // An additive clip starts as no difference at all.
    expect(await popWith(ARM, { m_BlendingMode: 1 })).toBeUndefined();
  });
});

it('retargets a humanoid’s clip from another skeleton, and lets no pop of it block', async () => {
  const [idle, wave] = [state('idle', IDLE), state('wave', motion(OTHER, 1))];
  connect(wave, idle, { m_TransitionDuration: 0 });
  const capture = bvhClip('Wave').replace(/(ROOT|JOINT) (\S+)/g, (_, kind, name) => `${kind} ${RENAMED[name] ?? name}`);
  const { sets } = await judgeProject(
    await game(
      [],
      {
        'wave.bvh': capture,
        'wave.bvh.meta': modelMeta(OTHER, [clip('wave', 1, { loopTime: 0 })], {
          ...HUMANOID,
          humanDescription: { human: BONES },
        }),
        'hero.controller': controllerFile(machine('Base Layer', [idle, wave])),
      },
      {},
      HUMANOID,
    ),
  );
  expect(byState(sets[0], 'verdict')).toEqual({ idle: 'pass', wave: 'pass' });
  expect(sets[0].findings[0]).toMatchObject({
    rule: 'transition-pop',
    severity: 'warning',
    waived: { id: 'approximate', from: 'error' },
  });
});

it.each([
  [1, []],
  [1.5, [{ severity: 'error', value: 2 }]],
])('fails at most once where clips are %d times the character’s size', async (globalScale, due) => {
  const files = await game([], {
    'big.glb': await remade(HERO, { Big: ['Idle'], Bigger: ['Idle'] }),
    'big.glb.meta': modelMeta(OTHER, [clip('Big', 1), clip('Bigger', 2)], { meshes: { globalScale } }),
    'hero.controller': playing(IDLE, ODD, motion(OTHER, 1), motion(OTHER, 2)),
  });
  const { sets } = await judgeProject(files);
  expect(sets[0].findings.filter(({ code }) => code.startsWith('skeleton'))).toMatchObject(due);
});

describe('a game’s scenes', () => {
  const files = (rest) => ({
    'Assets/moves.glb': HERO,
    'Assets/moves.glb.meta': modelMeta(MODEL, [clip('Idle', 1)]),
    'Assets/knight.glb': HERO,
    'Assets/knight.glb.meta': modelMeta(OTHER),
    'Assets/sample.glb': HERO,
    'Assets/sample.glb.meta': modelMeta(guidOf(7), [clip('Idle', 1)]),
    'Assets/hero.controller': playing(IDLE),
    'Assets/hero.controller.meta': metaFile(CONTROLLER),
    'Assets/hero.prefab.meta': metaFile(PREFAB),
    'Assets/level.unity.meta': metaFile(SCENE),
    ...rest,
  });
  const standIn = new UnityObject('GameObject', { m_PrefabInstance: instance(OTHER) });
  const body = assetFile(gameObject([], gameObject([skinnedMesh(OTHER)])));

  it.each([
    ['a mesh under its Animator', gameObject([animator(CONTROLLER)], gameObject([skinnedMesh(OTHER)]))],
    ['a model under its Animator', gameObject([animator(CONTROLLER)], OTHER)],
    ['a prefab under its Animator', gameObject([animator(CONTROLLER)], PREFAB)],
    ['an instance of a model', instance(OTHER, CONTROLLER)],
    ['a variant of a prefab', instance(PREFAB, CONTROLLER)],
    [
      'an Animator added to an instance',
      new UnityObject('Animator', { m_GameObject: standIn, ...animator(CONTROLLER)[1] }),
    ],
  ])('give a controller its character by %s', async (_, object) => {
    const { playedOn, sets, unused } = await readProject(
      files({ 'Assets/level.unity': assetFile(object), 'Assets/hero.prefab': body }),
    );
    expect(playedOn.map(({ clips, character }) => [clips, character].map((path) => basename(path)))).toEqual([
      ['moves.glb', 'knight.glb'],
    ]);
    expect(basename(sets[0].files[0])).toBe('knight.glb');
    expect(unused.map((path) => basename(path))).toEqual(['sample.glb']);
  });

  it('lend the character’s mesh to a model of which they take only the clips', async () => {
    const characterWith = async (...more) => {
      const folder = scratch(
        files({ 'Assets/level.unity': assetFile(gameObject([animator(CONTROLLER)], OTHER, ...more)) }),
      );
      await folder.run(['check', '--project', '.', '--jobs', '1', ...QUICK]);
      return folder.json().files.find(({ path }) => path === 'Assets/moves.glb').character;
    };
    expect([await characterWith(), await characterWith(MODEL)]).toEqual(['Assets/knight.glb', undefined]);
  });

  it('use what the build leads to, unless that cannot be told', async () => {
    const unusedWith = async (rest) => {
      const { unused, sets } = await readProject(
        files({
          'Assets/level.unity': assetFile(instance(OTHER, CONTROLLER)),
          'Assets/demo.unity': assetFile(instance(guidOf(7), guidOf(8))),
          'Assets/demo.controller': playing(motion(guidOf(7), 1)),
          'Assets/demo.controller.meta': metaFile(guidOf(8)),
          'ProjectSettings/EditorBuildSettings.asset': buildSettings(SCENE),
          ...rest,
        }),
      );
      return [
        ...unused.map((path) => basename(path)),
        ...sets.filter(({ isUnused }) => isUnused).map(({ name }) => name),
      ];
    };
    expect(await unusedWith({})).toEqual(['sample.glb', 'demo']);
    expect(await unusedWith({ 'Assets/Resources/boss.prefab': assetFile(instance(guidOf(7))) })).toEqual(['demo']);
    expect(await unusedWith({ 'ProjectSettings/EditorBuildSettings.asset': buildSettings(SCENE, guidOf(9)) })).toEqual(
      [],
    );
    expect(await unusedWith({ 'Assets/level.unity': '\0\0\0\0' })).toEqual([]);
  });
});
