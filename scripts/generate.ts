import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { writeSamples } from '../fixtures/samples.js';
import { check } from '../src/index.js';
import { writeOutput } from '../src/node/output.js';
import { packagePath } from '../src/node/package.js';
import { launchBrowser } from '../src/node/render/browser.js';
import { findBrowser } from '../src/node/render/find-browser.js';
import { generatedFiles } from './generated.js';

// Rewrites the schemas and the rule reference; with --pictures, also the example report and the README's pictures.

for (const [path, text] of Object.entries(generatedFiles())) await writeOutput(packagePath(path), text);

if (process.argv.includes('--pictures')) {
  const folder = await mkdtemp(join(tmpdir(), 'motionqc-'));
  process.chdir(folder);
  await writeSamples('clips');
  await check('clips', { out: 'report', cache: false, reporters: ['markdown'] });
  await writeOutput(packagePath('reports/example/report.json'), '');
  for (const name of ['report.json', 'summary.md'])
    await copyFile(join('report', name), packagePath('reports/example', name));

  const save = async (picture: string | Uint8Array, name: string): Promise<void> =>
    writeOutput(packagePath('docs/images', name), await sharp(picture).png({ palette: true }).toBuffer());
  await save('report/sheets/hero-broken/Walk_Sunk.png', 'sheet.png');
  const browser = await launchBrowser(findBrowser() ?? 'chromium');
  const page = await browser.newPage();
  await page.setViewport({ width: 1296, height: 860 });
  await page.goto(pathToFileURL('report/report.html').href);
  await page.click('a.finding[data-rule="loop-seam"]');
  await page.waitForSelector('canvas[data-frame]');
  await save(await page.screenshot(), 'report.png');
  await browser.close();
  process.chdir(packagePath());
  await rm(folder, { recursive: true });
}
