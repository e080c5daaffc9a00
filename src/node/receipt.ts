import { existsSync } from 'node:fs';
import * as z from 'zod';
import { MotionQcError } from '../core/base/errors.js';
import { readJsonFile } from '../core/base/json.js';
import { VERSION } from '../core/base/version.generated.js';
import { type ConversionStatus, type Receipt, receiptSchema } from '../core/commands/convert/result.js';
import { hashFile, holds, resourcesUnchanged } from './cache.js';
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

/** What the receipts of every command and version have in common. */
const commonReceipt = z.object({ kind: z.string().default('convert'), output: z.object({ sha256: z.string() }) });

export type Writer = 'convert' | 'build';

/** The command that wrote a file, by the receipt beside it. Undefined once the file is no longer what that describes. */
export async function writerOf(path: string): Promise<string | undefined> {
  try {
    const { kind, output } = commonReceipt.parse(readJsonFile(nodePlatform, receiptPath(path)), { jitless: true });
    return output.sha256 === (await hashFile(path)) ? kind : undefined;
  } catch {
    return undefined;
  }
}

/** Refuses to replace a file that is not the writer's own, unless it already holds the `bytes` that are to be written. */
export async function requireOwn(path: string, writer: Writer, bytes?: Uint8Array): Promise<void> {
  if (!existsSync(path) || (await writerOf(path)) === writer || (bytes && (await holds(path, bytes)))) return;
  throw new MotionQcError(
    'OUTPUT_NOT_OURS',
    `${path} is not a file that ${writer} wrote, or has been edited since.`,
    'Move it, write to another place, or replace it with --force.',
  );
}
