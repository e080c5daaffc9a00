import { existsSync } from 'node:fs';
import * as z from 'zod';
import { readJsonFile } from '../base/json.js';
import { VERSION } from '../base/package.js';
import { hashFile, resourcesUnchanged } from '../gate/cache.js';

export const receiptSchema = z
  .object({
    version: z.literal(1),
    tool: z.object({ name: z.string(), version: z.string() }),
    source: z.object({
      name: z.string(),
      sha256: z.string(),
      resources: z
        .array(z.tuple([z.string(), z.string().nullable()]))
        .describe('Files that it names, with null for those not found.'),
    }),
    settings: z.object({ sha256: z.string(), values: z.record(z.string(), z.unknown()) }),
    output: z.object({ sha256: z.string(), bytes: z.int() }),
    errorMillimetres: z.number().describe('The worst world-space error that key reduction left.'),
    warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  })
  .meta({ title: 'motionqc conversion receipt' });

export type Receipt = z.infer<typeof receiptSchema>;

export type ConversionStatus =
  { status: 'not converted' } | { status: 'current'; receipt: Receipt } | { status: 'stale'; reason: string };

export function receiptPath(output: string): string {
  return `${output}.receipt.json`;
}

function readReceipt(output: string): Receipt | undefined {
  try {
    return receiptSchema.parse(readJsonFile(receiptPath(output)));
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
