import pLimit from 'p-limit';
import { readJsonFile } from '../../core/base/json.js';
import { type BuildReceipt, buildReceiptSchema } from '../../core/build/results.js';
import { nodePlatform } from '../platform.js';
import { receiptPath, writerOf } from '../receipt.js';

/** Undefined if there is none, or it is damaged, or of a version that this release cannot read. The output is then made anew. */
export function readBuildReceipt(output: string): BuildReceipt | undefined {
  try {
    return buildReceiptSchema.parse(readJsonFile(nodePlatform, receiptPath(output)), { jitless: true });
  } catch {
    return undefined;
  }
}

/** Leaves out the files that builds wrote. One that has been replaced since is its author's. */
export async function withoutBuilt(paths: string[]): Promise<string[]> {
  const writers = await pLimit(4).map(paths, writerOf);
  return paths.filter((_, at) => writers[at] !== 'build');
}
