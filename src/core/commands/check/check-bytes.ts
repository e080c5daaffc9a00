import * as z from 'zod';
import { isRunError, MotionQcError, toErrorRecord } from '../../base/errors.js';
import { type MemoryFile, memoryPlatform } from '../../base/memory-platform.js';
import { callback, type Option, type OptionsOf, TEXT, vetOptions } from '../../base/options.js';
import { VERSION } from '../../base/version.generated.js';
import { loadConfig } from '../../config/config.js';
import { READ_OPTIONS, RULE_OPTIONS, skeleton } from '../../config/config-options.js';
import { isIgnored } from '../../config/settings.js';
import { isModelName, MODEL_EXTENSIONS } from '../../formats/read.js';
import { Baseline } from '../../gate/baseline.js';
import { withCharacters } from '../../gate/characters/in-thread.js';
import { judgeSets } from '../../gate/judge-sets.js';
import { idleLoopNotices } from '../../gate/notices.js';
import { openProject, type Project, vetReferences } from '../../gate/project.js';
import type { FileReport, Report, SetReport } from '../../gate/report.js';
import { declaredSets } from '../../gate/set-files.js';
import { addOutcome, conclude, failedReport } from '../../gate/verdict.js';
import type { PictureOptions } from '../../pictures/file-pictures.js';
import type { AnyRuleDefinition } from '../../rules/api/define.js';
import { setsAmong } from '../../states/sets-among.js';
import { maxWarnings, onProgress } from '../option-groups.js';
import { type CheckedFile, checkFile } from './check.js';
import { type CheckedSet, checkSet } from './check-set.js';

const CHECK_BYTES_OPTIONS = {
  ...RULE_OPTIONS,
  skeleton,
  unit: READ_OPTIONS.unit,
  encoding: READ_OPTIONS.encoding,
  /** A config, or the name of the file that holds it. Default: motionqc.config.json, if it is among the files. */
  config: { schema: z.union([z.string(), z.looseObject({})]) } as Option<object | string>,
  /** Rules from `defineRule`. */
  plugins: { schema: z.array(z.custom<AnyRuleDefinition>()) } as Option<readonly AnyRuleDefinition[]>,
  /** The name of the file of accepted findings. */
  baseline: TEXT,
  maxWarnings,
  /** Gives a file that a model or the config names and that is not in the list, or undefined if there is none. */
  readFile: callback<(path: string) => Uint8Array | ArrayBuffer | undefined>(),
  /** Called at the start and as each file is finished. */
  onProgress,
};

export type CheckBytesOptions = OptionsOf<typeof CHECK_BYTES_OPTIONS>;

const NO_PICTURES = { sheets: false, reviews: false, model: false };

const filesSchema = z.array(
  z.object({
    name: z.string().min(1),
    bytes: z.custom((value) => typeof Object(value).byteLength === 'number', 'expected a Uint8Array or an ArrayBuffer'),
  }),
);

/** @internal Opens files in hand as a project. */
export async function projectInMemory(files: readonly MemoryFile[], options: CheckBytesOptions): Promise<Project> {
  const { config, plugins, readFile } = options;
  const written =
    typeof config === 'object'
      ? [{ name: 'motionqc.config.json', bytes: new TextEncoder().encode(JSON.stringify(config)) }]
      : [];
  const platform = memoryPlatform([...files, ...written], readFile);
  const resolved = await loadConfig(
    platform,
    { ...options, config: typeof config === 'string' ? config : undefined },
    plugins,
  );
  return openProject(platform, resolved, plugins);
}

/**
 * Judges the models among `files`, and resolves to the report that `check` gives, without pictures. The other files are
 * their buffers, textures and settings. A model that cannot be read fails in the report; only a fault of the run throws.
 */
export function checkBytes(files: readonly MemoryFile[], options: CheckBytesOptions = {}): Promise<Report> {
  return checkInMemory(files, options);
}

/** @internal For a page: the pictures to plan, and where to hand each file's and each state set's. */
export interface PictureSink {
  pictures: PictureOptions;
  onFile(file: CheckedFile): void;
  onSet?(set: CheckedSet): void;
}

/** @internal */
export async function checkInMemory(
  files: readonly MemoryFile[],
  options: CheckBytesOptions,
  sink?: PictureSink,
): Promise<Report> {
  const given = vetOptions('checkBytes', CHECK_BYTES_OPTIONS, options);
  vetOptions('checkBytes', { files: { schema: filesSchema } }, { files });
  const own = await projectInMemory(files, given);
  const { config, rules, platform } = own;
  const paths = [...new Set(files.map(({ name }) => name))]
    .filter((name) => isModelName(name) && !isIgnored(config, name))
    .sort();
  if (paths.length === 0)
    throw new MotionQcError(
      'NO_FILES',
      'There is no model among the files.',
      `Give files whose names end in .${MODEL_EXTENSIONS.join(', .')}.`,
    );
  const baseline = given.baseline === undefined ? undefined : new Baseline(platform, given.baseline, false);
  await vetReferences(own);
  const { project, notices } = await withCharacters(own, paths);

  const fromSets = await judgeSets(project, paths);
  const reports: FileReport[] = [];
  given.onProgress?.({ done: 0, total: paths.length });
  for (const path of paths) {
    const report = await judgePath(project, path, sink);
    addOutcome(report, fromSets.get(path));
    reports.push(report);
    given.onProgress?.({ done: reports.length, total: paths.length, path });
  }
  const sets: SetReport[] = [];
  for (const set of setsAmong(declaredSets(platform, config), paths, config.cwd)) {
    const checked = await checkSet(project, { set, pictures: sink?.pictures ?? NO_PICTURES });
    sink?.onSet?.(checked);
    sets.push(checked.report);
  }
  return conclude({
    tool: { name: 'motionqc', version: VERSION },
    ruleSet: config.ruleSet,
    rules: rules.map(({ id, summary }) => ({ id, summary })),
    maxWarnings: given.maxWarnings,
    notices: [...notices, ...idleLoopNotices(given.loops ?? [], reports)],
    staleBaseline: baseline?.apply({ files: reports, sets }) ?? [],
    files: reports,
    sets,
  });
}

async function judgePath(project: Project, path: string, sink?: PictureSink): Promise<FileReport> {
  try {
    const pictures = sink?.pictures ?? NO_PICTURES;
    const checked = await checkFile(project, { path, pictures });
    sink?.onFile(checked);
    return checked.report;
  } catch (error) {
    if (isRunError(error)) throw error;
    return failedReport(path, toErrorRecord(error));
  }
}
