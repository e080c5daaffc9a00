import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { randomTurn, savePosed, turnAxes } from '../../../fixtures/same-body.js';
import { splitContainer } from '../../../src/core/formats/gltf/container.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { writeAsset } from '../../../src/core/formats/write.js';
import { packFiles } from '../../../src/core/operations/pack.js';
import { hero, nodeNamed, open, projectWith, SEEDED, scratch } from '../../support/helpers.js';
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
