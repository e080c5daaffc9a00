import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { alone, PHONE, useBrowser } from '../support/browser.js';
import { hasBrowser, scratch } from '../support/helpers.js';
import { bothWays, keyedHero } from '../support/sets.js';

const WAVE = 'wave <b>';
const blend = [
  { clip: 'Idle', at: 0 },
  { clip: 'Walk', at: 1 },
];
const stateSets = {
  calm: { states: { idle: { clip: 'Idle' } }, transitions: [] },
  hero: {
    states: { idle: { clip: 'Idle' }, [WAVE]: { clip: 'Wave' }, move: { blend } },
    transitions: [...bothWays('idle', WAVE, { crossfade: 0 }), ...bothWays('idle', 'move', { crossfade: 0.4 })],
  },
};

describe.skipIf(!hasBrowser)('state sets on the page', () => {
  const open = useBrowser();

  it('are counted, filtered, drawn by verdict, and played with sliders as three.js plays their clips', async () => {
    const glb = await keyedHero('Idle', 'Walk', 'Wave');
    const folder = scratch({ 'hero.glb': glb, 'motionqc.config.json': { stateSets } });
    await folder.run(['check', '.', '--no-cache', '--no-sheets']);
    const { page, texts, shows, noted, tabTo } = await open(alone(folder.read('motionqc-report/report.html')), PHONE);
    expect(folder.json().summary).toMatchObject({ sets: 2, failedSets: 1, failedFiles: 0 });
    expect((await texts('section > h2')).slice(0, 2)).toEqual(['Failing state sets (1)', 'Passing state sets (1)']);
    expect(await page.$$eval('.graph .is-error', (all) => all.map((own) => own.textContent))).toEqual([
      `${WAVE} → idle fails`,
    ]);
    const [error] = folder.json().sets[1].findings;
    expect((await texts('.set > summary'))[0]).toContain(`1 error${error.rule}: ${error.message}`);
    const isInside = (svg) => {
      const [drawn, box] = [svg.getBBox(), svg.viewBox.baseVal];
      return drawn.y >= box.y && drawn.y + drawn.height <= box.y + box.height;
    };
    expect(await page.$eval('.graph svg', isInside)).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);

    await page.select('#status', 'fail');
    expect(await texts('.set summary b, .card b')).toEqual(['hero']);
    await page.select('#rule', 'transition-pop');
    await page.select('#status', '');
    expect(await texts('.set summary b, .card b')).toEqual(['hero']);

    // It opens on the cut that pops. The end of its time is past the cut.
    await shows('.weights', ['Wave 100%']);
    await tabTo('[data-key=Time]', 'End');
    await shows('.weights', ['Idle 100%']);

    await page.locator('.graph .state:last-of-type').click();
    await shows('.weights', ['Idle 50% · Walk 50%']);
    await page.reload();
    await shows('.weights', ['Idle 50% · Walk 50%']);
    await page.locator('[data-key=Phase]').fill('0.3');
    const reference = await playback(glb);
    const hipsOf = (clip) => {
      reference.seek(clip, 0.3 * reference.clips[clip].duration);
      return reference.position('pelvis').clone();
    };
    expect(
      hipsOf(0)
        .lerp(hipsOf(1), 0.5)
        .distanceTo(await noted('hips')),
    ).toBeLessThan(1e-4);
    await tabTo('[data-key=Blend]', 'End');
    expect(hipsOf(1).distanceTo(await noted('hips'))).toBeLessThan(1e-4);
    expect(hipsOf(0).distanceTo(hipsOf(1))).toBeGreaterThan(0.002);
  });

  it('draw "any state" only where it was declared, and no arrow behind a state, and say what was not judged', async () => {
    const calm = ['a', 'b with a long name', 'c', 'd'];
    const states = {
      ...Object.fromEntries(calm.map((name) => [name, { clip: 'Idle' }])),
      wave: { clip: 'Wave' },
      end: { clip: 'Idle' },
    };
    const fade = (from, to) => ({ from, to, crossfade: 0.5 });
    const ring = [...calm, 'wave'].flatMap((from, at, all) => [1, 3].map((step) => fade(from, all[(at + step) % 5])));
    const cuts = (...sources) => sources.map((from) => ({ from, to: 'end', crossfade: 0 }));
    const folder = scratch({
      'hero.glb': await keyedHero('Idle', 'Wave'),
      'motionqc.config.json': {
        stateSets: {
          apart: { states, transitions: [...ring, ...cuts(...calm, 'wave'), fade('c', 'c')] },
          once: { states: { ...states, lost: { clip: 'Gone' } }, transitions: [fade('*', 'end'), ...cuts('wave')] },
        },
      },
    });
    await folder.run(['check', '.', '--no-cache', '--no-sheets', '--no-models']);
    const { page, texts, shows } = await open(alone(folder.read('motionqc-report/report.html')));
    const drawn = await page.$$eval('.graph svg', (graphs) =>
      graphs.map((svg) => {
        const boxes = [...svg.querySelectorAll('rect')].map((box) => box.getBBox());
        const isBehind = ({ x, y }) =>
          boxes.some(
            (box) => x > box.x + 1 && x < box.x + box.width - 1 && y > box.y + 1 && y < box.y + box.height - 1,
          );
        const points = [...svg.querySelectorAll('.line')].flatMap((line) =>
          Array.from({ length: 100 }, (_, at) => line.getPointAtLength((at / 100) * line.getTotalLength())),
        );
        const intoEnd = [...svg.querySelectorAll('.transition title')].map((own) => own.textContent.split('\n'));
        return {
          behind: points.filter(isBehind).length,
          hasAny: svg.querySelector('.wildcard') !== null,
          arrows: intoEnd.filter(([first]) => first.includes('→ end')).sort(),
        };
      }),
    );
    const passing = calm.map((name) => `${name} → end passes`);
    expect(drawn).toEqual([
      { behind: 0, hasAny: false, arrows: [...passing, 'wave → end fails'].map((own) => [own]) },
      { behind: 0, hasAny: true, arrows: [passing, ['lost → end not judged'], ['wave → end fails']] },
    ]);

    await page.click('[data-key=unplayed] summary');
    await page.click('[data-key=unplayed] a');
    await shows('.chosen-part > div > p:not(.muted)', ['Not judged, because a clip is missing.']);
    await page.goto(page.url().replace(/part=[^&]*/, 'part=nowhere'));
    expect(await texts('#missing')).toEqual(['This report has no "nowhere" in the state set once.']);
  });
});
