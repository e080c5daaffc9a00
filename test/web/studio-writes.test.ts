import { existsSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startCommand } from '../../bench/pages.js';
import { eventually, studioIn, useBrowser } from '../support/browser.js';
import { hasBrowser, hero, QUICK, scratch } from '../support/helpers.js';

const SUNK = { act: 'Walk', defect: 'sunk', amount: 0.07 };
const GLITCH = { act: 'Wave', defect: 'limbSpin', amount: 110, frame: 28 };
const clipAt = ({ address }, file, clip) => `${address}#file=${file}&clip=${encodeURIComponent(clip)}`;

/** The page is built anew as each state comes, so the element is found and clicked in one step. */
const clickerOf = (page) => (selector) =>
  page.waitForFunction(
    (own) => {
      const found = [...document.querySelectorAll<HTMLElement>(own)].find((element) => element.checkVisibility());
      found?.click();
      return found !== undefined;
    },
    {},
    selector,
  );

describe.skipIf(!hasBrowser)('what the studio writes', () => {
  const open = useBrowser();

  it('saves what fix makes of the whole file, with all that was accepted for it, as FBX for an FBX', async () => {
    const folder = scratch({
      'source.glb': await hero(
        SUNK,
        { ...SUNK, name: 'Stroll' },
        { act: 'Walk', name: 'Bird', defect: 'kneesBackward', amount: 1 },
      ),
      'motionqc.config.json': { overrides: [{ files: '/clips/hero.fbx', clips: 'Bird', kind: 'loop' }] },
    });
    await folder.run(['convert', 'source.glb', '--out', 'clips/hero.fbx']);
    const studio = await studioIn(folder, 'clips');
    const { page, shows } = await open(clipAt(studio, 'clips/hero.fbx', 'Bird'));
    const click = clickerOf(page);
    await click('.intended');
    await click('.write');
    await shows('#clip h2 .badge', ['CLIP OK']);

    await page.keyboard.press('Escape');
    await click('.repair-all');
    await shows('#repair .heading', ['Preview of the repairfile would pass']);
    await shows('#repair figcaption, #save-repair', [
      'motionqc.config.json',
      'motionqc.baseline.json',
      'Save as hero.fixed.fbx',
    ]);
    await click('#save-repair');
    await shows('h1', [expect.stringContaining('1 of 2 files failed')]);
    const [copy] = (await studio.report()).files.filter(({ path }) => path === 'clips/hero.fixed.fbx');
    expect(copy.clips[2].findings).toContainEqual(expect.objectContaining({ rule: 'joint-limit', baselined: 'error' }));
    await folder.run(['fix', 'clips/hero.fbx', '--out', 'fixed.fbx']);
    expect(folder.read('clips/hero.fixed.fbx').equals(folder.read('fixed.fbx'))).toBe(true);

    await click('#undo');
    await shows('h1', [expect.stringContaining('1 of 1 file failed')]);
    expect(folder.json('motionqc.baseline.json').findings.map(({ file }) => file)).not.toContain(
      'clips/hero.fixed.fbx',
    );
    await click('.preview-repair');
    await shows('#repair .badge', ['file would pass']);
    await page.evaluate(() =>
      Object.assign(document.getElementById('repair-format'), { value: '.glb' }).dispatchEvent(new Event('change')),
    );
    await shows('#save-repair', ['Save as hero.fixed.glb']);
  });

  it('keeps a repaired body in view, and no repair past its export or its studio', async () => {
    const [far, sunk] = [await hero({ act: 'Walk', defect: 'hipsUnit', amount: 100 }), await hero(SUNK)];
    const folder = scratch({ 'hero.glb': far });
    const studio = await studioIn(folder, '.');
    const { page, shows, texts, noted, atFrame, trouble } = await open(clipAt(studio, 'hero.glb', 'Walk'));
    const click = clickerOf(page);
    await atFrame(0);
    expect((await noted('camera')).y).toBeGreaterThan(5);
    await click('.preview-repair');
    await shows('#ghost-key', ['before the repair']);
    expect([(await noted('hips')).y < 1.5, (await noted('camera')).y < 4]).toEqual([true, true]);

    // The answer is held back until the next export has been shown.
    await click('#discard-repair');
    await page.evaluate(() => {
      const fetchNow = fetch;
      const held = new Promise((release) => Object.assign(window, { release }));
      window.fetch = (path, init) => {
        const answer = fetchNow(path, init);
        return path === '/repair' ? answer.finally(() => Object.assign(window, { isHeld: true }) && held) : answer;
      };
    });
    await click('.preview-repair');
    await page.waitForFunction(() => window.isHeld);
    folder.write('hero.glb', sunk);
    await shows('#clip .news .changes .badge', ['new', 'mended', 'moved']);
    await page.evaluate(() => window.release());
    await page.keyboard.press('ArrowRight');
    await atFrame(1);
    expect(await texts('#clip h2 .badge, #repair, #overtaken')).toEqual(['FAIL', expect.stringContaining('closed')]);

    await click('.preview-repair');
    await shows('#clip h2 .badge', ['PREVIEW']);
    page.removeAllListeners('console');
    expect(trouble).toEqual([]);
    await studio.stop();
    await click('#save-repair');
    await shows('#repair .error', [expect.stringContaining('The studio has stopped. Run "motionqc studio" again')]);
    await shows('.screen p', [expect.stringContaining('The studio has stopped.')]);
    folder.write('hero.glb', await hero({ ...GLITCH, name: 'Walk' }));
    const again = startCommand(['studio', '--port', new URL(studio.address).port, '--no-open'], folder.path());
    onTestFinished(() => again.stop());
    await shows('#clip h2 .badge, #repair, #banner p', ['FAIL']);
    expect(await texts('#clip .finding b')).toContain('pose-pop');
    await atFrame(1);
  });

  it('shows each declaration first, adds it to what the config has, and undoes it', async () => {
    const config = '{\n  // Ours.\n  "overrides": [\n    { "clips": "Run", "speed": 4 } // As in the game.\n  ]\n}\n';
    const name = 'Wave [1] *';
    const folder = scratch({ 'a [b].glb': await hero(SUNK, { ...GLITCH, name }), 'motionqc.config.json': config });
    const written = () => folder.read('motionqc.config.json').toString();
    const studio = await studioIn(folder, '.');
    const { page, shows, texts, trouble } = await open(clipAt(studio, 'a [b].glb', name));
    const click = clickerOf(page);
    await click('.intended');
    await click('.declaring [value="rule"]');
    await shows('.declaring ins', [expect.stringContaining('"pose-pop": "info"')]);
    expect(written()).toBe(config);
    // The export of another file leaves the form as it is.
    folder.write('other.glb', await hero('Idle'));
    await shows('h1', [expect.stringContaining('1 of 2 files failed')]);
    const [shown] = await texts('.declaring ins');
    await click('.write');
    await shows('#clip h2 .badge', ['CLIP OK']);
    expect(written()).toBe(config.replace(' // As in the game.', `, // As in the game.\n${shown}`));

    // A fact joins the override that its clip has.
    const kind = '#facts tr:has([data-key="kind loop"]) td:nth-of-type(2)';
    await shows(kind, [expect.stringMatching(/^\d+%, (motion|name)$/)]);
    await click('[data-key="kind one-shot"]');
    await shows(kind, ['100%, declared']);
    const declared = written();
    expect(declared.split('\n')[4]).toBe(shown.replace(/ }$/, ', "kind": "one-shot" }'));

    await page.goto(clipAt(studio, 'a [b].glb', 'Walk'));
    await shows('#clip h2', ['FAILWalk']);
    await click('.intended');
    await shows('.declaring figcaption', ['motionqc.baseline.jsonnew file']);
    await click('.write');
    await shows('#verdict .badge', ['PASS']);
    expect((await folder.run(['check', '.', ...QUICK])).code).toBe(0);
    await click('#undo');
    await shows('#verdict .badge, #written', ['FAIL', '2 changes']);
    expect(existsSync(folder.path('motionqc.baseline.json'))).toBe(false);

    // What was written by hand since is not lost to an undo.
    page.removeAllListeners('console');
    expect(trouble).toEqual([]);
    folder.write('motionqc.config.json', `${declared}// By hand.\n`);
    await click('#written');
    await click('#undo');
    await shows('#changes-bar .error', [expect.stringContaining('motionqc.config.json has changed since')]);
    folder.write('motionqc.config.json', declared);
    await click('#undo');
    await shows('#written, #undo', ['1 change']);
    await click('#written');
    await click('#undo');
    await eventually(() => expect(written()).toBe(config));
  });
});
