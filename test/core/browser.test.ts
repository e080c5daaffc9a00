import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, it, onTestFinished } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { launchChromium } from '../../bench/pages.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { binaryFbx } from '../../fixtures/fbx-records.js';
import { packagePath } from '../../src/node/package.js';
import { hasBrowser, hasCorpus, hero, QUICK, scratch } from '../support/helpers.js';

/** `motionqc/core` as a user's bundler gives it, run on files in Chromium: in the page, or in a worker of it. */
async function checkInBrowser(files, inWorker) {
  const { outputFiles } = await build({
    stdin: {
      contents: `import { checkBytes } from 'motionqc/core';
        const run = (files) => checkBytes(files.map(([name, bytes]) => ({ name, bytes: new Uint8Array(bytes) })));
        if (globalThis.document) globalThis.run = run;
        else onmessage = ({ data }) => run(data).then(postMessage, (error) => postMessage(String(error)));`,
      resolveDir: packagePath(),
    },
    bundle: true,
    platform: 'browser',
    minify: true,
    write: false,
    logLevel: 'silent',
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const plain = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  if (!inWorker) await page.addScriptTag({ content: outputFiles[0].text });
  return page.evaluate(
    async (given, script) => {
      if (!script) return JSON.parse(JSON.stringify(await globalThis.run(given)));
      const worker = new Worker(URL.createObjectURL(new Blob([script])));
      worker.postMessage(given);
      const { data } = await new Promise((resolve) => worker.addEventListener('message', resolve));
      return JSON.parse(JSON.stringify(data));
    },
    plain,
    inWorker && outputFiles[0].text,
  );
}

/** Engines differ in the last digits of their trigonometry, so numbers are compared to four. */
const findingsOf = ({ files }) =>
  files.map(({ path, verdict, error, skeletons, findings, clips }) =>
    JSON.parse(
      JSON.stringify(
        [path, verdict, error, skeletons, findings, clips.map((clip) => [clip.name, clip.findings])],
        (_, value) => (typeof value === 'number' ? Number(value.toPrecision(4)) : value),
      ),
    ),
  );

async function expectAsCli(files, inWorker) {
  const folder = scratch(files);
  await folder.run(['check', '.', ...QUICK]);
  expect(findingsOf(await checkInBrowser(files, inWorker))).toEqual(findingsOf(folder.json()));
  return folder.json();
}

describe.skipIf(!hasBrowser)('checkBytes in Chromium', () => {
  it.each([
    ['a page', false],
    ['a worker', true],
  ])('gives the CLI’s findings for GLB, binary FBX and BVH, in %s', async (_, inWorker) => {
    const { files } = await expectAsCli(
      {
        'hero.glb': await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 }, 'Wave'),
        'walk.fbx': binaryFbx(fbxCharacter({ Walk_Loop: 'Walk' })),
        'walk_loop.bvh': bvhClip('Wave'),
        'motionqc.config.json': JSON.stringify({ overrides: [{ files: ['*.fbx', '*.bvh'], floor: 0.3 }] }),
      },
      inWorker,
    );
    expect(files.map(({ format, verdict }) => [format, verdict])).toEqual([
      ['glb', 'fail'],
      ['fbx', 'fail'],
      ['bvh', 'fail'],
    ]);
  });

  it.skipIf(!hasCorpus)('does so for a compressed FBX, and for Draco with its neighbours', async () => {
    const paths = corpusFiles('**/CesiumMan/glTF-Draco/*', 'mesh2motion-cmu-fbx/*.fbx');
    const { files } = await expectAsCli(Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)])));
    expect(files.map(({ clips }) => clips.length > 0)).toEqual([true, true]);
  });
});
