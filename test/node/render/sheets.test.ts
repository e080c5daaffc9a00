import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, it, vi } from 'vitest';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { packagePath } from '../../../src/node/package.js';
import { hero, scratch } from '../../support/helpers.js';

/** The share of the pictures' pixels, captions aside, that pass a test on red, green and blue. */
async function shareOf(png, test) {
  const { data } = await sharp(png)
    .extract({ left: 0, top: 64, width: 1296, height: 500 })
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  let count = 0;
  for (let at = 0; at < data.length; at += 3) if (test(data[at], data[at + 1], data[at + 2])) count++;
  return count / (data.length / 3);
}
const isShirt = (red, green, blue) => red < 80 && green > red + 30 && blue > red + 30 && blue < green + 30;
const isRed = (red, green, blue) => red > 200 && green < 140 && blue < 140;

/** A mesh with a primitive of no known kind, on which three.js throws. */
function undrawable() {
  const document = createCharacter(['Walk']);
  const [mesh] = document.getRoot().listMeshes();
  mesh.addPrimitive(mesh.listPrimitives()[0].clone().setMode(9));
  return writeGlb(document);
}

describe('contact sheets', () => {
  it('show the character, what is under the floor, and a skeleton where there is no mesh', async () => {
    const folder = scratch({
      'hero.glb': await hero('Walk', { act: 'Walk', defect: 'sunk', amount: 0.1 }),
      'wave.bvh': bvhClip('Wave'),
    });
    // No program can be found, so no browser draws them.
    await folder.run(['check', '.', '--no-cache', '--browser', 'no-such-browser'], { PATH: '' });
    const [good, sunk, bare] = folder.json().files.flatMap(({ clips }) => clips);
    const picture = (path) => folder.path(`motionqc-report/${path}`);
    expect([good.sheet, sunk.sheet, good.preview]).toEqual([
      'sheets/hero/Walk.png',
      'sheets/hero/Walk-2.png',
      undefined,
    ]);
    expect(await shareOf(picture(good.sheet), isShirt)).toBeGreaterThan(0.01);
    expect(await shareOf(picture(good.sheet), isRed)).toBeLessThan(0.0005);
    expect(await shareOf(picture(sunk.sheet), isRed)).toBeGreaterThan(0.005);
    expect(await shareOf(picture(bare.sheet), (red, _, blue) => blue > red + 90)).toBeGreaterThan(0.003);
    expect(await sharp(picture(sunk.preview), { animated: true }).metadata()).toMatchObject({
      format: 'gif',
      loop: 0,
      pages: 15,
    });
  });

  it('mark a fault on a red model, and are not green when a rule about sets blocks the file', async () => {
    const document = createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.1 }, 'Idle']);
    for (const material of document.getRoot().listMaterials()) material.setBaseColorFactor([0.9, 0.01, 0.01, 1]);
    const folder = scratch({
      'red.glb': await writeGlb(document),
      'sound.glb': await hero('Idle'),
      'motionqc.config.json': { plugins: ['./set.mjs'] },
      'set.mjs': `export default { id: 'set', summary: '', scope: 'set', check: () => [{ file: 'sound.glb', severity: 'error', message: '' }] };`,
    });
    await folder.run(['check', '.', '--no-cache', '--no-html']);
    const sheet = (name) => folder.path(`motionqc-report/sheets/${name}.png`);
    const isYellow = (red, green, blue) => red > 220 && green > 170 && blue < 130;
    expect(await shareOf(sheet('red/Walk'), isYellow)).toBeGreaterThan(0.002);
    expect(await shareOf(sheet('red/Idle'), isYellow)).toBe(0);
    const badge = await sharp(sheet('sound/Idle')).extract({ left: 14, top: 20, width: 1, height: 1 }).raw().toBuffer();
    expect(badge.toString('hex', 0, 3)).toBe('cf222e');
  });

  it('show a lent mesh', async () => {
    const folder = scratch({ 'hero.glb': await hero(), 'walk.bvh': bvhClip('Walk') });
    await folder.run(['check', 'walk.bvh', '--mesh', 'hero.glb', '--no-cache']);
    expect(folder.json().files[0].clips[0]).toMatchObject({
      findings: [],
      metrics: { lowestPoint: expect.closeTo(0, 4) },
    });
    expect(await shareOf(folder.path('motionqc-report/sheets/walk/walk.png'), isShirt)).toBeGreaterThan(0.01);
  });

  it('come after the verdict, which is given once', async () => {
    const folder = scratch({ 'hero.glb': await hero('Walk', 'Idle') });
    const child = spawn(process.execPath, [packagePath('dist/cli.js'), 'check', '.'], { cwd: folder.path() });
    const heard = [];
    child.stdout.on('data', (text) => heard.push([String(text), existsSync(folder.path('motionqc-report/sheets'))]));
    await new Promise((resolve) => child.on('close', resolve));
    expect(heard.filter(([text]) => text.includes('PASS')).map(([, isDrawn]) => isDrawn)).toEqual([false]);
    expect(
      folder.json().files[0].clips.map(({ sheet }) => existsSync(folder.path(`motionqc-report/${sheet}`))),
    ).toEqual([true, true]);
  });

  it('fail a file that three.js cannot draw, and no other', async () => {
    const folder = scratch({ 'a.glb': await undrawable(), 'b.glb': await hero('Walk') });
    await folder.run(['check', '.', '--no-cache', '--no-html', '--jobs', '1']);
    expect(folder.json().files).toMatchObject([
      { verdict: 'fail', error: { code: 'RENDER_FAILED' } },
      { verdict: 'pass', clips: [{ sheet: 'sheets/b/Walk.png' }] },
    ]);
  });

  it.skipIf(process.platform === 'win32')('leave no half-written or temporary file after Ctrl-C', async () => {
    const long = await hero(...Array(14).fill('Walk'));
    const folder = scratch({ 'a.glb': await hero('Idle'), 'b.glb': long, 'c.glb': await hero('Wave'), 'tmp/keep': '' });
    const child = spawn(process.execPath, [packagePath('dist/cli.js'), 'check', '.', '--no-cache', '--jobs', '1'], {
      cwd: folder.path(),
      env: { ...process.env, TMPDIR: folder.path('tmp') },
      stdio: 'ignore',
    });
    const exit = new Promise((resolve) => child.on('exit', resolve));
    await vi.waitUntil(() => existsSync(folder.path('motionqc-report/sheets/a/Idle.png')), {
      timeout: 90_000,
      interval: 20,
    });
    child.kill('SIGINT');
    expect(await exit).toBe(130);
    expect(readdirSync(folder.path('tmp'))).toEqual(['keep']);
    expect(
      readdirSync(folder.path('motionqc-report'), { recursive: true }).filter((name) => /\.(?!png$)/.test(name)),
    ).toEqual([]);
  });
});
