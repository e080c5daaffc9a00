// Receipts say that the outputs are current. A stamp, in the report's folder, says that the gate passed those outputs
// under the same settings, and that the report and the sheets there are of that run, and whole.

import { readFile } from 'node:fs/promises';
import { join } from 'pathe';
import type { BuildOptions } from '../../core/commands/build/options.js';
import { type ReportFolder, STAMP } from '../report-folder.js';
import { type Fingerprints, hashOf } from './fingerprints.js';

async function stampOf(
  fingerprints: Fingerprints,
  options: BuildOptions,
  folder: ReportFolder,
  report: unknown,
): Promise<string> {
  const { sheets = true, html = true, maxHtmlSize, reporters, assetUrl, maxWarnings, baseline } = options;
  const gate = await fingerprints.ofGate(
    { sheets, html, maxHtmlSize, reporters, assetUrl, maxWarnings },
    baseline || undefined,
  );
  return hashOf(gate, report, folder.sizesOf(report));
}

export async function hasPassed(
  fingerprints: Fingerprints,
  options: BuildOptions,
  folder: ReportFolder,
): Promise<boolean> {
  const stored = await readFile(join(folder.path, STAMP), 'utf8').catch(() => undefined);
  return stored !== undefined && stored === (await stampOf(fingerprints, options, folder, folder.earlier));
}

export async function writeStamp(
  fingerprints: Fingerprints,
  options: BuildOptions,
  folder: ReportFolder,
  report: object,
): Promise<void> {
  await folder.write(STAMP, await stampOf(fingerprints, options, folder, report));
}
