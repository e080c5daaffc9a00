import { join } from 'node:path';
import { distinctFileNames } from '../base/escape.js';
import { writeOutput } from '../base/output.js';
import type { SheetOrder } from './orders.js';
import type { Studio } from './studio.js';

/** Renders sheets into `folder` under `out`, each named after its title, and returns their paths from `out`. */
export async function writeSheets(
  studio: Studio,
  models: Uint8Array[],
  orders: SheetOrder[],
  out: string,
  folder: string,
): Promise<string[]> {
  if (orders.length === 0) return [];
  const { composeSheet } = await import('./compose.js');
  const paths = distinctFileNames(orders.map(({ title }) => title)).map((name) => `${folder}/${name}.png`);
  await studio.draw(
    models,
    orders.map(({ plan }) => plan),
    async (grid, at) => writeOutput(join(out, paths[at]), await composeSheet(orders[at], grid)),
  );
  return paths;
}
