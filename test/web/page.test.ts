import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { alone, eventually, PHONE, useBrowser } from '../support/browser.js';
import { hasBrowser, hero, scratch } from '../support/helpers.js';

const NAME = '</script><img src=x onerror="document.title=1">';
const LONG = 'Armature|Hero_Locomotion_Unarmed_Relaxed_Standing_Idle_Variation_';
const IDLES = Array.from({ length: 24 }, (_, at) => `${LONG}${at}`);
const RECIPES = [
  'Wave',
  { act: 'Idle', name: NAME, defect: 'limbSpin', amount: 80, frame: 23, joint: 'lowerarm_l' },
  { act: 'Walk', defect: 'cutShort', amount: 0.3 },
  { act: 'Walk', name: 'Sunk', defect: 'sunk', amount: 0.07 },
  { act: 'WalkForward', name: 'Flung', defect: 'rootSpike', amount: 3 },
];
const glb = await hero(...RECIPES);
const LISTED = '.failure h3, .card b';

async function reportOn(files, ...flags) {
  const folder = scratch(files);
  await folder.run(['check', '.', '--no-cache', ...flags]);
  return { html: folder.read('motionqc-report/report.html'), report: folder.json() };
}

/** Limits that are not the defaults, a file that fails as a whole, and one that cannot be read. */
const library = async () => ({
  'hero.glb': glb,
  'idles.glb': await hero(...IDLES.map((name) => ({ act: 'Idle', name }))),
  'lacking.bvh': bvhClip('Wave'),
  'broken.fbx': 'not a model',
  'motionqc.config.json': {
    // The idles are copies of one clip.
    rules: { 'ground-penetration': { maxDepth: 0.035 }, 'clip-content': 'off' },
    overrides: [{ files: 'lacking.bvh', requiredClips: ['Run'] }],
  },
});
let made: ReturnType<typeof reportOn> | undefined;

describe.skipIf(!hasBrowser)('report.html, from disk and offline', () => {
  const open = useBrowser();
  async function openReport(hash = '', viewport = undefined) {
    made ??= library().then((files) => reportOn(files, '--no-sheets'));
    const { html, report } = await made;
    return { report, ...(await open(alone(html) + hash, viewport)) };
  }

  it('lists failures first, with their sheets, and goes from a finding to its frame and joint', async () => {
    const few = await hero(...RECIPES.slice(0, 2));
    const { page, texts, atFrame, noted } = await open(alone((await reportOn({ 'hero.glb': few })).html));
    expect(await texts(LISTED)).toEqual([NAME, 'Wave']);
    await page.waitForFunction(() => document.querySelector('img.sheet').naturalWidth > 0);
    await page.click('a.finding[data-rule="pose-pop"]');
    await atFrame(23);
    const reference = await playback(few);
    reference.seek(1, 23 / 30);
    expect(reference.position('lowerarm_l').distanceTo(await noted('marked'))).toBeLessThan(1e-4);
    expect([await texts('#marked'), await page.title()]).toEqual([['lowerarm_l'], 'FAIL · motionqc']);
  });

  it('counts as report.json does, and lists no clip of a file that fails as a whole among the clean', async () => {
    const { page, report, texts } = await openReport();
    const { files, failedFiles, clips, failedClips } = report.summary;
    expect([failedFiles, failedClips]).toEqual([3, 4]);
    expect(await texts('section > h2')).toEqual([
      `Failing files (${failedFiles})`,
      `Failing clips (${failedClips})`,
      'Clips whose file fails as a whole (1)',
      `Clean clips (${clips - failedClips - 1})`,
      `Passing files (${files - failedFiles})`,
    ]);
    await page.select('#status', 'pass');
    expect(await texts('.file .line b')).toEqual(['idles.glb']);
    expect(await texts(LISTED)).toEqual(['Wave', ...IDLES]);
  });

  it('finds codes and messages, and shows long names whole', async () => {
    const { page, texts } = await openReport();
    const found = async (words) => {
      await page.locator('#search').fill(words);
      return texts(`${LISTED}, .file .line b`);
    };
    expect(await found('not_a_model')).toEqual(['broken.fbx']);
    expect(await found('could not be read')).toEqual(['broken.fbx']);
    expect(await found('unreadable')).toEqual(['broken.fbx']);
    expect(await found('UNDER the floor ball_')).toContain('Sunk');
    expect(await found('lowerarm_l pose-pop')).toEqual([NAME]);
    expect(await found('variation_17')).toEqual([IDLES[17]]);
    const isWhole = (name) => {
      const [own, card] = [name, name.closest('.card')].map((element) => element.getBoundingClientRect());
      return name.scrollWidth <= name.clientWidth && own.right <= card.right && own.bottom <= card.bottom;
    };
    expect(await page.$eval('.card:not([hidden]) b', isWhole)).toBe(true);
  });

  it('keeps the filter and the place through Back and a reload, and Next follows the filter', async () => {
    const { page, shows } = await openReport();
    await page.type('#search', 'variation_1');
    const card = `a[href*="Variation_17"]`;
    const top = () => page.$eval(card, (own) => Math.round(own.getBoundingClientRect().top));
    await page.$eval(card, (own) => own.scrollIntoView({ block: 'center' }));
    const before = await top();
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(100);
    await page.click(card);
    await page.reload();
    await shows('#place', ['9 of 11']);
    await page.goBack();
    await shows(LISTED, [IDLES[1], ...IDLES.slice(10, 20)]);
    expect(await top()).toBe(before);
    await page.reload();
    expect([await top(), await page.$eval('#search', (own) => own.value)]).toEqual([before, 'variation_1']);

    await page.click('a[href*="Variation_10"]');
    await page.click('#previous');
    await shows('#clip h2', [expect.stringMatching(/_1$/)]);
    await page.click('#next');
    await shows('#clip h2', [expect.stringMatching(/_10$/)]);
  });

  it('links to a finding by names, which hold in a later report with the clips in another order', async () => {
    const { page } = await openReport();
    const link = await page.$eval('a.finding[data-rule="loop-seam"]', (own) => own.hash);
    expect(link).toBe('#file=hero.glb&clip=Walk&finding=loop-seam');
    const later = await reportOn({ 'hero.glb': await hero(RECIPES[2], 'Wave') }, '--no-sheets', '--no-models');
    const { page: next, shows } = await open(alone(later.html) + link);
    await shows('#clip h2, [aria-current=true] b', ['FAILWalk', 'loop-seam']);
    await shows('.screen', [expect.stringContaining('--no-models')]);
    expect(later.html.includes('id="model-')).toBe(false);
    await next.goto(next.url().replace('loop-seam', 'jitter'));
    await shows('#missing, [aria-current=true]', ['This report has no finding "jitter" in Walk.']);
    await next.goto(next.url().replace('Walk', 'Gone'));
    await shows('#missing', ['This report has no clip "Gone" in hero.glb.']);
    await next.goto(`${next.url().split('#')[0]}#file=gone.glb`);
    await shows('#missing', ['This report has no file gone.glb.']);
  });

  it('leads with what a change broke, links each finding, and tells a fault that was there from a clean clip', async () => {
    const [, , cut, sunk] = RECIPES;
    const folder = scratch({
      'old/hero.glb': await hero(sunk, 'Walk', 'Wave'),
      'new/hero.glb': await hero(sunk, cut),
    });
    await folder.run(['check', 'new', '--against', 'old', '--no-cache', '--no-sheets', '--no-models']);
    const { page, texts, shows } = await open(alone(folder.read('motionqc-report/report.html')));
    expect(await texts('#change section:first-of-type :is(h2, .finding b)')).toEqual([
      'What broke (2)',
      'regression',
      'loop-seam',
    ]);
    await page.click('#change a.finding[data-rule=regression]');
    await shows('.file.current [aria-current=true] :is(b, .tag)', ['regression', 'new']);
    await page.goBack();
    await page.click('#change a.finding[data-rule=loop-seam]');
    await shows('#clip :is(h2, [aria-current=true] b)', ['FAILWalk', 'loop-seam']);
    await page.goBack();
    await page.type('#search', 'existing');
    await shows('#change, .card :is(b, .known)', ['Sunk', 'ground-penetration (existing)']);
  });

  it('draws on each plot the limit that the finding states, and holds the marked joint in the picture', async () => {
    const { page, report, texts, atFrame, noted } = await openReport('', PHONE);
    const { clips } = report.files.find(({ path }) => path === 'hero.glb');
    const limits = [];
    for (const { name, findings } of clips.filter(({ verdict }) => verdict === 'fail')) {
      const [{ rule, frame, message }] = findings;
      await page.goto(
        `${page.url().split('#')[0]}#${new URLSearchParams({ file: 'hero.glb', clip: name, finding: rule })}`,
      );
      await atFrame(frame);
      const { x, y } = await noted('markedAt');
      expect(Math.max(Math.abs(x), Math.abs(y)), name).toBeLessThan(0.85);
      for (const drawn of await texts(`.plot[data-rule="${rule}"] .limit`)) {
        limits.push(drawn);
        expect(message).toContain(`(${drawn.replace(' under', '')})`);
      }
    }
    expect(limits).toEqual(expect.arrayContaining([expect.stringMatching(/°$/), 'limit 3.5 cm under']));
  });

  it('plays on when Play is pressed before the model has loaded, and keeps the theme', async () => {
    const { page, shows } = await openReport();
    const loaded = await page.evaluate(() => {
      document.querySelector('a.finding[data-rule="pose-pop"]').click();
      document.querySelector('#play').click();
      return document.querySelector('canvas[data-frame]') !== null;
    });
    expect(loaded).toBe(false);
    await page.waitForSelector('canvas[data-frame]:not([data-frame="23"])');
    await shows('#play', ['Pause']);
    await page.click('#play');
    await page.click('#forward');
    await page.keyboard.press('Space');
    await shows('#play', ['Pause']);
    await page.click('#play');

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.click('#theme');
    const dark = await background();
    await page.reload();
    expect([dark === light, await background()]).toEqual([false, dark]);
    await page.click('#theme');
  });

  it('can be used by keyboard alone, and fits a phone', async () => {
    const { page, shows, tabTo, atFrame, noted } = await openReport('', PHONE);
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    expect(await width()).toBe(PHONE.width);
    await press('/');
    await page.keyboard.type('hero.glb');
    await press('Enter');
    await tabTo('a.finding[data-rule="pose-pop"]');
    await atFrame(23);
    const camera = await noted('camera');
    await press('ArrowRight', ']');
    await atFrame(24);
    expect(await noted('camera')).not.toEqual(camera);
    await eventually(() => expect(page.url()).toContain('frame=24'));
    await page.reload();
    await atFrame(24);
    await tabTo('.intended');
    await shows('.snippet pre', [expect.stringContaining('"pose-pop": "info"')]);
    expect(await width()).toBe(PHONE.width);

    await press('n', 's');
    await shows('#clip h2, #seam[aria-pressed=true], #play', ['FAILWalk', 'Pause', 'Seam']);
    await press('Escape');
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Walk');
  });
});
