import { access, constants, mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { lock } from 'proper-lockfile';
import { MotionQcError, messageOf } from '../core/base/errors.js';

const RETRIES = { retries: 200, minTimeout: 20, maxTimeout: 200, randomize: true };

/** Runs `work` while no other motionqc writes these files. All take their locks in one order, so none waits for ever. */
export async function whileLocked<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
  const releases: (() => Promise<void>)[] = [];
  try {
    for (const path of paths.map((own) => resolve(own)).sort()) {
      const lockfilePath = join(dirname(path), `.${basename(path)}.lock`);
      try {
        await mkdir(dirname(path), { recursive: true });
        // The lock would be tried again and again in a folder that cannot be written.
        await access(dirname(path), constants.W_OK);
        releases.push(await lock(path, { lockfilePath, realpath: false, retries: RETRIES }));
      } catch (error) {
        throw new MotionQcError(
          'OUTPUT_FAILED',
          `Could not write ${path}: ${messageOf(error)}`,
          'Check that its folder is writable, and run again.',
        );
      }
    }
    return await work();
  } finally {
    await Promise.all(releases.map((release) => release()));
  }
}
