// The entry point `motionqc/core`: the engine with no platform, for Node, a worker or a page.
export { MotionQcError } from './base/errors.js';
export type { MemoryFile } from './base/memory-platform.js';
export { type CheckBytesOptions, checkBytes } from './commands/check/check-bytes.js';
export type { ClipReport, FileReport, Finding, Report, SetReport } from './gate/report.js';
export {
  defineRule,
  type FileRuleDefinition,
  type RuleDefinition,
  type SetRuleDefinition,
} from './rules/api/define.js';
export type { RuleFinding } from './rules/api/finding.js';
export type { ClipEditor, RuleClip, RuleFile } from './rules/api/subjects.js';
