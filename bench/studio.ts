import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createCharacter } from '../fixtures/character.js';
import { byteSize } from '../src/core/base/text.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { writeOutput } from '../src/node/output.js';
import { printTable } from './corpus.js';
import { launchChromium, startStudio } from './pages.js';
import { folder, MOTIONQC, timed } from './timing.js';
import { libraryFile } from './workloads.js';

// npm run bench:studio: from a saved export to its verdict in the open page; and a report of 1,000 clips.

const RUNS = 9;
const VIEWPORT = { width: 1280, height: 800 };
/** Pixels a frame, which is a brisk flick of a wheel. */
const SCROLL_STEP = 60;

const share = (values: number[], part: number): number =>
  values.toSorted((a, b) => a - b)[Math.round(part * (values.length - 1))];
const milliseconds = (values: number[], ...parts: number[]): string[] =>
  parts.map((part) => `${Math.round(share(values, part))} ms`);

const browser = await launchChromium();
const versions = {
  fail: await writeGlb(createCharacter([{ act: 'Walk', defect: 'sunk', amount: 0.07 }])),
  pass: await writeGlb(createCharacter(['Walk'])),
};

/** With the clip open in the player, each export turns its verdict round. */
async function exportTimes(inputs: string): Promise<number[]> {
  const path = join(folder, inputs, 'walk.glb');
  await writeOutput(path, versions.pass);
  const studio = await startStudio(folder, inputs);
  const page = await browser.newPage();
  await page.setViewport(VIEWPORT);
  await page.goto(`${studio.address}#file=${inputs}/walk.glb&clip=Walk`);
  await page.waitForSelector('canvas[data-frame]', { timeout: 0 });
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    await sleep(1500);
    const verdict = run % 2 === 0 ? 'fail' : 'pass';
    const start = performance.now();
    const isShown = (text: string): boolean => document.querySelector('#clip h2 .badge')?.textContent === text;
    const showing = page.waitForFunction(isShown, { polling: 'mutation' }, verdict.toUpperCase());
    await Promise.all([showing, writeFile(path, versions[verdict])]);
    times.push(performance.now() - start);
  }
  await Promise.all([page.close(), studio.stop()]);
  return times;
}

/** From asking for the page until its list has been painted; and then the time of each frame, scrolling to its end. */
async function openAndScroll(path: string): Promise<{ opening: number; frames: number[] }> {
  const page = await browser.newPage();
  await page.setViewport(VIEWPORT);
  const start = performance.now();
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector('.card');
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const opening = performance.now() - start;
  const frames = await page.evaluate(async (step) => {
    const times = [await new Promise<number>(requestAnimationFrame)];
    while (scrollY + innerHeight < document.documentElement.scrollHeight - 1) {
      scrollBy(0, step);
      times.push(await new Promise<number>(requestAnimationFrame));
    }
    return times.slice(1).map((time, at) => time - times[at]);
  }, SCROLL_STEP);
  await page.close();
  return { opening, frames };
}

for (let file = 0; file < 100; file++)
  await writeOutput(join(folder, 'library', `${file}.glb`), await libraryFile(file));

const reports: string[][] = [];
for (const [name, flags] of Object.entries({ 'With sheets': [], '--no-sheets': ['--no-sheets'] })) {
  timed([...MOTIONQC, 'check', 'library', ...flags]);
  const path = join(folder, 'motionqc-report/report.html');
  const visits = [await openAndScroll(path), await openAndScroll(path), await openAndScroll(path)];
  const frames = visits.flatMap((visit) => visit.frames);
  const openings = visits.map(({ opening }) => opening);
  reports.push([
    name,
    byteSize((await stat(path)).size),
    ...milliseconds(openings, 0.5),
    ...milliseconds(frames, 0.5, 0.95, 1),
  ]);
}
printTable(['1,000 clips', 'Page', 'Opens in', 'Median frame', '95th centile', 'Longest'], reports);

printTable(
  ['Saved to shown', 'Median', 'Longest'],
  [
    ['Alone', ...milliseconds(await exportTimes('alone'), 0.5, 1)],
    ['Among 1,000 clips in 100 files', ...milliseconds(await exportTimes('library'), 0.5, 1)],
  ],
);
await browser.close();
