import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { FIREFOX, launchChromium, launchFirefox } from '../../bench/pages.js';
import { SKIN_DEFECTS } from '../../fixtures/skin-defects.js';
import { alone, PHONE, useBrowser } from '../support/browser.js';
import { hasBrowser, hero, QUICK, scratch } from '../support/helpers.js';
import { seeded } from '../support/skin.js';

const LONG = 'W'.repeat(120);
const knees = await hero({ act: 'Walk', defect: 'kneesBackward' });

/** Expression tracks, with no mesh and no skeleton. */
const BLINK = {
  asset: { version: '2.0' },
  nodes: [{ name: 'blink' }],
  buffers: [
    {
      byteLength: 32,
      uri: `data:application/octet-stream;base64,${Buffer.from(Float32Array.of(0, 1, 0, 0, 0, 1, 0, 0).buffer).toString('base64')}`,
    },
  ],
  bufferViews: [{ buffer: 0, byteLength: 32 }],
  accessors: [
    { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
    { bufferView: 0, byteOffset: 8, componentType: 5126, count: 2, type: 'VEC3' },
  ],
  animations: [
    {
      name: 'Blink',
      samplers: [{ input: 0, output: 1 }],
      channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
    },
  ],
};

async function makeReport() {
  const folder = scratch({
    'known.glb': await hero({ act: 'Walk', name: 'Old', defect: 'sunk', amount: 0.07 }),
    'motionqc.config.json': { rules: { 'clip-content': 'off' } },
  });
  await folder.run(['check', '.', ...QUICK, '--update-baseline']);
  const files = {
    'knees.glb': knees,
    'torn.glb': await seeded(SKIN_DEFECTS.leftBehind, 0.3)(),
    'moves.glb': await hero(
      { act: 'Walk', defect: 'cutShort', amount: 0.3 },
      { act: 'Wave', name: 'Jump' },
      { act: 'Idle', name: LONG },
    ),
    'blink.gltf': BLINK,
    ...Object.fromEntries([1, 2, 3, 4].map((at) => [`broken-${at}.fbx`, 'not a model'])),
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  await folder.run(['check', '.', '--no-cache', '--no-sheets']);
  return { html: folder.read('motionqc-report/report.html').toString(), report: folder.json() };
}

/** The same page with many more clips, whose rows are of several heights. */
function crowded({ html, report }) {
  const [file] = report.files.filter(({ path }) => path === 'moves.glb');
  const [failing] = file.clips;
  const clips = Array.from({ length: 300 }, (_, at) => ({
    ...failing,
    name: `Clip ${at}`,
    findings: Array(1 + (at % 3)).fill(failing.findings[0]),
  }));
  const json = JSON.stringify({ ...report, summary: { ...report.summary, clips: 300 }, files: [{ ...file, clips }] });
  return html.replace(/(id="report">)[^<]*/, (_, start) => start + json);
}

/** In the page: the least contrast of any badge, by WCAG 2, with its text. */
function leastContrast() {
  const context = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const luminance = (colour) => {
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ratios = [...document.querySelectorAll('.badge')].map((badge) => {
    const { color, backgroundColor } = getComputedStyle(badge);
    const [text, ground] = [color, backgroundColor].map(luminance);
    return Math.max(text / ground, ground / text);
  });
  return Math.min(...ratios);
}

let made: ReturnType<typeof makeReport> | undefined;
const BROWSERS = [
  ['Chromium', launchChromium, hasBrowser],
  ['Firefox', launchFirefox, FIREFOX],
].filter(([, , isThere]) => isThere);

describe.skipIf(BROWSERS.length === 0)('report.html', () => {
  describe.each(BROWSERS)('in %s', (_, launch) => {
    const open = useBrowser(launch);
    async function openReport(viewport = undefined) {
      made ??= makeReport();
      const opened = await open(alone((await made).html), viewport);
      const follow = (hash) => opened.page.evaluate((own) => Object.assign(location, { hash: own }) && undefined, hash);
      return { ...opened, follow, report: (await made).report };
    }

    it('leads from a file to its clips and findings, and keeps the ring on its joint', async () => {
      const { page, report, texts, shows, atFrame, noted, follow } = await openReport();
      expect(await texts('section:first-child .line b, .more')).toEqual([
        'broken-1.fbx',
        'broken-2.fbx',
        'broken-3.fbx',
        'Show 4 more',
      ]);
      await follow('file=broken-4.fbx&finding=unreadable-file');
      await shows('.file.current :is(.line, [aria-current=true]) b', ['broken-4.fbx', 'unreadable-file']);

      expect(await page.$$eval('.notes .finding', (all) => all.length)).toBeGreaterThan(0);
      expect(await texts('.notes .finding')).toEqual([]);

      const [torn] = report.files.find(({ path }) => path === 'torn.glb').findings;
      await page.click('.file a.finding[data-rule=skin-tear]');
      await atFrame(torn.frame);
      expect(Object.values(await noted('marked'))).toEqual(torn.position);
      await shows('[aria-current=true] > span:nth-child(2)', [torn.message]);

      await page.click('#clip .top p a');
      await shows('.file.current .line b', ['torn.glb']);
      await page.click('.failing-clips a[href*=knees]');
      await page.click('#clip a.finding[data-rule=joint-limit]');
      const [{ joint, frame }] = report.files.find(({ path }) => path === 'knees.glb').clips[0].findings;
      await atFrame(frame);
      const [first, reference] = [await noted('marked'), await playback(knees)];
      await page.keyboard.press('Home');
      await atFrame(0);
      reference.seek(0, 0);
      expect(reference.position(joint).distanceTo(first)).toBeGreaterThan(0.05);
      expect(reference.position(joint).distanceTo(await noted('marked'))).toBeLessThan(1e-4);
    });

    it('puts names first, calls no known fault clean, explains an empty stage, and can be read on a phone', async () => {
      const { page, texts, shows, follow } = await openReport({ width: PHONE.width, height: PHONE.height });
      await page.type('#search', 'Jump');
      expect((await texts('.card b, .divider, .failure h3')).slice(0, 3)).toEqual([
        'Jump',
        'Not in the name, but in a finding',
        'Walk',
      ]);
      await follow('q=Old');
      await shows('section > h2, .rule', ['Clips with known faults (1)', 'ground-penetration (baseline)']);

      await follow('');
      await page.locator('.more').click();
      for (const theme of ['light', 'dark']) {
        await page.evaluate((own) => document.documentElement.setAttribute('data-theme', own), theme);
        expect(await page.evaluate(leastContrast), theme).toBeGreaterThanOrEqual(4.5);
      }
      const overflow = () =>
        page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
      expect(await overflow()).toBe(0);
      await follow('file=blink.gltf&clip=Blink');
      await shows('.screen', [expect.stringContaining('no mesh and no skeleton')]);
      await follow(`file=moves.glb&clip=${LONG}`);
      await shows('#clip h2', [expect.stringContaining(LONG)]);
      expect(await overflow()).toBe(0);
    });

    it('keeps its place in a long list through reloads, and shows a filter’s results from their top', async () => {
      made ??= makeReport();
      const { page } = await open(alone(crowded(await made)));
      const row = '.failure:has(a[href$="Clip+200"])';
      /** Once the rows near the screen have been laid out. */
      const top = () =>
        page.$eval(row, async (own) => {
          for (let frames = 0; frames < 6; frames++) await new Promise(requestAnimationFrame);
          return own.getBoundingClientRect().top;
        });
      await page.$eval(row, (own) => own.scrollIntoView({ block: 'center' }));
      await top();
      const before = await top();
      await page.waitForFunction(() => {
        const first = [...document.querySelectorAll('.failure')].find((own) => own.getBoundingClientRect().bottom > 0);
        return location.hash.endsWith(`.${Math.round(first.getBoundingClientRect().top)}`);
      });
      for (let reloads = 0; reloads < 2; reloads++) {
        await page.reload();
        expect(Math.abs((await top()) - before)).toBeLessThan(2);
      }
      await page.keyboard.press('/');
      await page.keyboard.type('clip');
      expect(await page.evaluate(() => scrollY)).toBe(0);
    });
  });
});
