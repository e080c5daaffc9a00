import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { holds } from './cache.js';
import { whileLocked } from './lock.js';
import { jsonFileText, writeOutput } from './output.js';
import { nodePlatform } from './platform.js';
import { receiptPath, requireOwn, type Writer } from './receipt.js';

export interface Receipted {
  path: string;
  bytes: Uint8Array;
  receipt: object;
}

/** Every file is written beside its place before any is moved in, so that a full disk leaves the earlier ones whole. */
async function replaceTogether(files: [path: string, bytes: Uint8Array][]): Promise<void> {
  const places = files.map(([path]) => nodePlatform.stat(path)?.realPath ?? path);
  const drafts = places.map((path) => join(dirname(path), `.${basename(path)}.${randomUUID()}`));
  const clear = (): void => {
    for (const draft of drafts) if (nodePlatform.stat(draft)) rmSync(draft);
  };
  process.on('exit', clear);
  try {
    for (const [at, [, bytes]] of files.entries()) await writeOutput(drafts[at], bytes);
    for (const [at, path] of places.entries()) await rename(drafts[at], path);
  } catch (error) {
    const message = error instanceof MotionQcError ? error.message : `Could not replace an output: ${messageOf(error)}`;
    throw new MotionQcError('OUTPUT_FAILED', message, 'Check that its folder is writable and the disk is not full.');
  } finally {
    process.off('exit', clear);
    clear();
  }
}

/**
 * Writes the models and receipts that differ from what is there, and returns their paths. It looks and writes under a
 * lock, so that of two runs at once neither leaves its model beside the other's receipt.
 */
export function writeReceipted(outputs: Receipted[], writer: Writer, force = false): Promise<string[]> {
  return whileLocked(
    outputs.map(({ path }) => path),
    async () => {
      const files: [string, Uint8Array][] = [];
      for (const { path, bytes, receipt } of outputs) {
        if (!force) await requireOwn(path, writer, bytes);
        const text = Buffer.from(jsonFileText(receipt));
        // In this order, an interruption leaves a model that the next run finds to be what it would write.
        if (!(await holds(path, bytes))) files.push([path, bytes]);
        if (!(await holds(receiptPath(path), text))) files.push([receiptPath(path), text]);
      }
      await replaceTogether(files);
      return files.map(([path]) => path);
    },
  );
}
