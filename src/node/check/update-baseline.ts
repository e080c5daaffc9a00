import { Baseline, type JudgedRun } from '../../core/gate/baseline.js';
import { whileLocked } from '../lock.js';
import { writeJson } from '../output.js';
import { nodePlatform } from '../platform.js';

/** Accepts a run's findings. The file is read again under a lock, so that shards which update it at once lose nothing. */
export function updateBaseline(path: string, run: JudgedRun): Promise<Baseline> {
  return whileLocked([path], async () => {
    const baseline = new Baseline(nodePlatform, path, true);
    await writeJson(path, baseline.update(run));
    return baseline;
  });
}
