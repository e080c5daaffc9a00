import type { MessagePort } from 'node:worker_threads';
import { type ErrorRecord, toErrorRecord } from '../base/errors.js';
import type { ValidatorIssue } from '../formats/gltf/validate.js';
import type { FileJob, FileResult } from './check-file.js';
import type { Config } from './config.js';

// The tasks that worker threads run. Each loads only its own modules, and the pool passes plain data both ways.

const tasks = {
  /** `validation` delivers the result of a `validate` task for the same file. */
  async check({ job, validation }: { job: FileJob; validation?: MessagePort }): Promise<FileResult> {
    const stored =
      validation && new Promise<ValidatorIssue[] | undefined>((resolve) => validation.once('message', resolve));
    try {
      return await (await import('./check-file.js')).checkFile(job, stored);
    } finally {
      validation?.close();
    }
  },

  /** Reads the models that settings name, so that a bad one stops the run before any file is blamed for it. */
  async vet({ config }: { config: Config }): Promise<void> {
    const { readReference } = await import('./check-file.js');
    for (const layer of config.layers) {
      for (const setting of ['skeleton', 'mesh'] as const)
        if (layer[setting]) await readReference(layer[setting], config, setting);
    }
  },

  /** Validates a glTF file as stored, on another core than the one that measures it. */
  async validate({ path, root }: { path: string; root?: string }): Promise<ValidatorIssue[] | undefined> {
    return (await import('../formats/gltf/validate-stored.js')).validateStored(path, root);
  },
};

export type Tasks = typeof tasks;

/** Errors lose their class between threads, so they travel as data. */
export type Outcome<Value> = { value: Value } | { error: ErrorRecord };

export default async function run({ task, input }: { task: keyof Tasks; input: never }): Promise<Outcome<unknown>> {
  try {
    return { value: await tasks[task](input) };
  } catch (error) {
    return { error: toErrorRecord(error) };
  }
}
