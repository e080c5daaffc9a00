import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { isRunError, MotionQcError, toErrorRecord } from '../../core/base/errors.js';
import { sha256 } from '../../core/base/hash.js';
import { anyFunction, anyNumber, type OptionShape, vetOptions } from '../../core/base/options.js';
import { VERSION } from '../../core/base/version.generated.js';
import { type Config, loadConfig } from '../../core/judge/config.js';
import { readOptionsFor } from '../../core/judge/settings.js';
import type { ConvertResult, Progress, Receipt } from '../../core/operations/results.js';
import { hashFile } from '../cache.js';
import { filesRead } from '../dependencies.js';
import { discover } from '../discover.js';
import { refuseOverwrite, requireSameKind, writeJson, writeOutput } from '../output.js';
import { nodePlatform } from '../platform.js';
import { Pool } from '../pool.js';
import { conversionStatus, isOwnOutput, receiptPath } from '../receipt.js';
import { millimetres, READING } from './option-shapes.js';
import type { PoolOptions, ReadingOptions } from './options.js';

export interface ConvertOptions extends ReadingOptions, PoolOptions {
  /** A .glb path for one input, else a folder. Default: beside each input. */
  out?: string;
  /** Millimetres of world-space error allowed for dropping redundant keys. Default: 0.1. */
  tolerance?: number;
  /** Millimetres of error to spend on a stronger reduction. */
  reduce?: number;
  /** Compress, losslessly, with EXT_meshopt_compression. */
  meshopt?: boolean;
  /** Only say where each input stands. */
  status?: boolean;
  /** Convert even the inputs that are current, and replace outputs that convert did not write. */
  force?: boolean;
  onProgress?: (progress: Progress) => void;
}

const SHAPE: OptionShape<ConvertOptions> = {
  ...READING,
  jobs: anyNumber,
  out: z.string(),
  tolerance: millimetres,
  reduce: z.number().positive(),
  meshopt: z.boolean(),
  status: z.boolean(),
  force: z.boolean(),
  onProgress: anyFunction,
};

function planOutputs(sources: string[], out: string | undefined): string[] {
  const isFile = /\.(glb|vrma?)$/i.test(out ?? '');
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

/** Converts files, folders and globs to GLB, each with a receipt. A file that cannot be converted fails alone. */
export async function convert(named: string | readonly string[], given: ConvertOptions = {}): Promise<ConvertResult[]> {
  const [inputs, options] = [[named].flat(), vetOptions('convert', SHAPE, given)];
  const pool = new Pool(options);
  const warming = options.status ? undefined : pool.warmUp('convert');
  try {
    const config = await loadConfig(nodePlatform, options);
    // A folder that was converted in place holds its own outputs, which are no inputs the next time.
    const found = await discover(inputs, config);
    const sources = found.filter(
      (path) => inputs.some((input) => resolve(input) === resolve(path)) || !existsSync(receiptPath(path)),
    );

    const outputs = planOutputs(sources, options.out);
    await refuseOverwrite(outputs, await filesRead(config, sources));
    // Otherwise a lone file would start a second thread, which would only compete with the first.
    if (sources.length === 1) await warming;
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
    if (!options.force && !(await isOwnOutput(output)))
      throw new MotionQcError(
        'OUTPUT_NOT_OURS',
        `${output} is not a file that convert wrote, or has been edited since.`,
        'Move it, choose another place with --out, or replace it with --force.',
      );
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
      output: { sha256: nodePlatform.sha256(glb), bytes: glb.length },
      errorMillimetres: Number(errorMillimetres.toPrecision(3)),
      warnings,
    };
    await requireSameKind(output, glb);
    // In this order, an interruption leaves an output that its receipt calls stale.
    await writeOutput(output, glb);
    await writeJson(receiptPath(output), receipt);
    return { source, output, status: 'converted', receipt, counts };
  } catch (error) {
    if (isRunError(error)) throw error;
    return { source, output, status: 'failed', error: toErrorRecord(error) };
  }
}
