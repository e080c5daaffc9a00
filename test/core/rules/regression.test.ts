import { dedup, prune, quantize, reorder, resample, weld } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { fbxCharacter } from '../../../fixtures/fbx.js';
import { binaryFbx } from '../../../fixtures/fbx-records.js';
import { withMorphs } from '../../../fixtures/parts.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, renameJoints, turnAxes } from '../../../fixtures/same-body.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { changeOf, primitivesOf, regressionsIn, reportedIn, rewritten, withoutJoint } from '../../support/changes.js';
import { asGltf, hero, nodeNamed } from '../../support/helpers.js';
import { laden } from '../../support/laden.js';

const ACTS = ['Idle', 'Walk', 'Wave'];
const sound = await hero(...ACTS);
const SMALL = { Smile: [0, 0.01, 0], Blink: [0.01, 0, 0] };
const faced = await rewritten(withMorphs(createCharacter(['Wave', 'Jump']), SMALL), () => {});
const socketed = await rewritten(sound, (document) =>
  nodeNamed(document, 'hand_r').addChild(document.createNode('WeaponSocket').setTranslation([0.05, 0, 0])),
);

/** A GLB with its JSON changed. */
function withJson(glb, change) {
  const { json, bin } = asGltf(glb);
  json.buffers[0].uri = undefined;
  change(json);
  return packGlb(json, bin);
}

/** Gives `edit` the times and values of each track, and the track's channel. It returns the new ones, or nothing. */
const withKeys = (glb, edit) =>
  rewritten(glb, (document) => {
    for (const channel of document
      .getRoot()
      .listAnimations()
      .flatMap((animation) => animation.listChannels())) {
      const sampler = channel.getSampler();
      const [input, output] = [sampler.getInput(), sampler.getOutput()];
      const keys = [...input.getArray()].map((time, at) => ({ time, value: output.getElement(at, []) }));
      const edited = edit(keys, channel) ?? keys;
      sampler.setInput(input.clone().setArray(Float32Array.from(edited, ({ time }) => time)));
      sampler.setOutput(output.clone().setArray(Float32Array.from(edited.flatMap(({ value }) => value))));
    }
  });

describe('a loss', () => {
  it.each([
    ['clip-lost', sound, () => hero('Idle', 'Walk'), 'Wave'],
    ['clip-renamed', sound, () => hero('Idle', 'Walk', { act: 'Wave', name: 'Greet' }), 'Wave → Greet'],
    ['socket-lost', socketed, () => rewritten(socketed, (own) => own.transform(prune())), 'WeaponSocket'],
    [
      'socket-renamed',
      socketed,
      () => rewritten(socketed, (own) => nodeNamed(own, 'WeaponSocket').setName('Grip')),
      'WeaponSocket → Grip',
    ],
    [
      'joint-renamed',
      sound,
      () => rewritten(sound, (own) => renameJoints(own, (name) => `Rig_${name}`)),
      'root → Rig_root',
    ],
    [
      'morph-renamed',
      faced,
      () => withJson(faced, (json) => (json.meshes[0].extras.targetNames[0] = 'Grin')),
      'Smile → Grin',
    ],
    [
      'morph-emptied',
      faced,
      () =>
        rewritten(faced, (own) =>
          primitivesOf(own).map((part) => part.listTargets()[1].getAttribute('POSITION').getArray().fill(0)),
        ),
      'Blink',
    ],
    ['material-renamed', sound, () => withJson(sound, (json) => (json.materials[0].name = 'Hide')), '→ Hide'],
    ['file-lost', sound, () => undefined, 'deleted'],
  ])('%s blocks, and is named', async (code, before, after, name) => {
    const file = await changeOf(before, await after());
    expect([file.verdict, regressionsIn(file)]).toEqual(['fail', [`error ${code}`]]);
    expect(file.findings[0]).toMatchObject({ status: 'new', message: expect.stringContaining(name) });
  });

  it('of events and pointer tracks blocks', async () => {
    const before = await laden();
    const after = withJson(before, ({ animations: [walk, wave] }) => {
      walk.extras.events.pop();
      wave.channels.pop();
    });
    expect((await changeOf(before, after)).findings.slice(0, 2).map(({ message }) => message)).toEqual([
      '1 event is gone: late in Walk',
      '1 pointer track is gone: /nodes/Sword/extensions/KHR_node_visibility/visible in Wave',
    ]);
  });

  it('of a leftover take is info, and of what an exporter added is nothing', async () => {
    const before = await rewritten(await hero(...ACTS, { act: 'Walk', name: 'Walk.001', defect: 'frozen' }), (own) =>
      nodeNamed(own, 'ball_l').addChild(own.createNode('ball_l_end')),
    );
    expect(regressionsIn(await changeOf(before, sound))).toEqual(['info clip-lost']);
  });

  it('of a forearm blocks though nothing names it, and the body keeps its checks', async () => {
    const sunk = await hero('Idle', { act: 'Walk', defect: 'sunk', amount: 0.1 });
    const after = await rewritten(sunk, (own) => withoutJoint(own, nodeNamed(own, 'lowerarm_l')));
    const file = await changeOf(await hero('Idle', 'Walk'), after, {
      engineFolder: '.',
      beside: { 'project.godot': '' },
    });
    expect(regressionsIn(file)).toEqual(expect.arrayContaining(['error reclassified', 'warning joint-lost']));
    expect(file.inferences.subject.value).toBe('humanoid');
    expect(file.clips[1].findings).toContainEqual(
      expect.objectContaining({ rule: 'ground-penetration', severity: 'error' }),
    );
  });
});

describe('with an engine’s project', () => {
  const lose = async (beside) => changeOf(sound, await hero('Idle'), { engineFolder: '.', beside });

  it('a loss blocks where a script names it, with the line, and else warns', async () => {
    const file = await lose({
      'player.gd': '# Walk when asked\nfunc Walk():\n\t$Player.play("Wave")\n\tplay("Walk_Back")\n',
    });
    expect(file.findings.slice(0, 2)).toMatchObject([
      { severity: 'error', namedIn: [{ name: 'Wave', file: 'player.gd', line: 3 }] },
      { severity: 'warning', message: '1 clip is gone: Walk; nothing in the game’s project names it' },
    ]);
  });

  it('a scene counts only if it is tied to the model, and others’ code and Unity’s table of names never', async () => {
    const beside = {
      'hero.tscn': 'path="res://hero.glb"\npath="res://moves.tres"',
      'moves.tres': 'animation = &"Walk"',
      'orc.tscn': 'path="res://orc.glb"\nautoplay = "Wave"',
      'addons/icons.gd': 'icon("Wave")',
      'hero.glb.meta': 'guid: abc\n  fileIDToRecycleName:\n    7400002: Wave\n',
    };
    const namedIn = async (more) => (await lose({ ...beside, ...more })).findings[0].namedIn.map(({ file }) => file);
    expect(await namedIn()).toEqual(['moves.tres']);
    expect(await namedIn({ 'a.controller': 'm_Motion: {fileID: 7400002, guid: abc}' })).toEqual([
      'moves.tres',
      'a.controller',
    ]);
  });

  it('a clip that gains or loses a loop’s suffix is found by Godot as before, and not by Unity', async () => {
    const looped = await hero('Idle', { act: 'Walk', name: 'Walk_loop' }, 'Wave');
    const renamed = async (before, after, script) =>
      regressionsIn(await changeOf(before, after, { engineFolder: '.', beside: { [script]: 'play("Walk")' } }));
    expect([
      await renamed(sound, looped, 'a.gd'),
      await renamed(looped, sound, 'a.gd'),
      await renamed(sound, looped, 'a.cs'),
    ]).toEqual([['warning clip-renamed'], ['warning clip-renamed'], ['error clip-renamed']]);
  });

  it('a deleted model is known by its GUID, and a moved one blocks only where its old path is named', async () => {
    const unity = { 'hero.glb.meta': 'guid: abc123\n', 'Hero.prefab': 'a:\n  m_Mesh: {fileID: 1, guid: abc123}\n' };
    expect((await changeOf(sound, undefined, { engineFolder: '.', beside: unity })).findings).toMatchObject([
      { severity: 'error', namedIn: [{ file: 'Hero.prefab', line: 2 }] },
    ]);
    const move = async (path) =>
      regressionsIn(
        await changeOf(sound, sound, {
          path: 'new/hero.glb',
          formerPath: 'hero.glb',
          engineFolder: '.',
          beside: { 'a.tscn': `path="res://${path}"` },
        }),
      );
    expect([await move('hero.glb'), await move('new/hero.glb')]).toEqual([
      ['error file-renamed'],
      ['info file-renamed'],
    ]);
  });
});

it('the step that a finding spells out accepts that loss, and no other', async () => {
  const [two, one] = [await hero('Idle', 'Walk'), await hero('Idle')];
  const config = JSON.parse(/\{.*\}/.exec((await changeOf(sound, two)).findings[0].hint)[0]);
  expect(await changeOf(sound, two, { config })).toMatchObject({
    verdict: 'pass',
    findings: [{ waived: { id: 'accepted' } }],
  });
  // Another clip in the same change, another in a later one, and the same one from a later export.
  for (const [before, after] of [
    [sound, one],
    [two, one],
    [await hero(...ACTS, 'Jump'), await hero('Idle', 'Walk', 'Jump')],
  ])
    expect((await changeOf(before, after, { config })).verdict).toBe('fail');
});

describe('the same content', () => {
  const reversed = (json) => {
    const last = json.nodes.length - 1;
    const turn = (list) => list?.map((node) => last - node);
    json.nodes = json.nodes.map((node) => ({ ...node, children: turn(node.children)?.reverse() })).reverse();
    for (const scene of json.scenes) scene.nodes = turn(scene.nodes).reverse();
    for (const skin of json.skins) Object.assign(skin, { joints: turn(skin.joints), skeleton: undefined });
    for (const { target } of json.animations.flatMap(({ channels }) => channels)) target.node = last - target.node;
    json.animations.reverse();
  };

  it.each([
    ['nodes and clips in another order', () => withJson(faced, reversed)],
    ['fewer keys', () => rewritten(faced, (own) => own.transform(resample({ tolerance: 1e-4 })))],
    [
      'a welded, reordered and quantized mesh',
      async () => {
        await MeshoptEncoder.ready;
        return rewritten(faced, (own) =>
          own.transform(weld(), dedup(), reorder({ encoder: MeshoptEncoder }), quantize()),
        );
      },
    ],
  ])('with %s draws nothing, and does not differ', async (_, after) => {
    const file = await changeOf(faced, await after());
    expect([regressionsIn(file), reportedIn(file), file.changes.surface, file.changes.differs]).toEqual([
      [],
      [],
      undefined,
      false,
    ]);
  });

  it('as a GLB, where it was an FBX, draws nothing', async () => {
    const fbx = binaryFbx(fbxCharacter({ 'Armature|Walk': 'Walk' }));
    const file = await changeOf(fbx, await hero('Walk'), { formerPath: 'hero.fbx' });
    expect([regressionsIn(file), reportedIn(file)]).toEqual([[], []]);
  });

  it('with a clip added, or one edited, draws nothing', async () => {
    const edited = await hero('Idle', 'Walk', { act: 'Jump', name: 'Wave' }, 'WalkForward');
    const file = await changeOf(sound, edited);
    expect([regressionsIn(file), file.changes.clips.map(({ status }) => status === 'same')]).toEqual([
      [],
      [true, true, false, false],
    ]);
  });
});

describe('one change across clips', () => {
  const tip = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), (30 * Math.PI) / 180);
  const isOf = (channel, name) => channel.getTargetNode().getName() === name && channel.getTargetPath() === 'rotation';

  it.each([
    ['clips-cut', (keys) => keys.slice(0, 16), { message: expect.stringContaining('3 clips now end at frame 15') }],
    [
      'clips-retimed',
      (keys) => keys.map(({ time, value }) => ({ time: time * 1.25, value })),
      { value: expect.closeTo(1.25, 3) },
    ],
    ['keys-coarser', (keys) => keys.filter((_, at) => at % 5 === 0 || at === keys.length - 1), { unit: 'm' }],
    [
      'joint-offset',
      (keys, channel) =>
        isOf(channel, 'lowerarm_l')
          ? keys.map(({ time, value }) => ({ time, value: new Quaternion(...value).multiply(tip).toArray() }))
          : keys,
      { joint: 'lowerarm_l', value: expect.closeTo(30, 1) },
    ],
    [
      'joint-frozen',
      (keys, channel) => (isOf(channel, 'calf_l') ? keys.map(({ time }) => ({ time, value: keys[0].value })) : keys),
      { joint: 'calf_l' },
    ],
  ])('warns as %s', async (code, edit, facts) => {
    const before = await hero('Walk', 'WalkForward', 'Jump');
    const found = (await changeOf(before, await withKeys(before, edit))).findings.filter(
      ({ rule }) => rule === 'regression',
    );
    expect(found).toMatchObject([{ code, severity: 'warning', ...facts }]);
  });

  it('warns of fewer influences', async () => {
    const after = await rewritten(sound, (document) => {
      for (const weights of primitivesOf(document).map((primitive) => primitive.getAttribute('WEIGHTS_0')))
        for (let vertex = 0; vertex < weights.getCount(); vertex++) {
          const own = weights.getElement(vertex, []);
          weights.setElement(
            vertex,
            own.map((_, at) => Number(at === own.indexOf(Math.max(...own)))),
          );
        }
    });
    expect(await changeOf(sound, after)).toMatchObject({
      changes: { surface: { influences: { before: 2, after: 1 } } },
    });
    expect(regressionsIn(await changeOf(sound, after))).toEqual(['warning fewer-influences']);
  });

  it('warns of a part that no longer follows its morph', async () => {
    const after = await rewritten(faced, (own) =>
      primitivesOf(own)[1].listTargets()[0].getAttribute('POSITION').getArray().fill(0),
    );
    expect(regressionsIn(await changeOf(faced, after))).toEqual(['warning morph-detached']);
  });
});

describe('a changed rig', () => {
  it('blocks in other units, with the ratio', async () => {
    const after = await rewritten(sound, (own) => nodeNamed(own, 'root').setScale([100, 100, 100]));
    expect((await changeOf(sound, after)).findings).toContainEqual(
      expect.objectContaining({ code: 'size', severity: 'error', value: expect.closeTo(100, 1) }),
    );
  });

  it('blocks where scale keys give the other units, and not where they are taken out', async () => {
    const keyed = await rewritten(sound, (document) => {
      const keys = (type, values) =>
        document
          .createAccessor('', document.getRoot().listBuffers()[0])
          .setType(type)
          .setArray(Float32Array.from(values));
      for (const animation of document.getRoot().listAnimations()) {
        const sampler = document
          .createAnimationSampler()
          .setInput(keys('SCALAR', [0]))
          .setOutput(keys('VEC3', [3, 3, 3]));
        const channel = document
          .createAnimationChannel()
          .setTargetNode(nodeNamed(document, 'root'))
          .setTargetPath('scale');
        animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
      }
    });
    const grown = await changeOf(sound, keyed);
    expect(regressionsIn(grown)).toEqual(['error size']);
    expect(grown.findings[0].value).toBeCloseTo(3, 2);
    expect(regressionsIn(await changeOf(keyed, sound))).toEqual(['warning size']);
  });

  it.each([
    ['turned', (node) => node.setRotation([0, 1, 0, 0]), 180],
    ['moved', (node) => node.setTranslation([2, 0, 0]), 2],
  ])('warns of a model that is %s as a whole, though it has one clip', async (_, place, value) => {
    const before = await hero('Walk');
    const after = await rewritten(before, (document) => {
      const [scene] = document.getRoot().listScenes();
      const holder = place(document.createNode('Armature'));
      for (const node of scene.listChildren()) holder.addChild(node);
      scene.addChild(holder);
    });
    expect((await changeOf(before, after)).findings.filter(({ rule }) => rule === 'regression')).toMatchObject([
      { code: 'placement', severity: 'warning', value: expect.closeTo(value, 2) },
    ]);
  });

  it('with other axes warns, and blocks where another file’s clips no longer fit', async () => {
    const random = seededRandom(3);
    const after = turnAxes(createCharacter(ACTS), () => randomTurn(random));
    const alone = await changeOf(sound, after);
    expect([regressionsIn(alone), alone.changes.clips.map(({ status }) => status)]).toEqual([
      ['warning axes'],
      ['same', 'same', 'same'],
    ]);
    const beside = { 'jump.glb': createCharacter(['Jump'], { mesh: false }), 'other.glb': sound };
    expect((await changeOf(sound, after, { beside })).findings[0]).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('no longer fits jump.glb, which did not change'),
    });
  });
});
