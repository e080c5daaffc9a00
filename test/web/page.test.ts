import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { launchBrowser } from '../../src/node/render/browser.js';
import { findBrowser } from '../../src/node/render/find-browser.js';
import { hasBrowser, hero, scratch } from '../support/helpers.js';

const NAME = '</script><img src=x onerror="document.title=1">';
const glb = await hero(
  'Wave',
  { act: 'Idle', name: NAME, defect: 'limbSpin', amount: 80, frame: 23, joint: 'lowerarm_l' },
  { act: 'Walk', defect: 'cutShort', amount: 0.3 },
);

describe.skipIf(!hasBrowser)('report.html, from disk and offline', () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser(findBrowser());
  });
  afterAll(() => browser.close());

  async function openReport(...flags) {
    const folder = scratch({ 'hero.glb': glb });
    await folder.run(['check', '.', '--no-cache', ...flags]);
    // Away from its sheets, to show that it needs nothing beside it.
    const url = pathToFileURL(folder.write('alone/report.html', folder.read('motionqc-report/report.html'))).href;
    const page = await browser.newPage();
    const trouble = [];
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on(
      'request',
      (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || trouble.push(request.url()),
    );
    await page.setOfflineMode(true);
    await page.goto(url);
    const texts = (selector) =>
      page.$$eval(selector, (found) =>
        found.filter((element) => element.checkVisibility()).map((element) => element.textContent),
      );
    return { page, trouble, texts, folder, shown: (frame) => page.waitForSelector(`canvas[data-frame="${frame}"]`) };
  }

  it('lists failures first, filters, and goes from a finding to its frame and joint', async () => {
    const { page, trouble, texts, shown } = await openReport();
    expect(await texts('.failure h3, .card b')).toEqual([NAME, 'Walk', 'Wave']);
    await page.waitForFunction(() => document.querySelector('img.sheet').naturalWidth > 0);
    await page.keyboard.press('/');
    await page.keyboard.type('lowerarm');
    expect(await texts('.failure h3, .card b')).toEqual([NAME]);

    await page.click('a.finding[data-rule="pose-pop"]');
    await shown(23);
    const reference = await playback(glb);
    reference.seek(1, 23 / 30);
    const [x, y, z] = await page.$eval('canvas[data-frame]', (canvas) => canvas.dataset.marked.split(',').map(Number));
    expect(reference.position('lowerarm_l').distanceTo({ x, y, z })).toBeLessThan(1e-4);
    expect([await texts('#marked'), (await texts('.plot')).length]).toEqual([['lowerarm_l'], 4]);

    await page.keyboard.press('ArrowRight');
    await shown(24);
    await page.waitForFunction(() => location.hash.includes('frame=24'));
    await page.reload();
    await shown(24);
    await page.goto(page.url().replace('&q=lowerarm', ''));
    await page.keyboard.press('n');
    await shown(0);
    await page.keyboard.press('s');
    await page.waitForSelector('#seam[aria-pressed="true"]');
    await page.waitForFunction(() => document.querySelector('#play').textContent === 'Pause');
    await page.click('#theme');
    await shown(0);
    expect([await page.title(), trouble]).toEqual(['FAIL · motionqc', []]);
  });

  it('holds no model with --no-models, and says so', async () => {
    const { page, trouble, texts, folder } = await openReport('--no-models', '--no-sheets');
    expect(folder.read('alone/report.html').includes('id="model-')).toBe(false);
    await page.click('a.finding');
    await page.waitForSelector('.screen.empty');
    expect([await texts('.screen'), trouble]).toEqual([[expect.stringContaining('--no-models')], []]);
  });
});
