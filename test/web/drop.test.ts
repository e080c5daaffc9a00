import { readFileSync, truncateSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { FIREFOX, launchChromium, launchFirefox } from '../../bench/pages.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { asciiFbx, binaryFbx } from '../../fixtures/fbx-records.js';
import { alone, DROP_PAGE, useBrowser } from '../support/browser.js';
import { asGltf, hasBrowser, hasCorpus, hero, judge, QUICK, scratch } from '../support/helpers.js';
import { bothWays, keyedHero } from '../support/sets.js';

const sunk = await hero({ act: 'Walk', defect: 'sunk', amount: 0.07 });

/** Drags files or folders from disk onto the page. */
async function drop(page, files) {
  const session = await page.createCDPSession();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 200, data });
}

async function everyFormat() {
  const { json, bin } = asGltf(await hero({ act: 'Walk', defect: 'cutShort', amount: 0.3 }));
  json.buffers[0].uri = 'data/cut%20short.bin';
  const real = hasCorpus
    ? corpusFiles('**/*.{vrm,vrma}').map((path) => [`pack/real.${path.split('.').at(-1)}`, readFileSync(path)])
    : [];
  const states = { idle: { clip: 'Idle' }, wave: { clip: 'Wave' } };
  return {
    ...Object.fromEntries(real),
    'pack/sunk.glb': sunk,
    'pack/set.glb': await keyedHero('Idle', 'Wave'),
    'pack/gltf/cut.gltf': json,
    'pack/gltf/data/cut short.bin': bin,
    'pack/binary.FBX': binaryFbx(fbxCharacter({ Idle: 'WalkForward' })),
    'pack/text.fbx': asciiFbx(fbxCharacter({ Walk: 'Wave' }, { mesh: false })),
    'pack/walk.bvh': bvhClip('Wave'),
    'pack/broken.glb': sunk.subarray(0, 500),
    'pack/motionqc.config.json': {
      rules: { 'ground-penetration': 'warning' },
      stateSets: { hero: { files: ['set.glb'], states, transitions: bothWays('idle', 'wave', { crossfade: 0 }) } },
    },
  };
}

function findingsIn({ summary, files, sets }) {
  const told = ({ findings }) => findings.map(({ rule, severity, frame, message }) => [rule, severity, frame, message]);
  return {
    summary,
    sets: sets.map(told),
    files: files.map((file) => [file.path, file.error, told(file), file.clips.map(told)]),
  };
}

describe.skipIf(!hasBrowser)('dist/studio.html, from disk and offline', () => {
  const open = useBrowser();

  it('gives the findings of the CLI for a dropped folder of every format with its config, and saves them', async () => {
    const folder = scratch(await everyFormat());
    const { page, shows, downloaded } = await open(DROP_PAGE);
    await page.$eval('#working', (working) => {
      const said = Object.assign(window, { said: [] }).said;
      new MutationObserver(() => said.push(working.textContent)).observe(working, { childList: true, subtree: true });
    });
    await drop(page, [folder.path('pack')]);
    await folder.run(['check', 'pack', '--config', 'pack/motionqc.config.json', ...QUICK]);
    await shows('#verdict .badge, .weights', ['FAIL', 'Wave 100%']);
    expect((await page.evaluate(() => window.said)).join()).toMatch(/Checking file 2 of \d/);
    const report = JSON.parse(await downloaded('#save-json', 'report.json'));
    expect(findingsIn(report)).toEqual(findingsIn(folder.json()));
    expect(report.summary).toMatchObject({ failedSets: 1, files: hasCorpus ? 9 : 7 });

    const saved = await open(
      `${alone(await downloaded('#save-page', 'report.html'))}#file=pack/gltf/cut.gltf&clip=Walk`,
    );
    await saved.atFrame(0);
    await saved.shows('#clip a.finding b', ['loop-seam']);
  });

  it('refuses a file that is too large, takes a config by itself, and downloads a repair', async () => {
    const folder = scratch({
      'hero.glb': sunk,
      'huge.glb': sunk,
      'motionqc.config.json': { rules: { 'ground-penetration': 'warning' } },
    });
    truncateSync(folder.path('huge.glb'), 2e9);
    const { page, shows, downloaded } = await open(DROP_PAGE);
    const choose = async (name) => (await page.$('#files')).uploadFile(folder.path(name));
    await choose('huge.glb');
    await shows('#banner', [expect.stringMatching(/LIMIT_EXCEEDED huge.glb is 2(.0)? GB.*limit is 256 MB/)]);
    await choose('hero.glb');
    await shows('#verdict .badge, #banner p', ['FAIL']);

    await page.click('a.finding');
    await page.locator('.preview-repair').click();
    await page.waitForSelector('#save-repair');
    expect((await judge(await downloaded('#save-repair', 'hero.fixed.glb'))).verdict).toBe('pass');
    await choose('motionqc.config.json');
    await shows('#verdict .badge', ['PASS']);
  });
});

describe.for([
  ['Chromium', launchChromium, hasBrowser],
  ['Firefox', launchFirefox, FIREFOX],
])('what the drop page holds, in %s', ([, launch, isThere]) => {
  const open = useBrowser(launch);

  it.skipIf(!isThere)('is listed and can be removed, and no verdict outlives it', async () => {
    const { json, bin } = asGltf(sunk);
    json.buffers[0].uri = 'data/sunk.bin';
    const folder = scratch({
      'sunk.gltf': json,
      'sunk.bin': bin,
      'sound.glb': await hero('Wave'),
      'hero.blend': 'BLENDER',
      'notes.txt': 'notes',
      'tsconfig.json': { extends: './base.json', compilerOptions: {} },
      'motionqc.config.json': { rules: { 'ground-penetration': 'warning' } },
    });
    const { page, shows, texts } = await open(DROP_PAGE);
    const choose = async (...names) => (await page.$('#files')).uploadFile(...names.map((name) => folder.path(name)));
    const holds = (...lines) =>
      shows(
        'body:not(.busy) :is(#verdict .badge, #held li > :is(b, span))',
        lines.flatMap((line) => line.split(': ')),
      );

    await choose('sound.glb', 'notes.txt', 'tsconfig.json');
    await holds('PASS', 'sound.glb: model', 'notes.txt: not checked', 'tsconfig.json: not used');
    expect(await texts('.notice')).toEqual([expect.stringMatching(/^Not checked: notes.txt/)]);
    await choose('hero.blend');
    await holds('hero.blend: not checked');
    expect(await texts('h1, .notice, .card')).toEqual([
      'Nothing was checked',
      expect.stringContaining('Export a .blend'),
    ]);

    await choose('sunk.bin', 'motionqc.config.json');
    await shows('#held summary', ['This page holds 0 models, motionqc.config.json, 2 other files']);
    await choose('sunk.gltf');
    await holds('PASS', 'motionqc.config.json: config', 'sunk.gltf: model', 'sunk.bin: used');
    expect(await texts('h1 + span')).toEqual([expect.stringContaining('motionqc.config.json, over recommended')]);
    await page.click('[aria-label="Remove motionqc.config.json"]');
    await holds('FAIL', 'sunk.gltf: model', 'sunk.bin: used');

    await page.click('h3 a');
    await choose('sound.glb');
    await shows('body:not(.busy) :is(#missing, #clip, .card b)', ['Wave']);
    await page.click('[aria-label="Remove sound.glb"]');
    await shows('h1, #verdict .badge, #held li, .notice', ['motionqc']);
  });
});
