import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { FIREFOX, launchFirefox } from '../../bench/pages.js';
import { DROP_PAGE, eventually, studioIn, useBrowser } from '../support/browser.js';
import { asGltf, hasBrowser, hero, QUICK, scratch } from '../support/helpers.js';

const SUNK = { act: 'Walk', defect: 'sunk', amount: 0.07 };
const [sound, sunk] = [await hero('Walk'), await hero(SUNK)];

async function hipsAt(glb, frame) {
  const reference = await playback(glb);
  reference.seek(0, frame / 30);
  return reference.position('pelvis');
}

/** The banner that `act` brings up, with any news beside it. The page notes it, since it may go before a test can look. */
async function nextBanner(page, act) {
  await page.evaluate(() => {
    new MutationObserver(() => {
      const said = [...document.querySelectorAll('#banner p, #overview:not([hidden]) .news')];
      window.firstSaid ||= said.map(({ textContent }) => textContent).join();
    }).observe(document.getElementById('banner'), { childList: true });
  });
  act();
  return (await page.waitForFunction(() => window.firstSaid)).jsonValue();
}

/** Opens a sound clip, exports it sunk, and previews and saves the repair. */
async function exportAndRepair(open) {
  const folder = scratch({ 'my clips/héro [1].glb': sound });
  const studio = await studioIn(folder, 'my clips');
  const opened = await open(studio.address);
  const { page, shows, atFrame, noted, tabTo } = opened;
  await page.locator('.card').click();
  await atFrame(0);
  for (const key of ['ArrowLeft', ']', '+']) await page.keyboard.press(key);
  await atFrame(30);
  const camera = await noted('camera');
  await page.evaluate(() => Object.assign(window, { isSamePage: true }));

  folder.write('my clips/héro [1].glb', sunk);
  await shows('#verdict .badge, #ghost-key', ['FAIL', 'previous export']);
  await shows('#clip .news li', [
    'newground-penetration in Walk',
    expect.stringContaining('lowest point is 12.3 cm lower'),
  ]);
  await atFrame(30);
  expect([await noted('camera'), await page.evaluate(() => window.isSamePage)]).toEqual([camera, true]);
  expect((await hipsAt(sunk, 30)).distanceTo(await noted('hips'))).toBeLessThan(1e-4);
  expect((await hipsAt(sound, 30)).distanceTo(await noted('ghostHips'))).toBeLessThan(1e-4);

  await tabTo('.preview-repair');
  await shows('#ghost-key', ['before the repair']);
  expect((await hipsAt(sound, 30)).distanceTo(await noted('hips'))).toBeLessThan(1e-3);
  await tabTo('#save-repair');
  await shows('#saved', ['Saved as my clips/héro [1].fixed.glb.']);
  await shows('h1', [expect.stringContaining('1 of 2 files failed')]);
  expect(folder.read('my clips/héro [1].glb').equals(sunk)).toBe(true);
  return { folder, studio, ...opened };
}

describe.skipIf(!hasBrowser)('the studio in Chromium', () => {
  const open = useBrowser();

  it('follows an export in place, repairs it, and says when it has stopped', async () => {
    const { folder, studio, page, trouble, texts, shows } = await exportAndRepair(open);
    await page.$eval('#undo', (undo) => undo.click());
    await shows('h1, #repair', [expect.stringContaining('1 of 1 file failed')]);

    folder.write('motionqc.config.json', '{ "rulez": {} }');
    await shows('#banner', [expect.stringMatching(/CONFIG_INVALID.*rules/s)]);
    folder.write('motionqc.config.json', {});
    await shows('#verdict .badge, #banner p', ['FAIL']);
    const banner = await nextBanner(page, () => folder.write('my clips/héro [1].glb', sound.subarray(0, 999)));
    expect(banner).toContain('Waiting for my clips/héro [1].glb');
    folder.write('my clips/héro [1].glb', sound);
    await page.keyboard.press('Escape');
    await eventually(async () => expect(await texts('.news li')).toContain('mendedground-penetration in Walk'));

    page.removeAllListeners('console');
    expect(trouble).toEqual([]);
    await studio.stop();
    await shows('#live', ['Stopped']);
  });

  it('says of each export what check --against says, and nothing of the exports before it', async () => {
    const folder = scratch({ 'clips/hero.glb': await hero('Idle', { ...SUNK, name: 'Creep' }, SUNK) });
    const studio = await studioIn(folder, 'clips');
    const { shows, texts } = await open(studio.address);
    await shows('#verdict .badge', ['FAIL']);

    // One failing clip is renamed and the other removed, so neither is mended.
    folder.write('before/hero.glb', folder.read('clips/hero.glb'));
    folder.write('clips/hero.glb', await hero('Idle', { ...SUNK, name: 'Stroll' }));
    await shows('.news > .heading .badge', ['broke something']);
    expect((await texts('.news')).join()).not.toMatch(/mended/i);
    await folder.run(['check', 'clips', '--against', 'before', ...QUICK]);
    const [{ against }] = (await (await fetch(`${studio.address}state.json`)).json()).exports;
    expect(against).toEqual(folder.json().files[0]);

    folder.write('clips/hero.glb', await hero('Idle', { act: 'Walk', name: 'Stroll' }));
    await shows('.news .badge', ['nothing broke', 'mended', 'moved']);
    folder.write('clips/hero.glb', await hero());
    await shows('.news .badge', ['broke something', 'error', 'removed', 'removed']);
    expect(await texts('.news.lost .finding')).toEqual([expect.stringMatching(/regression.*Idle, Stroll/)]);
  });

  it('takes a glTF and its buffer for one export, however far apart they are written', async () => {
    // The two have one layout, so that any mix of their halves can be read.
    const [good, bad] = [await hero({ ...SUNK, amount: 1e-5 }), sunk].map(asGltf);
    for (const { json } of [good, bad]) json.buffers[0].uri = 'hero.bin';
    const folder = scratch({ 'hero.gltf': good.json, 'hero.bin': good.bin });
    const studio = await studioIn(folder, '.');
    const { page, shows } = await open(studio.address);
    await shows('#verdict .badge', ['PASS']);

    const banner = await nextBanner(page, () => folder.write('hero.bin', bad.bin));
    expect(banner).toBe('Waiting for hero.gltf to be written in full.');
    folder.write('hero.gltf', bad.json);
    await shows('.news .badge', ['broke something', 'new', 'moved']);
    await shows('.failure .finding .tag', ['new', 'fixable']);

    // A buffer that stays alone is an export in the end. The glTF that comes even later is still part of it.
    folder.write('hero.bin', good.bin);
    await shows('.news .badge', ['nothing broke', 'mended', 'moved']);
    good.json.materials[0].name = 'Paint';
    folder.write('hero.gltf', good.json);
    await shows('.news .changes .badge', ['mended', 'contents', 'moved']);
  });
});

describe.skipIf(!FIREFOX)('Firefox', () => {
  const open = useBrowser(launchFirefox);

  it('follows an export in the studio, and repairs it', async () => {
    await exportAndRepair(open);
  });

  it('judges a file on the drop page, and plays its finding', async () => {
    const { page, shows, atFrame, noted } = await open(DROP_PAGE);
    await (await page.$('#files')).uploadFile(scratch().write('hero.glb', sunk));
    await shows('#verdict .badge, .finding b', ['FAIL', 'ground-penetration']);
    await page.locator('h3 a').click();
    await atFrame(0);
    expect((await hipsAt(sunk, 0)).distanceTo(await noted('hips'))).toBeLessThan(1e-4);
  });
});
