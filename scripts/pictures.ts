import { execFileSync } from 'node:child_process';
import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'puppeteer-core';
import sharp from 'sharp';
import { launchChromium, startStudio } from '../bench/pages.js';
import { createCharacter } from '../fixtures/character.js';
import { writeSamples } from '../fixtures/samples.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { check, init } from '../src/index.js';
import { writeOutput } from '../src/node/output.js';
import { packagePath } from '../src/node/package.js';

const STATE_SETS = {
  hero: {
    files: ['clips/hero.glb'],
    states: {
      idle: { clip: 'Idle' },
      move: {
        blend: [
          { clip: 'Idle', at: 0 },
          { clip: 'Walk', at: 1 },
        ],
      },
      jump: { clip: 'Jump' },
      wave: { clip: 'Wave' },
    },
    transitions: [
      ...['move', 'jump', 'wave'].map((to) => ({ from: 'idle', to })),
      { from: 'move', to: 'idle' },
      { from: 'move', to: 'jump' },
      { from: 'jump', to: 'idle', exit: 'end' },
      { from: 'wave', to: 'idle', crossfade: 0 },
    ],
  },
};

async function save(picture: string | Uint8Array, name: string): Promise<void> {
  await writeOutput(packagePath('docs/images', name), await sharp(picture).png({ palette: true }).toBuffer());
}

async function showReport(): Promise<void> {
  await check('clips', { out: 'report', cache: false, reporters: ['markdown'] });
  for (const name of ['report.json', 'summary.md'])
    await copyFile(join('report', name), packagePath('reports/example', name));
  await save('report/sheets/hero-broken/Walk_Sunk.png', 'sheet.png');
}

async function showSet(page: Page): Promise<void> {
  await writeOutput('sets.json', JSON.stringify({ stateSets: STATE_SETS }));
  await check('clips/hero.glb', { out: 'sets', config: 'sets.json', cache: false, sheets: false });
  await page.goto(pathToFileURL('sets/report.html').href);
  await page.waitForSelector('canvas[data-hips]');
  await save(await (await page.locator('.set').waitHandle()).screenshot(), 'state-set.png');
}

/** A sound walk is open in the studio, and is exported again 7% of its height too low. */
async function showStudio(page: Page): Promise<void> {
  await writeOutput('exports/hero.glb', await writeGlb(createCharacter(['Idle', 'Walk'])));
  const studio = await startStudio('.', 'exports');
  try {
    await page.goto(`${studio.address}#file=exports/hero.glb&clip=Walk&frame=4`);
    await page.waitForSelector('canvas[data-frame]');
    const sunk = createCharacter(['Idle', { act: 'Walk', defect: 'sunk', amount: 0.07 }]);
    await writeOutput('exports/hero.glb', await writeGlb(sunk));
    await page.waitForSelector('#clip .news li:nth-child(2)');
    await page.waitForSelector('canvas[data-ghost-hips]');
    await save(await page.screenshot(), 'studio.png');
  } finally {
    await studio.stop();
  }
}

/** Blender in a window of its own, where a script clicks the add-on's button and then its finding. */
export async function showBlender(): Promise<void> {
  await writeOutput('hero.glb', await writeGlb(createCharacter(['Walk', 'Wave'])));
  await init({ blender: true });
  const display = ['--auto-servernum', '--server-args=-screen 0 1296x860x24'];
  const flags = ['--factory-startup', '--enable-event-simulate', '--window-geometry', '0', '0', '1296', '860'];
  const script = ['--python', packagePath('scripts/blender_picture.py')];
  const env = { ...process.env, BLENDER_USER_SCRIPTS: process.cwd(), BLENDER_USER_CONFIG: process.cwd() };
  execFileSync('xvfb-run', [...display, 'blender', ...flags, ...script], { env, stdio: 'inherit' });
  await save('blender.png', 'blender.png');
}

/** Writes the example report and the pictures in the docs, all from the generated samples. */
export async function writePictures(): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'motionqc-'));
  process.chdir(folder);
  await writeSamples('clips');
  await showReport();
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.setViewport({ width: 1296, height: 860 });
  await showSet(page);
  await showStudio(page);
  await browser.close();
  await showBlender();
  process.chdir(packagePath());
  await rm(folder, { recursive: true });
}
