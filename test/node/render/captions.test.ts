import { expect, it } from 'vitest';
import { layOutSheet, SHEET_HEADER } from '../../../src/node/render/captions.js';
import { lineOf } from '../../../src/node/render/lettering.js';

const sheetOf = (more) => ({
  plan: { tile: [216, 256], shots: [{}], strips: [{}] },
  ...{ badge: { text: 'PASS', tone: 'pass' }, title: '', subtitle: '', columns: [], rows: [], notes: [] },
  ...more,
});

/** The first and last column and row that are not white, under the grid. */
async function inkOf(text) {
  const grid = new Uint8Array(216 * 256 * 3);
  const { data, width, height } = await layOutSheet(sheetOf({ notes: [{ text, tone: 'error' }] }), grid);
  const [xs, ys] = [[], []];
  for (let y = SHEET_HEADER + 256; y < height; y++)
    for (let x = 0; x < width; x++) if (data[(y * width + x) * 3 + 1] < 200) [xs[xs.length], ys[ys.length]] = [x, y];
  return { left: Math.min(...xs), right: Math.max(...xs), bottom: Math.max(...ys) };
}

it('sets every line on the same baseline, whatever its letters', async () => {
  const baseline = SHEET_HEADER + 256 + 19;
  for (const text of ['HIT', 'mix', 'É…', 'a\nb']) expect((await inkOf(text)).bottom, text).toBe(baseline - 1);
  expect((await inkOf('jump')).bottom).toBeGreaterThan(baseline);
});

it('cuts a long line to the sheet’s margins', async () => {
  const { left, right } = await inkOf('Walk '.repeat(400));
  expect(left).toBeGreaterThanOrEqual(9);
  expect(right).toBeGreaterThan(830);
  expect(right).toBeLessThanOrEqual(855);
});

it('sets markup in a name as text', async () => {
  const widthOf = async (text) => (await lineOf(text, { size: 13 })).width;
  expect(await widthOf('<b>a</b>')).toBeGreaterThan(5 * (await widthOf('a')));
  expect(await widthOf('a & <\0\ud800')).toBeGreaterThan(await widthOf('a &'));
});
