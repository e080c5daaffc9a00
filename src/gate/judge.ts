import { MotionQcError, messageOf } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { bodyOf, sizeOf } from '../measure/body.js';
import { feetOf } from '../measure/feet.js';
import { firstBrokenKey, type KeyFault } from '../measure/keys.js';
import { kindOf } from '../measure/kind.js';
import { lowestOf } from '../measure/lowest.js';
import { seamOf } from '../measure/seam.js';
import { highest } from '../measure/series.js';
import { plantsOf, slideSpeedOf } from '../measure/slide.js';
import { floorOf, supportOf } from '../measure/stance.js';
import type { Inference, Performance } from '../measure/subject.js';
import { speedOf, travelOf } from '../measure/travel.js';
import type { ClipReport, FileReport, Finding } from '../report/schema.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { type RuleFinding, SEVERITY_RANK } from '../rules/finding.js';
import type { FileSubject, Rule, RuleResult } from '../rules/rule.js';
import type { OpenFile } from './open.js';
import type { Settings } from './settings.js';
import { verdictOf } from './verdict.js';

type Outcome = Pick<ClipReport, 'findings' | 'skipped'>;
type Inferences = ClipReport['inferences'];

const MOST_RANGES = 50;

/** Six digits are all that float32 keys hold, and they keep reports the same from machine to machine. */
export function tidy(value: number): number;
export function tidy(value: number | undefined): number | undefined;
export function tidy(value: number | undefined): number | undefined {
  return value !== undefined && Number.isFinite(value) ? Number(value.toPrecision(6)) + 0 : undefined;
}

/** Most rules run on their defaults, and parsing those for each clip would take as long as some of the rules. */
const defaultsOf = lazy((rule: Rule): unknown => rule.options.parse({}));
const optionsOf = (rule: Rule, given: object): unknown =>
  Object.keys(given).length > 0 ? rule.options.parse(given) : defaultsOf(rule);

/** The rules that are on, each with its options. A rule that no set mentions, such as a plugin's, is on. */
function activeRules(
  rules: Rule[],
  settings: Settings,
): { rule: Rule; options: unknown; forced?: Finding['severity'] }[] {
  return rules.flatMap((rule) => {
    const { severity = 'auto', ...options } = settings.rules[rule.id] ?? {};
    return severity === 'off'
      ? []
      : [{ rule, options: optionsOf(rule, options), forced: severity === 'auto' ? undefined : severity }];
  });
}

function toFinding(rule: string, found: RuleFinding, forced?: Finding['severity'], times?: Float32Array): Finding {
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

const bySeverity = (a: Finding, b: Finding): number => SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity];

function runClipRules(clip: Performance, rules: Rule[], settings: Settings): Outcome {
  const outcome: Outcome = { findings: [], skipped: [] };
  for (const { rule, options, forced } of activeRules(rules, settings)) {
    let result: RuleResult;
    try {
      result = rule.check?.({ clip, options }) ?? [];
    } catch (error) {
      const message = `Rule ${rule.id} failed on clip "${clip.motion.clip.name}": ${messageOf(error)}`;
      throw new MotionQcError(
        'RULE_FAILED',
        message,
        'Mend the rule if it is a plugin’s, or report it; meanwhile it can be set to "off".',
      );
    }
    if ('skipped' in result) outcome.skipped.push({ rule: rule.id, reason: result.skipped });
    const worst = 'skipped' in result ? undefined : highest(result, ({ severity }) => SEVERITY_RANK[severity]);
    if (worst) outcome.findings.push(toFinding(rule.id, worst, forced, clip.motion.timeline.times));
  }
  outcome.findings.sort(bySeverity);
  return outcome;
}

/** No setting turns this off: nothing else can be measured, and the gate never passes what it could not read. */
function unplayable(clip: Performance, { track, time }: KeyFault, rules: Rule[]): Outcome {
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
    skipped: rules.filter((rule) => rule.check).map(({ id }) => ({ rule: id, reason: 'a key is not a finite number' })),
  };
}

/** Each inference is overridden by the setting of its own name. */
function stated(inferences: Record<string, Inference<string | number | string[]>>): Inferences {
  const entries = Object.entries(inferences).map(([setting, { value, evidence }]) => [
    setting,
    { value: typeof value === 'number' ? (tidy(value) ?? 0) : value, evidence, setting },
  ]);
  return Object.fromEntries(entries);
}

export function judgeClip(clip: Performance, rules: Rule[], settings: Settings): ClipReport {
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

function describeClip(clip: Performance): Pick<ClipReport, 'metrics' | 'inferences' | 'contacts'> {
  const { overall, heights } = lowestOf(clip);
  const feet = supportOf(clip).value === 'grounded' ? plantsOf(clip) : [];
  return {
    metrics: {
      lowestPoint: tidy(overall) ?? null,
      lowestBodyPoint: tidy(heights.reduce((least, height) => Math.min(least, height))),
      footSlide: feet.length > 0 ? tidy(slideSpeedOf(clip)) : undefined,
      seamGap: kindOf(clip).value === 'loop' ? tidy(seamOf(clip).furthest.distance) : undefined,
    },
    inferences: stated({
      kind: kindOf(clip),
      support: supportOf(clip),
      travel: travelOf(clip),
      speed: speedOf(clip),
      floor: floorOf(clip),
    }),
    contacts: feet.map(({ track, ranges }) => ({ joint: clip.jointName(track.foot.joint), ranges })),
  };
}

export async function runFileRules(file: FileSubject, rules: Rule[], settings: Settings): Promise<Outcome> {
  const outcome: Outcome = { findings: [], skipped: [] };
  for (const { rule, options, forced } of activeRules(rules, settings)) {
    const result = (await rule.checkFile?.({ file, options })) ?? [];
    if ('skipped' in result) outcome.skipped.push({ rule: rule.id, reason: result.skipped });
    else outcome.findings.push(...result.map((found) => toFinding(rule.id, found, forced)));
  }
  outcome.findings.sort(bySeverity);
  return outcome;
}

export function describeFile({
  asset,
  model,
  character,
}: OpenFile): Pick<FileReport, 'format' | 'warnings' | 'skeletons' | 'inferences'> {
  const { props, joints } = bodyOf(character);
  const { names } = character.model.rig;
  const feet = feetOf(character).map(({ joint }) => names[joint]);
  const { family, evidence } = character.roles;
  return {
    format: asset.format,
    warnings: asset.warnings,
    skeletons: skeletonsOf(model).map((skeleton) => ({
      signature: skeleton.signature,
      joints: skeleton.joints.length,
      root: skeleton.joints[0].name,
    })),
    inferences: stated({
      size: sizeOf(character),
      rigMap: {
        value: family,
        evidence: `${evidence}; ${joints.length} joints deform the body; feet: ${feet.join(', ') || 'none'}`,
      },
      props: {
        value: props,
        evidence: character.facts.isProp ? 'declared' : 'meshes that are held, named as props, or on no joint',
      },
      ...(asset.unit && { unit: { value: asset.unit.metres, evidence: asset.unit.evidence } }),
    }),
  };
}
