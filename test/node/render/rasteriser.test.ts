import { build } from 'esbuild';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { checkFile } from '../../../src/core/commands/check/check.js';
import { diffFiles } from '../../../src/core/commands/diff/diff.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { packagePath } from '../../../src/node/package.js';
import { Stage } from '../../../src/node/render/stage.js';
import { alone, useBrowser } from '../../support/browser.js';
import { hasBrowser, hero, projectWith, scratch } from '../../support/helpers.js';

const MIRRORED_REPEAT = 33648;
const visit = useBrowser();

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
async function shareUnlike(...images) {
  const [a, b] = await Promise.all(images.map((image) => image.clone().removeAlpha().blur(1).raw().toBuffer()));
  expect(a.length).toBe(b.length);
  return a.filter((value, at) => Math.abs(value - b[at]) > 28).length / a.length;
}

it.skipIf(!hasBrowser)('draws in software what WebGL draws', async () => {
  const folder = scratch({
    'sunk.glb': await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 }),
    'opaque.glb': await textured('OPAQUE'),
    'cut-out.glb': await textured('MASK', MIRRORED_REPEAT),
    'bones.bvh': bvhClip('Wave'),
    'sound.glb': await hero('Walk'),
  });
  const project = await projectWith({}, folder);
  const planned = {};
  for (const name of ['sunk.glb', 'opaque.glb', 'cut-out.glb', 'bones.bvh']) {
    const { model, sheets } = await checkFile(project, { path: folder.path(name), pictures: { sheets: true } });
    planned[name] = { models: [model], plan: sheets[0].plan };
  }
  const versions = { before: folder.path('sound.glb'), after: folder.path('sunk.glb') };
  const { models, sheets } = await diffFiles(project, { ...versions, tolerance: 0.001, sheets: true });
  planned.ghost = { models, plan: sheets[0].sheet.plan };

  const { page } = await visit(alone('<!doctype html>'));
  const bundled = await build({
    entryPoints: [packagePath('test/support/webgl-tiles.ts')],
    bundle: true,
    write: false,
  });
  await page.evaluate(bundled.outputFiles[0].text);
  const [stage, drawn] = [new Stage(), {}];
  for (const [name, { models, plan }] of Object.entries(planned)) {
    await stage.load(models);
    const raw = { width: plan.tile[0] * plan.shots.length, height: plan.tile[1] * plan.strips.length, channels: 3 };
    drawn[name] = sharp(stage.draw(plan).slice(), { raw });
    const glbs = models.map((glb) => Buffer.from(glb).toString('base64'));
    const png = await page.evaluate((...given) => drawInWebGl(...given), glbs, plan);
    expect(await shareUnlike(drawn[name], sharp(Buffer.from(png, 'base64'))), name).toBeLessThan(0.001);
  }
  // The measure does tell pictures apart.
  expect(await shareUnlike(drawn['opaque.glb'], drawn['cut-out.glb'])).toBeGreaterThan(0.01);
});
