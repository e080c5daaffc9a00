// Receipts say that the outputs are current. A stamp, in the report's folder, says that the gate passed those outputs
// under the same settings, and that the report and the sheets there are of that run.

import { readFile, rm } from 'node:fs/promises';
import { join } from 'pathe';
import type { BuildOptions } from '../commands/build.js';
import { writeOutput } from '../output.js';
import type { Fingerprints } from './fingerprints.js';

type Options = BuildOptions & { out: string };

const stampPath = ({ out }: Options): string => join(out, '.passed');

function stampOf(fingerprints: Fingerprints, options: Options): Promise<string> {
  const { sheets = true, html = true, maxHtmlSize, reporters, assetUrl, maxWarnings, baseline } = options;
  return fingerprints.ofGate({ sheets, html, maxHtmlSize, reporters, assetUrl, maxWarnings }, baseline);
}

export async function hasPassed(fingerprints: Fingerprints, options: Options): Promise<boolean> {
  const stored = await readFile(stampPath(options), 'utf8').catch(() => undefined);
  return stored !== undefined && stored === (await stampOf(fingerprints, options));
}

export async function writeStamp(fingerprints: Fingerprints, options: Options): Promise<void> {
  await writeOutput(stampPath(options), await stampOf(fingerprints, options));
}

/** If the folder cannot be written, writing the report will say so. */
export async function removeStamp(options: Options): Promise<void> {
  await rm(stampPath(options), { force: true }).catch(() => {});
}
