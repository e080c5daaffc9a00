import type { MessagePort } from 'node:worker_threads';
import { type ErrorRecord, toErrorRecord } from '../../core/base/errors.js';
import type { CheckJob } from '../../core/commands/check/check.js';
import type { ChangeJob } from '../../core/commands/check/check-change.js';
import type { Config } from '../../core/config/config.js';
import type { Validation } from '../../core/gate/judge-file.js';
import { BodiesSeen } from '../../core/motion/bodies-seen.js';
import { type Past, platformAt } from '../past-platform.js';
import { nodePlatform } from '../platform.js';
import { buildTasks } from './build.js';
import { inProject, projectAt } from './task.js';

/** A file's change, and how to read its earlier version. `config` is set if the engine's settings were others then. */
export interface Against extends Pick<ChangeJob, 'change'> {
  past: Past;
  config?: Config;
}

const bodies = new BodiesSeen();

/** What worker threads can run. Each task loads only its own modules, and takes and returns plain data. */
const tasks = {
  async check() {
    const { checkFile } = await import('../../core/commands/check/check.js');
    // `validation` delivers the validator's result from another thread.
    return inProject(
      async (project, { validation, against, ...job }: CheckJob & { validation?: MessagePort; against?: Against }) => {
        const issues: Validation | undefined =
          validation && new Promise((resolve) => validation.once('message', resolve));
        if (!against) return checkFile({ ...project, bodies }, job, issues).finally(() => validation?.close());
        const { checkChange } = await import('../../core/commands/check/check-change.js');
        const past = projectAt({ ...project, config: against.config ?? project.config }, against.past);
        return checkChange(project, past, { ...job, change: against.change }, issues).finally(() =>
          validation?.close(),
        );
      },
    );
  },
  async pairFiles() {
    const { pairFiles } = await import('../../core/gate/pair-files.js');
    return inProject((project, { base, added, deleted }: { base: Past; added: string[]; deleted: string[] }) =>
      pairFiles(project, projectAt(project, base), added, deleted),
    );
  },
  async declaredSets() {
    const { declaredSets } = await import('../../core/gate/set-files.js');
    return inProject(async ({ platform, config }, _: object) => declaredSets(platform, config));
  },
  async sets() {
    const { judgeSets } = await import('../../core/gate/judge-sets.js');
    return inProject((project, { paths }: { paths: string[] }) => judgeSets(project, paths));
  },
  async engine() {
    return (await import('./engine.js')).readProject;
  },
  async scanProject() {
    const { scanProject } = await import('../../core/engines/read-project.js');
    return ({ folder, past }: { folder: string; past?: Past }) =>
      scanProject(past ? platformAt(past) : nodePlatform, folder);
  },
  async list() {
    const { listingOf } = await import('../../core/engines/project-files.js');
    return ({ model, past }: { model: string; past?: Past }) =>
      listingOf(past ? platformAt(past) : nodePlatform, model);
  },
  async summarise() {
    const { summarise } = await import('../../core/gate/characters/rig-summary.js');
    return inProject((project, { path }: { path: string }) => summarise(project, path));
  },
  async trySkin() {
    const { skinFaultsOf } = await import('../../core/gate/characters/skin-trial.js');
    return inProject((project, { path }: { path: string }) => skinFaultsOf(project, path));
  },
  async validate() {
    const { validateStored } = await import('../../core/formats/gltf/validate-stored.js');
    return (job: { path: string; root?: string }) => validateStored(job, nodePlatform);
  },
  async convert() {
    const { convertFile } = await import('../../core/commands/convert/convert.js');
    return (job: Parameters<typeof convertFile>[1]) => convertFile({ platform: nodePlatform }, job);
  },
  async convertToFormat() {
    const { convertToFormat } = await import('../../core/commands/convert/to-format.js');
    return (job: Parameters<typeof convertToFormat>[1]) => convertToFormat(nodePlatform, job);
  },
  async export() {
    const { exportModel } = await import('../../core/export/export.js');
    return (job: Parameters<typeof exportModel>[1]) => exportModel(nodePlatform, job);
  },
  checkSet: async () => inProject((await import('../../core/commands/check/check-set.js')).checkSet),
  inspectSet: async () => inProject((await import('../../core/commands/check/check-set.js')).inspectSet),
  edit: async () => inProject((await import('../../core/commands/edit/edit.js')).editFile),
  extras: async () => inProject((await import('../../core/commands/edit/extras.js')).writeExtras),
  diff: async () => inProject((await import('../../core/commands/diff/diff.js')).diffFiles),
  compareExports: async () => inProject((await import('../../core/commands/studio/compare-exports.js')).compareExports),
  reviewRepair: async () => inProject((await import('../../core/commands/studio/review-repair.js')).reviewRepair),
  ...buildTasks,
  draw: async () => (await import('../render/draw.js')).draw,
  configure: async () => (await import('../configure.js')).configure,
  vet: async () => inProject<object, void>((await import('../../core/gate/project.js')).vetReferences),
  fix: async () => inProject((await import('../../core/commands/fix/fix.js')).fixFile),

  retarget: async () => inProject((await import('../../core/commands/retarget/retarget.js')).retargetFiles),
  map: async () => inProject((await import('../../core/commands/map/map.js')).draftMap),
  inspect: async () => inProject((await import('../../core/commands/inspect/inspect.js')).inspectFile),
  pack: async () => inProject((await import('../../core/commands/pack/pack.js')).packFiles),
  measure: async () => inProject((await import('../../core/commands/measure/measure.js')).measureFile),
};

export type Tasks = { [Name in keyof typeof tasks]: Awaited<ReturnType<(typeof tasks)[Name]>> };

/** Errors lose their class between threads, so they travel as data. */
export type TaskOutcome = { value: unknown } | { error: ErrorRecord };

/** With no input, a task's modules are only loaded. */
export async function runTask({ task, input }: { task: keyof Tasks; input?: never }): Promise<TaskOutcome> {
  try {
    const perform = await tasks[task]();
    return { value: input && (await perform(input)) };
  } catch (error) {
    return { error: toErrorRecord(error) };
  }
}
