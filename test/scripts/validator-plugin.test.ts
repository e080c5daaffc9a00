import { createRequire } from 'node:module';
import { build } from 'esbuild';
import fc from 'fast-check';
import { validateBytes } from 'gltf-validator';
import { expect, it } from 'vitest';
import { createCharacter } from '../../fixtures/character.js';
import { validatorPlugin } from '../../scripts/validator-plugin.js';
import { splitContainer } from '../../src/core/formats/gltf/container.js';
import { packGlb } from '../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { SEEDED, scratch } from '../support/helpers.js';

/** Interleaved vertices, of which one primitive's weights are bytes, its normals sparse, and a joint doubled. */
async function mixedFile() {
  const document = createCharacter(['Walk'], { mesh: 'tiny' });
  const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
  const weights = primitive.getAttribute('WEIGHTS_0');
  weights.setArray(Uint8Array.from(weights.getArray(), (weight) => Math.round(weight * 255))).setNormalized(true);
  primitive.getAttribute('JOINTS_0').setElement(7, [2, 3, 2, 0]);
  weights.setElement(7, [0.4, 0.2, 0.4, 0]);
  primitive.getAttribute('NORMAL').setSparse(true);
  return splitContainer(await writeGlb(document));
}

it('leaves the validator’s whole report as the package gives it, minified too', async () => {
  const outfile = scratch().path('validator.cjs');
  const entry = createRequire(import.meta.url).resolve('gltf-validator');
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    plugins: [validatorPlugin],
  });
  const bundled = createRequire(import.meta.url)(outfile);
  const { json, bin } = await mixedFile();
  const codes = new Set();
  const damage = fc.array(fc.tuple(fc.nat(bin.length - 1), fc.nat(255)), { minLength: 20, maxLength: 200 });
  await fc.assert(
    fc.asyncProperty(damage, async (changes) => {
      const damaged = Uint8Array.from(bin);
      for (const [at, byte] of changes) damaged[at] = byte;
      const glb = Uint8Array.from(packGlb(json, damaged));
      const expected = await validateBytes(glb, { writeTimestamp: false });
      expect(await bundled.validateBytes(glb, { writeTimestamp: false })).toEqual(expected);
      for (const { code } of expected.issues.messages) codes.add(code);
    }),
    { ...SEEDED, numRuns: 25 },
  );
  // The damage reaches each of the loops that were replaced.
  expect([...codes]).toEqual(
    expect.arrayContaining([
      'ACCESSOR_JOINTS_INDEX_DUPLICATE',
      'ACCESSOR_WEIGHTS_NON_NORMALIZED',
      'ACCESSOR_INDEX_OOB',
      'ACCESSOR_VECTOR3_NON_UNIT',
      'ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION',
    ]),
  );
});
