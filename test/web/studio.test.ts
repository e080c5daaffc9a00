import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { FIREFOX, launchFirefox } from '../../bench/pages.js';
import { DROP_PAGE, eventually, studioIn, useBrowser } from '../support/browser.js';
import { hasBrowser, hero, scratch } from '../support/helpers.js';

const [sound, sunk] = [await hero('Walk'), await hero({ act: 'Walk', defect: 'sunk', amount: 0.07 })];

async function hipsAt(glb, frame) {
  const reference = await playback(glb);
  reference.seek(0, frame / 30);
  return reference.position('pelvis');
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

  it('follows an export in place, repairs it, declares it intended, and says when it has stopped', async () => {
    const { folder, studio, page, trouble, texts, shows, tabTo } = await exportAndRepair(open);
    await tabTo('#discard-repair');
    await tabTo('.intended');
    await eventually(async () => expect(await texts('.snippet pre')).toHaveLength(1));
    folder.write('motionqc.config.json', (await texts('.snippet pre'))[0]);
    await shows('#verdict .badge', ['PASS']);

    folder.write('motionqc.config.json', '{ "rulez": {} }');
    await shows('#banner', [expect.stringMatching(/CONFIG_INVALID.*rules/s)]);
    folder.write('motionqc.config.json', {});
    await shows('#verdict .badge, #banner p', ['FAIL']);
    folder.write('my clips/héro [1].glb', sound.subarray(0, 999));
    await shows('#banner', [expect.stringContaining('Waiting for my clips/héro [1].glb')]);
    folder.write('my clips/héro [1].glb', sound);
    await page.keyboard.press('Escape');
    await eventually(async () => expect(await texts('.news li')).toContain('mendedground-penetration in Walk'));

    page.removeAllListeners('console');
    expect(trouble).toEqual([]);
    await studio.stop();
    await shows('#live', ['Stopped']);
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
