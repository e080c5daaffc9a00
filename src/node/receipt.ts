import { existsSync } from 'node:fs';

import { readJsonFile } from '../core/base/json.js';
import { VERSION } from '../core/base/version.generated.js';
import { type ConversionStatus, type Receipt, receiptSchema } from '../core/operations/results.js';
import { hashFile, resourcesUnchanged } from './cache.js';
import { nodePlatform } from './platform.js';

export function receiptPath(output: string): string {
  return `${output}.receipt.json`;
}

function readReceipt(output: string): Receipt | undefined {
  try {
    return receiptSchema.parse(readJsonFile(nodePlatform, receiptPath(output)));
  } catch {
    return undefined;
  }
}

/** Whether `output` is what converting `source` with these settings would write. */
export async function conversionStatus(
  source: string,
  output: string,
  settingsHash: string,
  root?: string,
): Promise<ConversionStatus> {
  if (!existsSync(output)) return { status: 'not converted' };
  const receipt = readReceipt(output);
  const stale = (reason: string): ConversionStatus => ({ status: 'stale', reason });
  if (!receipt) return stale('it has no readable receipt');
  if (receipt.source.sha256 !== (await hashFile(source))) return stale('the source changed');
  if (!resourcesUnchanged(source, root, receipt.source.resources)) return stale('a buffer or texture changed');
  if (receipt.settings.sha256 !== settingsHash) return stale('the settings changed');
  if (receipt.tool.version !== VERSION) return stale(`it was made by motionqc ${receipt.tool.version}`);
  return receipt.output.sha256 === (await hashFile(output))
    ? { status: 'current', receipt }
    : stale('the output was edited');
}

/** Whether there is nothing at `output`, or only what its receipt says was written there. */
export async function isOwnOutput(output: string): Promise<boolean> {
  return !existsSync(output) || readReceipt(output)?.output.sha256 === (await hashFile(output));
}
