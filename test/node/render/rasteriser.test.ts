import sharp from 'sharp';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { hasBrowser, hero, scratch } from '../../support/helpers.js';

const MIRRORED_REPEAT = 33648;

/** A character in a chequered texture whose clear squares are cut out, or not, as `alphaMode` says. */
async function textured(alphaMode, wrap) {
  const document = createCharacter(['Wave']);
  const squares = [
    [220, 40, 40, 255],
    [40, 200, 60, 0],
    [30, 60, 220, 255],
    [240, 220, 30, 255],
  ].flat();
  const image = await sharp(Buffer.from(squares), { raw: { width: 2, height: 2, channels: 4 } })
    .resize(64, 32, { kernel: 'nearest', fit: 'fill' })
    .png()
    .toBuffer();
  const texture = document.createTexture().setImage(image).setMimeType('image/png');
  for (const material of document.getRoot().listMaterials()) {
    material.setBaseColorFactor([1, 1, 1, 1]).setBaseColorTexture(texture).setAlphaMode(alphaMode).setDoubleSided(true);
    if (wrap) material.getBaseColorTextureInfo().setWrapS(wrap).setWrapT(wrap);
  }
  for (const primitive of document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives())) {
    const positions = primitive.getAttribute('POSITION').getArray();
    const uvs = positions.filter((_, at) => at % 3 < 2).map((metres) => metres * 1.7);
    primitive.setAttribute('TEXCOORD_0', document.createAccessor().setType('VEC2').setArray(uvs));
  }
  return writeGlb(document);
}

/** The share of a picture's pixels that differ plainly from another's, once a blur has hidden where samples lie. */
async function shareUnlike(paths) {
  const [a, b] = await Promise.all(paths.map((path) => sharp(path).removeAlpha().blur(1).raw().toBuffer()));
  expect(a.length).toBe(b.length);
  return a.filter((value, at) => Math.abs(value - b[at]) > 28).length / a.length;
}

it.skipIf(!hasBrowser)('draws in software what WebGL draws', async () => {
  const folder = scratch({
    'clips/sunk.glb': await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 }),
    'clips/opaque.glb': await textured('OPAQUE'),
    'clips/cut-out.glb': await textured('MASK', MIRRORED_REPEAT),
    'clips/bones.bvh': bvhClip('Wave'),
    'sound.glb': await hero('Walk'),
  });
  for (const graphics of ['software', 'webgl']) {
    const env = { MOTIONQC_GRAPHICS: graphics };
    await folder.run(['check', 'clips', '--no-cache', '--no-html', '--out', graphics], env);
    await folder.run(['diff', 'sound.glb', 'clips/sunk.glb', '--out', `${graphics}/ghost`], env);
  }
  const sheets = globSync('**/*.png', { cwd: folder.path('software') }).sort();
  expect(sheets).toHaveLength(5);
  for (const sheet of sheets)
    expect(await shareUnlike(['software', 'webgl'].map((own) => folder.path(`${own}/${sheet}`))), sheet).toBeLessThan(
      0.001,
    );
  // The measure does tell pictures apart.
  const pair = ['opaque', 'cut-out'].map((name) => folder.path(`software/sheets/${name}/Wave.png`));
  expect(await shareUnlike(pair)).toBeGreaterThan(0.01);
});
