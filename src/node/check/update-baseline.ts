import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { MotionQcError, messageOf } from '../../core/base/errors.js';
import { Baseline, type JudgedRun } from '../../core/judge/baseline.js';
import { writeJson } from '../output.js';
import { nodePlatform } from '../platform.js';

/** Accepts a run's findings. The file is read again under a lock, so that shards which update it at once lose nothing. */
export async function updateBaseline(path: string, run: JudgedRun): Promise<Baseline> {
  const retries = { retries: 200, minTimeout: 20, maxTimeout: 200, randomize: true };
  const release = await mkdir(dirname(path), { recursive: true })
    .then(() => lock(path, { realpath: false, retries }))
    .catch((error) => {
      throw new MotionQcError(
        'OUTPUT_FAILED',
        `Could not lock ${path}: ${messageOf(error)}`,
        'Check that its folder is writable, and run again.',
      );
    });
  try {
    const baseline = new Baseline(nodePlatform, path, true);
    await writeJson(path, baseline.update(run));
    return baseline;
  } finally {
    await release();
  }
}
