import { basename } from 'pathe';
import { globOfFile, globOfName } from '../base/globs.js';
import { SURE } from '../base/inference.js';
import { highest } from '../base/series.js';
import { FILE_SETTINGS } from '../config/config-schema.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { activityOf } from '../profile/activity.js';
import type { Assumption } from '../profile/assumptions.js';
import { isPlayed } from '../profile/assumptions.js';
import type { Fault, WaiverId } from '../rules/api/fault.js';
import { LARGE, UNLIKELY, VISIBLE } from '../rules/api/fault.js';
import type { RuleFinding, Severity } from '../rules/api/finding.js';
import { SEVERITY_RANK } from '../rules/api/finding.js';
import type { Finding } from './report.js';

// The one place that sets the severity of what built-in rules find. docs/judging.md explains it.

/** Sizes. A waiver makes info of a fault under `excuses`, a warning of one under `lowers`, and leaves a larger one as it is. */
interface Reach {
  excuses: number;
  lowers: number;
}

const ALWAYS: Reach = { excuses: Infinity, lowers: Infinity };

const WAIVERS: Record<WaiverId, Reach> = {
  leftover: ALWAYS,
  'as-named': ALWAYS,
  mechanism: ALWAYS,
  'regular-beat': ALWAYS,
  hidden: ALWAYS,
  masked: ALWAYS,
  estimated: { excuses: LARGE, lowers: Infinity },
  approximate: { excuses: 0, lowers: Infinity },
  'fast-action': { excuses: 2 * LARGE, lowers: Infinity },
  accessory: { excuses: LARGE, lowers: 2 * LARGE },
  'held-pose': { excuses: 2 * LARGE, lowers: Infinity },
  'pushed-pose': { excuses: LARGE, lowers: 2.5 * LARGE },
  'shared-by-all-clips': { excuses: LARGE, lowers: 2 * LARGE },
};

/** The chance that its facts need for a fault to warn: one that is only visible, and one that is large. */
const WARNS_FROM = { warning: 0.7, error: 0.45 };

/** A finding with the policy's decision. */
export interface Judgement extends RuleFinding, Partial<Pick<Fault, 'size' | 'disturbs' | 'series'>> {
  waived?: Finding['waived'];
  /** What to do about the reason for which it was lowered. It follows the hint. */
  remedy?: string;
}

function bySize(size: number): Severity {
  return size >= LARGE ? 'error' : size >= VISIBLE ? 'warning' : 'info';
}

/** The override that makes an unsure fact sure, either way. */
function settlingLine({ setting, confirms, denies }: Assumption, clip?: SampledClip): string {
  const place = clip && {
    files: globOfFile(basename(clip.character.path)).slice(1),
    clips: FILE_SETTINGS.includes(setting) ? undefined : globOfName(clip.motion.clip.name),
  };
  const line = JSON.stringify({ ...place, [setting]: confirms }, null, 1).replace(/\n ?/g, ' ');
  return `To settle it, add ${line} to the config’s "overrides"${denies ? `, or "${denies}" in place of "${confirms}" if it is not so` : ''}.`;
}

/** An error is large, and rests on sure facts. Whatever lowers a finding is recorded on it. */
export function applyPolicy(found: Fault | RuleFinding, clip?: SampledClip): Judgement {
  // A plugin's rule sets its own severity.
  if ('severity' in found) return found;
  const { assumes = [], waivers, ...fault } = found;
  const from = bySize(fault.size);
  if (from === 'info') return { ...fault, severity: from };
  const lowered = (severity: Severity, id: string, evidence: string, remedy?: string): Judgement =>
    severity === from ? { ...fault, severity } : { ...fault, severity, remedy, waived: { id, from, evidence } };

  const activity = clip && activityOf(clip);
  if (activity?.value === 'leftover')
    return lowered(
      'info',
      'leftover',
      activity.evidence,
      'Or leave this take out of the export, unless it plays on another object.',
    );
  const outcomes = (waivers?.() ?? []).flatMap((waiver) => {
    if (!waiver) return [];
    const { excuses, lowers } = WAIVERS[waiver.id];
    return lowered(fault.size < excuses ? 'info' : fault.size < lowers ? 'warning' : from, waiver.id, waiver.evidence);
  });
  // What is wrong with the file is so whichever of its takes are played.
  const doubt = clip && !fault.wholeFile ? isPlayed(clip) : undefined;
  const weakest = highest(doubt ? [...assumes, doubt] : assumes, ({ chance }) => -chance);
  if (weakest && weakest.chance < UNLIKELY) {
    outcomes.push(
      lowered('info', 'unsure', `it matters only if ${weakest.that}, which is not so: ${weakest.evidence}`),
    );
  } else if (weakest && weakest.chance < SURE) {
    const evidence = `it is unsure whether ${weakest.that} (${Math.floor(100 * weakest.chance)}%): ${weakest.evidence}`;
    const severity = weakest.chance < WARNS_FROM[from] ? 'info' : 'warning';
    outcomes.push(lowered(severity, 'unsure', evidence, settlingLine(weakest, clip)));
  }
  const judgement = highest(outcomes, ({ severity }) => -SEVERITY_RANK[severity]) ?? { ...fault, severity: from };
  // What all clips share is said once, of the file.
  return judgement.waived?.id === 'shared-by-all-clips'
    ? { ...judgement, code: 'all-clips', wholeFile: true }
    : judgement;
}

/** The most severe of a rule's findings, and of those the largest. Those that could not outrank it are not weighed. */
export function worstOf(found: (Fault | RuleFinding)[], clip: SampledClip): Judgement[] {
  const sizeOf = (own: Fault | RuleFinding): number => ('size' in own ? own.size : 0);
  const judged: Judgement[] = [];
  let worst: Judgement | undefined;
  for (const own of found.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const most = 'severity' in own ? own.severity : bySize(own.size);
    if (!own.wholeFile && worst && SEVERITY_RANK[most] <= SEVERITY_RANK[worst.severity]) continue;
    const judgement = applyPolicy(own, clip);
    // What is true of the file does not hide what is wrong with the clip.
    if (judgement.wholeFile) {
      if ('severity' in own || !judged.some(({ code }) => code === judgement.code)) judged.push(judgement);
    } else if (!worst || SEVERITY_RANK[judgement.severity] > SEVERITY_RANK[worst.severity]) worst = judgement;
  }
  return worst ? [worst, ...judged] : judged;
}
