import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import pLimit from 'p-limit';
import { isRunError, MotionQcError, toErrorRecord } from '../../core/base/errors.js';
import { sha256 } from '../../core/base/hash.js';
import { vetOptions } from '../../core/base/options.js';
import { VERSION } from '../../core/base/version.generated.js';
import { CONVERT_OPTIONS, type ConvertOptions, DEFAULT_TOLERANCE } from '../../core/commands/convert/options.js';
import type { ConvertResult, Receipt } from '../../core/commands/convert/result.js';
import type { Config } from '../../core/config/config.js';
import { readOptionsFor } from '../../core/config/settings.js';
import { exportFormatOf } from '../../core/export/result.js';
import { hashFile } from '../cache.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { discover } from '../discover.js';
import { namesModel, refuseOverwrite, requireSameKind } from '../output.js';
import { nodePlatform } from '../platform.js';
import { Pool } from '../pool.js';
import { conversionStatus, receiptPath, requireOwn, writerOf } from '../receipt.js';
import { writeReceipted } from '../write-receipted.js';

const outputIn = (folder: string | undefined, source: string): string =>
  join(folder ?? dirname(source), `${parse(source).name}.glb`);

/**
 * A folder that was converted in place holds its own outputs, which are no inputs the next time. One that has since been
 * replaced is an input, unless its source is there to report it.
 */
async function withoutOutputs(found: string[], inputs: string[], out?: string): Promise<string[]> {
  const named = new Set(inputs.map((input) => resolve(input)));
  const planned = new Set(found.flatMap((path) => (/\.glb$/i.test(path) ? [] : resolve(outputIn(out, path)))));
  const isOutput = await pLimit(4).map(
    found,
    async (path) =>
      !named.has(resolve(path)) && existsSync(receiptPath(path)) && (planned.has(resolve(path)) || writerOf(path)),
  );
  return found.filter((_, at) => !isOutput[at]);
}

function planOutputs(sources: string[], out: string | undefined): string[] {
  const isFile = out !== undefined && namesModel(out);
  if (isFile && sources.length > 1)
    throw new MotionQcError(
      'USAGE',
      `--out names one file, and there are ${sources.length} inputs.`,
      'Give --out a folder.',
    );
  const outputs = sources.map((source) => (isFile ? (out as string) : outputIn(out, source)));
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

function vetFormat({ out = '', ...options }: ConvertOptions): void {
  const format = exportFormatOf(out)?.toUpperCase();
  const flag = (['tolerance', 'reduce', 'meshopt'] as const).find((name) => options[name]);
  if (format && flag)
    throw new MotionQcError(
      'USAGE',
      `--${flag} is for GLB, and ${format} is keyed on every frame.`,
      'Leave it out; an engine compresses the keys as it imports them.',
    );
}

/** Converts files, folders and globs to GLB, or one file to FBX or BVH, each with a receipt. A file that cannot be converted fails alone. */
export async function convert(named: string | readonly string[], given: ConvertOptions = {}): Promise<ConvertResult[]> {
  const [inputs, options] = [[named].flat(), vetOptions('convert', CONVERT_OPTIONS, given)];
  vetFormat(options);
  const pool = new Pool(options);
  const warming = options.status ? undefined : pool.warmUp('convert');
  try {
    const config = await configFor(options, inputs);
    const sources = await withoutOutputs(discover(inputs, config), inputs, options.out);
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
  const format = exportFormatOf(output);
  const values = {
    tolerance: options.tolerance ?? DEFAULT_TOLERANCE,
    reduce: options.reduce,
    meshopt: options.meshopt ?? false,
    ...reading,
  };
  const settings = { sha256: sha256(JSON.stringify(values)), values };
  try {
    const standing = await conversionStatus(source, output, settings.sha256, root);
    if (options.status || (standing.status === 'current' && !options.force)) return { source, output, ...standing };
    if (!options.force) await requireOwn(output, 'convert');
    const [hash, conversion] = await Promise.all([
      hashFile(source).catch(() => ''),
      format
        ? pool.run('convertToFormat', { path: source, reading: { ...reading, root }, format })
        : pool
            .run('convert', { path: source, settings: { ...values, root } })
            .then(({ glb, ...rest }) => ({ bytes: glb, ...rest })),
    ]);
    const { bytes, errorMillimetres, warnings, resources, ...counts } = conversion;
    const receipt: Receipt = {
      version: 1,
      tool: { name: 'motionqc', version: VERSION },
      source: { name: basename(source), sha256: hash, resources },
      settings,
      output: { sha256: nodePlatform.sha256(bytes), bytes: bytes.length },
      errorMillimetres: Number(errorMillimetres.toPrecision(3)),
      warnings,
    };
    await requireSameKind(output, bytes);
    await writeReceipted([{ path: output, bytes, receipt }], 'convert', options.force);
    return { source, output, status: 'converted', receipt, counts };
  } catch (error) {
    if (isRunError(error)) throw error;
    return { source, output, status: 'failed', error: toErrorRecord(error) };
  }
}
