import { extname } from 'node:path';
import { Bundle } from './bundle.js';
import type { runTask, TaskOutcome } from './tasks/all.js';

const engine = new Bundle<{ runTask: typeof runTask }>('engine');

/** A worker thread's entry. */
export default async function run(job: Parameters<typeof runTask>[0]): Promise<TaskOutcome> {
  const outcome = await engine.exports.runTask(job);
  // Each format has a reader of its own to compile.
  const format = extname(Object(job.input).path ?? '').toLowerCase();
  if (job.input && 'value' in outcome) engine.keepCompiled(job.task + format);
  return outcome;
}
