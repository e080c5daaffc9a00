import { type ErrorRecord, toErrorRecord } from './base/errors.js';

/** What worker threads can run. Each task loads only its own modules, and takes and returns plain data. */
const tasks = {
  check: async () => (await import('./gate/check-file.js')).checkFile,
  configure: async () => (await import('./gate/configure.js')).configure,
  vet: async () => (await import('./gate/check-file.js')).vetReferences,
  validate: async () => (await import('./formats/gltf/validate-stored.js')).validateStored,
  convert: async () => (await import('./tools/convert-file.js')).convertFile,
  fix: async () => (await import('./tools/fix-file.js')).fixFile,
  diff: async () => (await import('./tools/diff-files.js')).diffFiles,
  retarget: async () => (await import('./tools/retarget-files.js')).retargetFiles,
  map: async () => (await import('./tools/draft-map.js')).draftMap,
  inspect: async () => (await import('./tools/inspect-file.js')).inspectFile,
  pack: async () => (await import('./tools/pack-files.js')).packFiles,
  measure: async () => (await import('./tools/measure-file.js')).measureFile,
};

export type Tasks = { [Name in keyof typeof tasks]: Awaited<ReturnType<(typeof tasks)[Name]>> };

/** Errors lose their class between threads, so they travel as data. */
export type Outcome = { value: unknown } | { error: ErrorRecord };

/** With no input, a task's modules are only loaded. */
export default async function run({ task, input }: { task: keyof Tasks; input?: never }): Promise<Outcome> {
  try {
    const perform = await tasks[task]();
    return { value: input && (await perform(input)) };
  } catch (error) {
    return { error: toErrorRecord(error) };
  }
}
