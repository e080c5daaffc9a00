import { MotionQcError, messageOf } from '../base/errors.js';
import { tidy } from '../base/series.js';
import { activeRules } from '../config/active-rules.js';
import { isClipRule, type Rule } from '../config/rules.js';
import type { Settings } from '../config/settings.js';
import { numberingOf } from '../edit/numbering.js';
import { firstBrokenKey, type KeyFault } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { clipContext } from '../rules/api/expose.js';
import type { RuleFinding } from '../rules/api/finding.js';
import { describeClip } from './describe.js';
import { asPlayed } from './engine-waivers.js';
import { leadWithCauses, toClipFindings, toFinding, toSkip } from './findings.js';
import type { ClipReport } from './report.js';
import { verdictOf } from './verdict.js';

export type Outcome = Pick<ClipReport, 'findings' | 'skipped'>;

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
    try {
      const result = rule.check(clipContext(clip, options));
      if ('skipped' in result) outcome.skipped.push(toSkip(rule.id, result));
      else outcome.findings.push(...toClipFindings(rule.id, asPlayed(result, clip, rule), forced, clip));
    } catch (error) {
      throw ruleFailure(rule, `clip "${clip.motion.clip.name}"`, error);
    }
  }
  leadWithCauses(outcome.findings);
  return outcome;
}

/** No setting turns this off: nothing else can be measured, and the gate never passes what it could not read. */
function unplayable(clip: SampledClip, { track, time }: KeyFault, rules: Rule[]): Outcome {
  const joint = clip.jointName(track.node);
  const found: RuleFinding = {
    severity: 'error',
    code: 'broken-key',
    frame: clip.frameAt(time),
    joint,
    message: `a ${track.path} key of ${joint} is not a finite number${track.path === 'rotation' ? ', or has no length' : ''} (NaN)`,
    hint: 'Delete that key. A zero scale or a failed IK solve on this frame is the usual cause.',
    fixable: true,
  };
  return {
    findings: [toFinding('gltf-validator', found, undefined, clip)],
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
    numbering: numberingOf(clip),
    sheet: null,
    ...measured,
    findings,
    skipped,
  };
}
