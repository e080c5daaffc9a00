import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { corpusFiles, corpusPath } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { addChannel } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, savePosed, turnAxes } from '../../../fixtures/same-body.js';
import { packFiles } from '../../../src/core/commands/pack/pack.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { splitContainer } from '../../../src/core/formats/gltf/container.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { writeAsset } from '../../../src/core/formats/write.js';
import { hasCorpus, hero, nodeNamed, open, projectWith, SEEDED, scratch } from '../../support/helpers.js';
import { retargeted } from '../retarget/support.js';

async function packed(clips, body) {
  const folder = scratch({ 'clips.glb': clips, 'body.glb': body });
  const job = { sources: [folder.path('clips.glb')], onto: folder.path('body.glb'), additive: true };
  return packFiles(await projectWith({}, folder), job);
}

/** A clip file: a skeleton with no mesh and no bind pose. */
function bareWalk() {
  const document = createCharacter(['WalkForward'], { mesh: false });
  document.getRoot().listSkins()[0].setInverseBindMatrices(null);
  return document;
}

function withRandomAxes(document, seed) {
  const random = seededRandom(seed);
  return turnAxes(document, () => randomTurn(random));
}

/** Every joint, and the skin's outline, is where the sample character's own walk has it. */
async function expectPlainWalk(glb) {
  const [result, truth] = [await playback(glb), await playback(await hero('WalkForward'))];
  for (const time of [0.2, 0.7]) {
    for (const player of [result, truth]) player.seek(0, time);
    for (const name of truth.names)
      expect(result.position(name).distanceTo(truth.position(name)), name).toBeLessThan(1e-4);
    for (const end of ['min', 'max']) expect(result.bounds()[end].distanceTo(truth.bounds()[end])).toBeLessThan(1e-4);
  }
}

describe('binding by name', () => {
  it('corrects for any joint axes on either side', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const [clips, body] = [withRandomAxes(bareWalk(), seed), withRandomAxes(createCharacter([]), seed + 1)];
        const { glb, sources } = await packed(await writeGlb(clips), await writeGlb(body));
        expect(sources[0].notes).toEqual([expect.stringContaining('other axes')]);
        await expectPlainWalk(glb);
      }),
      { ...SEEDED, numRuns: 5 },
    ));

  it('does the same for a lent mesh', async () => {
    const mesh = scratch().write('body.glb', await writeGlb(withRandomAxes(createCharacter([]), 1)));
    const { file } = await open(bareWalk(), { mesh });
    await expectPlainWalk(await writeAsset(file.body, file.character.model));
  });

  it('does not take a file saved posed for one with other axes', async () => {
    for (const frame of [0, 8])
      await expectPlainWalk((await packed(await writeGlb(savePosed(bareWalk(), frame)), await hero())).glb);
  });

  it('refuses a file that has both, since nothing then says how its joints lie', async () => {
    const clips = await writeGlb(savePosed(withRandomAxes(bareWalk(), 2), 8));
    await expect(packed(clips, await hero())).rejects.toMatchObject({
      code: 'SKELETON_MISMATCH',
      message: expect.stringContaining('other axes'),
    });
  });

  it.each([0.6, 1.25])('scales travel and height to the body, from a skeleton %f times its size', async (size) => {
    const document = bareWalk();
    for (const node of document.getRoot().listNodes())
      node.setTranslation(node.getTranslation().map((value) => value * size));
    for (const channel of document.getRoot().listAnimations()[0].listChannels()) {
      const output = channel.getSampler().getOutput();
      if (channel.getTargetPath() === 'translation') output.setArray(output.getArray().map((value) => value * size));
    }
    await expectPlainWalk((await packed(await writeGlb(document), await hero())).glb);
  });

  it('gives valid glTF on joints that are stored as matrices, as retargeting does', async () => {
    const document = withRandomAxes(createCharacter([]), 3);
    const { json, bin } = splitContainer(await writeGlb(document));
    for (const node of json.nodes.filter(({ mesh }) => mesh === undefined)) {
      const own = nodeNamed(document, node.name);
      const matrix = new Matrix4().compose(
        new Vector3(...own.getTranslation()),
        new Quaternion(...own.getRotation()),
        new Vector3(1, 1, 1),
      );
      Object.assign(node, { matrix: matrix.toArray(), translation: undefined, rotation: undefined });
    }
    const [walk, body] = [await hero('WalkForward'), packGlb(json, bin)];
    for (const { glb } of [await packed(walk, body), await retargeted(walk, body)]) {
      expect((await validateGltf(glb)).filter(({ severity }) => severity === 'error')).toEqual([]);
      await expectPlainWalk(glb);
    }
  });
});

describe('what a clip drives besides its joints', () => {
  /** The sample character with these morph targets, and a sword in its hand. */
  function equipped(targetNames, recipes = []) {
    const document = createCharacter(recipes);
    const mesh = document.getRoot().listMeshes()[0];
    for (const primitive of mesh.listPrimitives()) {
      const offsets = new Float32Array(primitive.getAttribute('POSITION').getCount() * 3).fill(1e-4);
      const accessor = createAccessor(document, 'VEC3', offsets);
      for (const name of targetNames)
        primitive.addTarget(document.createPrimitiveTarget(name).setAttribute('POSITION', accessor));
    }
    nodeNamed(document, 'hand_r').addChild(document.createNode('sword'));
    return document;
  }

  function acting() {
    const document = equipped(['smile', 'blink'], ['Wave']);
    const animation = document
      .getRoot()
      .listAnimations()[0]
      .setExtras({ events: ['hello'] });
    const face = document
      .getRoot()
      .listNodes()
      .find((node) => node.getMesh());
    const times = createAccessor(document, 'SCALAR', Float32Array.of(0, 1));
    addChannel(document, animation, face, 'weights', times, Float32Array.of(0, 0, 0.4, 1));
    addChannel(
      document,
      animation,
      nodeNamed(document, 'sword'),
      'translation',
      times,
      Float32Array.of(0, 0, 0, 0, 0.2, 0),
    );
    return writeGlb(document);
  }

  it('morph targets pair by name, a prop follows, and extras stay', async () => {
    const { glb, sources } = await packed(await acting(), await writeGlb(equipped(['blink', 'frown', 'smile'])));
    const result = await playback(glb);
    result.seek(0, 0.5);
    const [mesh] = result.scene.getObjectsByProperty('isMesh', true);
    expect(mesh.morphTargetInfluences).toEqual([0.5, 0, 0.2].map((weight) => expect.closeTo(weight, 5)));
    expect(result.position('sword').distanceTo(result.position('hand_r'))).toBeCloseTo(0.1, 5);
    expect([result.json.animations[0].extras.events, sources[0].warnings]).toEqual([['hello'], []]);
  });

  it('what the body lacks is named', async () => {
    const { sources } = await packed(await acting(), await hero());
    expect(sources[0].warnings).toEqual([
      expect.stringContaining('tracks of sword'),
      expect.stringContaining('morph weights of smile, blink'),
    ]);
  });

  const pack = async (sources, onto) => packFiles(await projectWith(), { sources, onto, additive: true });
  const pathsOf = ({ channels }) => channels.map(({ target }) => target.path);

  it.skipIf(!hasCorpus)(
    'the body’s own pointer tracks stay, and another file’s go to its material of that name',
    async () => {
      const [file, other] = ['ptr-mat.glb', 'good.glb'].map((name) => corpusPath('failing', 'formats', name));
      const { json } = splitContainer((await pack([file], file)).glb);
      expect(json.animations.map(pathsOf)).toEqual(Array(2).fill(expect.arrayContaining(['pointer'])));
      const { glb, leftOut } = await pack([file], other);
      expect(splitContainer(glb).json.animations.map(pathsOf)).toEqual(json.animations.map(pathsOf));
      expect(leftOut.filter(({ kind }) => kind !== 'clip')).toEqual([]);
    },
  );

  it.skipIf(!hasCorpus)('VRMA files stay one, with each clip’s expression and gaze', async () => {
    const [file] = corpusFiles('vrma-pixiv/test.vrma');
    const bytes = readFileSync(file);
    const { glb, errors } = await pack([file, scratch().write('again.vrma', bytes)]);
    const [before, after] = [new Uint8Array(bytes), glb].map((own) => splitContainer(own).json);
    const targetsOf = ({ channels }) => channels.map(({ target }) => `${target.node} ${target.path}`).sort();
    expect([after.extensions, errors]).toEqual([before.extensions, []]);
    expect(after.animations.map(targetsOf)).toEqual(Array(2).fill(targetsOf(before.animations[0])));
  });

  it.skipIf(!hasCorpus)('a character that was saved posed takes its own clips back from a file of clips', async () => {
    const [robot] = corpusFiles('threejs/RobotExpressive.glb');
    const clips = scratch().write('clips.glb', (await pack([robot])).glb);
    const [result, truth] = [await playback((await pack([clips], robot)).glb), await playback(readFileSync(robot))];
    for (const player of [result, truth]) player.seek(0, 0.6);
    for (const node of truth.nodes.keys())
      expect(result.position(node).distanceTo(truth.position(node))).toBeLessThan(1e-4);
  });
});
