export type { Omission } from './core/account/omission.js';
export { MotionQcError } from './core/base/errors.js';
export type { BuildReceipt, BuildResult } from './core/build/results.js';
export type { BuildOptions } from './core/commands/build/options.js';
export type { CheckOptions } from './core/commands/check/options.js';
export type { ConvertOptions } from './core/commands/convert/options.js';
export type { ConvertResult } from './core/commands/convert/result.js';
export type { DiffOptions } from './core/commands/diff/options.js';
export type { DiffResult } from './core/commands/diff/result.js';
export type { EditOptions } from './core/commands/edit/options.js';
export type { EditedClip, EditResult, LoopCandidate } from './core/commands/edit/result.js';
export type { FixOptions } from './core/commands/fix/options.js';
export type { FixResult } from './core/commands/fix/result.js';
export type { InitOptions } from './core/commands/init/options.js';
export type { Manifest } from './core/commands/inspect/manifest.js';
export type { InspectOptions } from './core/commands/inspect/options.js';
export type { MeasureOptions } from './core/commands/measure/options.js';
export type { Measurements } from './core/commands/measure/result.js';
export type { ReportOptions } from './core/commands/option-groups.js';
export type { PackOptions } from './core/commands/pack/options.js';
export type { PackResult } from './core/commands/pack/result.js';
export type { RetargetOptions } from './core/commands/retarget/options.js';
export type { RetargetResult } from './core/commands/retarget/result.js';
export type { Exported } from './core/export/result.js';
export type { ClipReport, FileReport, Finding, Report, SetReport } from './core/gate/report.js';
export {
  defineRule,
  type FileRuleDefinition,
  type RuleDefinition,
  type SetRuleDefinition,
} from './core/rules/api/define.js';
export type { RuleFinding } from './core/rules/api/finding.js';
export type { ClipEditor, RuleClip, RuleFile } from './core/rules/api/subjects.js';

// Each command is loaded when first called: every plugin imports this module, in every thread, for `defineRule` alone.
/** Judges files, folders and globs, writes the reports, and returns the report. */
export const check: typeof import('./node/commands/check.js').check = async (...given) =>
  (await import('./node/commands/check.js')).check(...given);
/** Converts to GLB, with a receipt for each file. */
export const convert: typeof import('./node/commands/convert.js').convert = async (...given) =>
  (await import('./node/commands/convert.js')).convert(...given);
/** Repairs what the gate finds and can safely mend, into a new file. */
export const fix: typeof import('./node/commands/fix.js').fix = async (...given) =>
  (await import('./node/commands/fix.js')).fix(...given);
/** Cuts, loops, smooths, mirrors or retimes clips, or authors their root motion, into a new file. */
export const edit: typeof import('./node/commands/edit.js').edit = async (...given) =>
  (await import('./node/commands/edit.js')).edit(...given);
/** Assembles a recipe’s body, parts and clips into a gated character for each tier. */
export const build: typeof import('./node/commands/build.js').build = async (...given) =>
  (await import('./node/commands/build.js')).build(...given);
/** Finds what moved between two exports. */
export const diff: typeof import('./node/commands/diff.js').diff = async (...given) =>
  (await import('./node/commands/diff.js')).diff(...given);
/** Moves clips onto another humanoid rig. */
export const retarget: typeof import('./node/commands/retarget.js').retarget = async (...given) =>
  (await import('./node/commands/retarget.js')).retarget(...given);
/** Drafts a rig map. */
export const map: typeof import('./node/commands/map.js').map = async (...given) =>
  (await import('./node/commands/map.js')).map(...given);
/** Lists skeletons, clips and meshes, and what repeats across files. */
export const inspect: typeof import('./node/commands/inspect.js').inspect = async (...given) =>
  (await import('./node/commands/inspect.js')).inspect(...given);
/** Puts clips that share a skeleton into one GLB. */
export const pack: typeof import('./node/commands/pack.js').pack = async (...given) =>
  (await import('./node/commands/pack.js')).pack(...given);
/** Gives the per-frame series of a file’s clips. */
export const measure: typeof import('./node/commands/measure.js').measure = async (...given) =>
  (await import('./node/commands/measure.js')).measure(...given);
/** Joins the report folders of shards. */
export const merge: typeof import('./node/commands/merge.js').merge = async (...given) =>
  (await import('./node/commands/merge.js')).merge(...given);
/** Describes the rules, as configured. */
export const rules: typeof import('./node/commands/rules.js').rules = async (...given) =>
  (await import('./node/commands/rules.js')).rules(...given);
/** Writes a starting config and workflow into the working folder. */
export const init: typeof import('./node/commands/init.js').init = async (...given) =>
  (await import('./node/commands/init.js')).init(...given);
