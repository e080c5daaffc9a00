export { MotionQcError } from './base/errors.js';
export { check } from './gate/check.js';
export type { CheckOptions } from './gate/options.js';
export type { ClipReport, FileReport, Finding, Report } from './report/schema.js';
export { defineRule, type RuleClip, type RuleDefinition } from './rules/custom.js';
export type { RuleFinding } from './rules/finding.js';
