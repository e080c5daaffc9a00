import { MotionQcError, messageOf } from '../base/errors.js';
import { highest, tidy } from '../base/series.js';
import { firstBrokenKey, type KeyFault } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { RuleResult } from '../rules/api/define.js';
import { clipContext } from '../rules/api/expose.js';
import { type RuleFinding, SEVERITY_RANK } from '../rules/api/finding.js';
import { describeClip } from './describe.js';
import type { ClipReport, Finding } from './report.js';
import { activeRules, isClipRule, type Rule } from './rules.js';
import type { Settings } from './settings.js';
import { verdictOf } from './verdict.js';

export type Outcome = Pick<ClipReport, 'findings' | 'skipped'>;

const MOST_RANGES = 50;

export function toFinding(
  rule: string,
  found: RuleFinding,
  forced?: Finding['severity'],
  times?: Float32Array,
): Finding {
  const { severity, code, frame, joint, value, limit, unit, ranges, message, hint, fixable } = found;
  return {
    rule,
    severity: forced ?? severity,
    code,
    frame,
    time: tidy(times?.[frame ?? -1]),
    joint,
    value: tidy(value),
    limit: tidy(limit),
    unit,
    ranges: ranges?.slice(0, MOST_RANGES),
    message,
    hint,
    fixable: fixable || undefined,
  };
}

export const bySeverity = (a: Finding, b: Finding): number => SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity];

export function ruleFailure({ id }: Rule, subject: string, error: unknown): MotionQcError {
  if (error instanceof MotionQcError && error.code !== 'CONFIG_INVALID') return error;
  return new MotionQcError(
    'RULE_FAILED',
    `Rule ${id} failed on ${subject}: ${messageOf(error)}`,
    'Mend the rule if it is a plugin’s, or report it; meanwhile it can be set to "off".',
  );
}

function runClipRules(clip: SampledClip, rules: Rule[], settings: Settings): Outcome {
  const outcome: Outcome = { findings: [], skipped: [] };
  for (const { rule, options, forced } of activeRules(rules, settings)) {
    if (!isClipRule(rule)) continue;
    let result: RuleResult;
    try {
      result = rule.check(clipContext(clip, options));
    } catch (error) {
      throw ruleFailure(rule, `clip "${clip.motion.clip.name}"`, error);
    }
    if ('skipped' in result) outcome.skipped.push({ rule: rule.id, reason: result.skipped });
    const worst = 'skipped' in result ? undefined : highest(result, ({ severity }) => SEVERITY_RANK[severity]);
    if (worst) outcome.findings.push(toFinding(rule.id, worst, forced, clip.motion.timeline.times));
  }
  outcome.findings.sort(bySeverity);
  return outcome;
}

/** No setting turns this off: nothing else can be measured, and the gate never passes what it could not read. */
function unplayable(clip: SampledClip, { track, time }: KeyFault, rules: Rule[]): Outcome {
  const joint = clip.jointName(track.node);
  const found: RuleFinding = {
    severity: 'error',
    code: 'broken-key',
    frame: Math.min(Math.max(Math.round(time * clip.fps), 0), clip.frames - 1),
    joint,
    message: `a ${track.path} key of ${joint} is not a finite number${track.path === 'rotation' ? ', or has no length' : ''} (NaN)`,
    hint: 'Delete that key. A zero scale or a failed IK solve on this frame is the usual cause.',
    fixable: true,
  };
  return {
    findings: [toFinding('gltf-validator', found, undefined, clip.motion.timeline.times)],
    skipped: rules.filter(isClipRule).map(({ id }) => ({ rule: id, reason: 'a key is not a finite number' })),
  };
}

export function judgeClip(clip: SampledClip, rules: Rule[], settings: Settings): ClipReport {
  const { name, duration } = clip.motion.clip;
  const broken = firstBrokenKey(clip.motion.clip);
  const { findings, skipped } = broken ? unplayable(clip, broken, rules) : runClipRules(clip, rules, settings);
  const measured = broken ? { metrics: { lowestPoint: null }, inferences: {}, contacts: [] } : describeClip(clip);
  return {
    name,
    verdict: verdictOf(findings),
    duration: tidy(duration),
    fps: tidy(clip.fps),
    frames: clip.frames,
    sheet: null,
    ...measured,
    findings,
    skipped,
  };
}
