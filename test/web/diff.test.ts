import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { diff } from '../../src/node/commands/diff.js';
import { alone, useBrowser } from '../support/browser.js';
import { hasBrowser, hero, scratch } from '../support/helpers.js';

const before = await hero('Wave', { act: 'Walk', name: 'Take_001' }, { act: 'Idle', defect: 'cutShort', amount: 0.4 });
const after = await hero('Wave', { act: 'WalkForward', name: 'Walk_Fwd' }, 'Idle');
const files = { 'old_hero.glb': before, 'hero.glb': after, 'broken.glb': before.subarray(0, 500) };

describe('diff', () => {
  const open = useBrowser();

  it.skipIf(!hasBrowser)(
    'says what changed, plays a pair overlaid with its difference, and leaves no stale sheet',
    async () => {
      const folder = scratch(files);
      const { stdout } = await folder.run(['diff', 'old_hero.glb', 'hero.glb', '--pair', 'Take_001=Walk_Fwd']);
      // The sample walks at 1 m/s, and its idle of 60 frames was cut by 40%.
      expect(stdout).toContain('Take_001 → Walk_Fwd: was in place, now travels 1 m/s');
      expect(stdout).toMatch(/Idle: .*24 frames longer/);
      expect(stdout).toContain('2 of 3 clips changed');
      expect(folder.read('motionqc-diff/diff.md').toString()).toMatch(
        /^## old_hero.glb → hero.glb.*\| Take_001 → Walk_Fwd \|/s,
      );

      const { page, shows, atFrame, noted } = await open(alone(folder.read('motionqc-diff/diff.html')));
      await shows('aside b', ['Idle', 'Take_001 → Walk_Fwd', 'Wave']);
      await page.keyboard.press('n');
      await atFrame(30);
      await shows('.plot figcaption', [expect.stringMatching(/^Difference.*1 m/)]);
      const [old, now] = [await playback(before), await playback(after)];
      for (const player of [old, now]) player.seek(1, 0.5);
      await page.locator('#scrub').fill('15');
      await atFrame(15);
      expect(now.position('pelvis').distanceTo(await noted('hips'))).toBeLessThan(1e-4);
      expect(old.position('pelvis').distanceTo(await noted('ghostHips'))).toBeLessThan(1e-4);

      folder.write('motionqc-diff/sheets/mine.png', '');
      expect(readdirSync(folder.path('motionqc-diff/sheets'))).toHaveLength(3);
      await diff(folder.path('hero.glb'), folder.path('hero.glb'), { out: folder.path('motionqc-diff'), html: false });
      expect(readdirSync(folder.path('motionqc-diff/sheets'))).toEqual(['mine.png']);
      expect(existsSync(folder.path('motionqc-diff/diff.html'))).toBe(false);
    },
  );

  it('names a file that it cannot read, and a clip that it cannot pair', async () => {
    const folder = scratch(files);
    const failure = async (...args) => (await folder.run(['diff', ...args])).stderr;
    expect(await failure('hero.glb', 'broken.glb')).toMatch(/FILE_TRUNCATED: .*broken.glb/);
    expect(await failure('old_hero.glb', 'hero.glb', '--pair', 'Take_01=Idle')).toMatch(
      /old_hero.glb has no clip "Take_01".*Take_001/s,
    );
    expect(await failure('old_hero.glb', 'hero.glb', '--pair', 'Idle')).toContain('OLD=NEW');
  });
});
