import { dirname, resolve } from 'node:path';
import { isRunError, MotionQcError, messageOf } from '../base/errors.js';
import { printable } from '../base/escape.js';
import { refuseOverwrite, writeOutput } from '../base/output.js';
import { type Config, loadConfig } from '../gate/config.js';
import { discover } from '../gate/discover.js';
import type { ConfigOptions, PoolOptions } from '../gate/options.js';
import type { SheetOrder } from '../render/orders.js';
import { writeSheets } from '../render/sheets.js';
import { NoBrowser, Studio } from '../render/studio.js';

export async function oneFile(input: string): Promise<string> {
  const paths = await discover([input]);
  if (paths.length === 1) return paths[0];
  throw new MotionQcError(
    'USAGE',
    `"${input}" stands for ${paths.length} files, and one is wanted.`,
    'Name a single file.',
  );
}

/** Checked before the work starts, so that none is wasted. */
export async function vetModelOutput(out: string, inputs: string[]): Promise<void> {
  await refuseOverwrite([out], inputs);
  if (!/\.(glb|vrm|vrma)$/i.test(out))
    throw new MotionQcError('USAGE', `The result is a GLB, and --out names ${out}.`, 'Give a path that ends in .glb.');
}

/** `resources` are the files that `input` reads, by their paths from it. */
export async function writeModel(out: string, glb: Uint8Array, input: string, resources: string[] = []): Promise<void> {
  await refuseOverwrite(
    [out],
    resources.map((name) => resolve(dirname(input), name)),
  );
  await writeOutput(out, glb);
}

export interface SheetOptions {
  sheets?: boolean;
  browser?: string;
}

/** Renders batches of sheets with one browser, and returns each batch's paths. Without a browser, it warns on stderr. */
export async function drawSheets(
  batches: { models: Uint8Array[]; orders: SheetOrder[]; folder: string }[],
  out: string,
  browser?: string,
): Promise<string[][]> {
  const studio = new Studio(browser);
  const paths: string[][] = batches.map(() => []);
  try {
    for (const [at, { models, orders, folder }] of batches.entries())
      paths[at] = await writeSheets(studio, models, orders, out, folder);
  } catch (error) {
    if (isRunError(error)) throw error;
    console.error(
      `warning: ${printable(error instanceof NoBrowser ? error.message : `The sheets could not be drawn: ${messageOf(error)}`)}`,
    );
  } finally {
    await studio.close();
  }
  return paths;
}

export interface SingleFileOptions extends ConfigOptions, PoolOptions {
  out?: string;
}

/** The start of a command that reads one file and prints or writes text. */
export async function prepare(input: string, options: SingleFileOptions): Promise<{ path: string; config: Config }> {
  const config = await loadConfig(options);
  const path = await oneFile(input);
  if (options.out) await refuseOverwrite([options.out], [path]);
  return { path, config };
}

export async function emit(text: string, out?: string): Promise<void> {
  if (out) await writeOutput(out, text);
  else process.stdout.write(text);
}
