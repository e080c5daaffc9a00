import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import pLimit from 'p-limit';
import { type ErrorRecord, isRunError, MotionQcError, toErrorRecord } from '../base/errors.js';
import { refuseOverwrite, writeJson, writeOutput } from '../base/output.js';
import { VERSION } from '../base/package.js';
import { sha256 } from '../formats/resources.js';
import { hashFile } from '../gate/cache.js';
import { type Config, loadConfig } from '../gate/config.js';
import { discover } from '../gate/discover.js';
import type { ConfigOptions, PoolOptions } from '../gate/options.js';
import { Pool } from '../gate/pool.js';
import { readOptionsFor } from '../gate/settings.js';
import type { Conversion } from './convert-file.js';
import { type ConversionStatus, conversionStatus, type Receipt, receiptPath } from './receipt.js';

export interface ConvertOptions extends ConfigOptions, PoolOptions {
  out?: string;
  /** Millimetres. */
  tolerance?: number;
  reduce?: number;
  meshopt?: boolean;
  /** Only say where each input stands. */
  status?: boolean;
  force?: boolean;
  onProgress?: (progress: { done: number; total: number; path?: string }) => void;
}

export type ConvertResult = { source: string; output: string } & (
  | ConversionStatus
  | { status: 'converted'; receipt: Receipt; counts: Pick<Conversion, 'clips' | 'keysBefore' | 'keysAfter'> }
  | { status: 'failed'; error: ErrorRecord }
);

function planOutputs(sources: string[], out: string | undefined): string[] {
  const isFile = /\.glb$/i.test(out ?? '');
  if (isFile && sources.length > 1)
    throw new MotionQcError(
      'USAGE',
      `--out names one file, and there are ${sources.length} inputs.`,
      'Give --out a folder.',
    );
  const outputs = sources.map((source) =>
    isFile ? (out as string) : join(out ?? dirname(source), `${parse(source).name}.glb`),
  );
  const owners = new Map<string, string>();
  for (const [at, output] of outputs.entries()) {
    const rival = owners.get(resolve(output).toLowerCase());
    if (rival)
      throw new MotionQcError(
        'USAGE',
        `${rival} and ${sources[at]} would both be written to ${output}.`,
        'Rename one, or convert them into separate folders.',
      );
    owners.set(resolve(output).toLowerCase(), sources[at]);
  }
  return outputs;
}

export async function convert(inputs: string[], options: ConvertOptions): Promise<ConvertResult[]> {
  const pool = new Pool(options);
  if (!options.status) pool.warmUp('convert');
  try {
    const config = await loadConfig(options);
    // A folder that was converted in place holds its own outputs, which are no inputs the next time.
    const found = await discover(inputs, config.ignore);
    const sources = found.filter(
      (path) => inputs.some((input) => resolve(input) === resolve(path)) || !existsSync(receiptPath(path)),
    );
    const outputs = planOutputs(sources, options.out);
    await refuseOverwrite(outputs, sources);
    let done = 0;
    return await pLimit(pool.size + 1).map(sources, async (source, at) => {
      const result = await convertOne(source, outputs[at], config, pool, options);
      options.onProgress?.({ done: ++done, total: sources.length, path: source });
      return result;
    });
  } finally {
    await pool.close();
  }
}

async function convertOne(
  source: string,
  output: string,
  config: Config,
  pool: Pool,
  options: ConvertOptions,
): Promise<ConvertResult> {
  const { root, ...reading } = readOptionsFor(config, source);
  const values = {
    tolerance: options.tolerance ?? 0.1,
    reduce: options.reduce,
    meshopt: options.meshopt ?? false,
    ...reading,
  };
  const settings = { sha256: sha256(JSON.stringify(values)), values };
  try {
    const standing = await conversionStatus(source, output, settings.sha256, root);
    if (options.status || (standing.status === 'current' && !options.force)) return { source, output, ...standing };
    const [hash, conversion] = await Promise.all([
      hashFile(source).catch(() => ''),
      pool.run('convert', { path: source, settings: { ...values, root } }),
    ]);
    const { glb, errorMillimetres, warnings, resources, ...counts } = conversion;
    const receipt: Receipt = {
      version: 1,
      tool: { name: 'motionqc', version: VERSION },
      source: { name: basename(source), sha256: hash, resources },
      settings,
      output: { sha256: sha256(glb), bytes: glb.length },
      errorMillimetres: Number(errorMillimetres.toPrecision(3)),
      warnings,
    };
    // In this order, an interruption leaves an output that its receipt calls stale.
    await writeOutput(output, glb);
    await writeJson(receiptPath(output), receipt);
    return { source, output, status: 'converted', receipt, counts };
  } catch (error) {
    if (isRunError(error)) throw error;
    return { source, output, status: 'failed', error: toErrorRecord(error) };
  }
}
