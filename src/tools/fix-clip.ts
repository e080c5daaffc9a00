import { bindClip, planBinding } from '../edit/bind.js';
import { judgeClip } from '../gate/judge.js';
import { type OpenFile, openClip } from '../gate/open.js';
import { deviation, largest } from '../measure/deviation.js';
import { Character, type Performance } from '../measure/subject.js';
import { measuredSpeedOf } from '../measure/travel.js';
import type { Clip } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import type { ClipReport, Finding } from '../report/schema.js';
import type { Rule } from '../rules/rule.js';
import type { Repair } from './repairs.js';

export interface RepairOutcome {
  repair: string;
  /** The finding that it was meant for, before and after. */
  before?: Finding;
  after?: Finding;
  /** For the repairs that are asked for: a speed in metres a second, before and after. */
  speeds?: { of: 'travel' | 'sliding'; before: number; after: number };
  /** The furthest that any joint moved, in metres. */
  moved: number;
  /** The finding that got worse, for which the repair was dropped. */
  droppedFor?: Finding;
  /** Warnings that came in exchange for an error. */
  sideEffects: Finding[];
}

interface State {
  clip: Performance;
  shown: Performance;
  report: ClipReport;
}

/** One repair can uncover the need for another, such as a seam behind a motionless tail. */
const MOST_PASSES = 4;

const isError = (finding?: Finding): boolean => finding?.severity === 'error';

function worsened(before: ClipReport, after: ClipReport, repair: Repair): Finding[] {
  const unjudged = before.skipped.map(({ rule }) => rule);
  return after.findings.filter((finding) => {
    const old = before.findings.find(({ rule }) => rule === finding.rule);
    // Sign flips are mended last, and a rule that could not run before has only been uncovered.
    if (
      finding.code === 'sign' ||
      unjudged.includes(finding.rule) ||
      (repair.rules.includes(finding.rule) && (old || !isError(finding)))
    )
      return false;
    if (old && isError(finding) !== isError(old)) return isError(finding);
    return !old || (finding.unit === old.unit && (finding.value ?? 0) > 1.25 * (old.value ?? 0));
  });
}

/** The furthest that any joint moved. Where frames were only cut from the start, the clips are lined up at their ends. */
function distanceMoved(before: Performance, after: Performance): number {
  const measure = (delay: number): number => {
    const delayed = {
      ...after.motion.clip,
      tracks: after.motion.clip.tracks.map((track) => ({ ...track, times: track.times.map((time) => time + delay) })),
    };
    const times = after.motion.timeline.times
      .map((time) => time + delay)
      .filter((time) => time <= before.motion.clip.duration + 1e-4);
    const reference = new Motion(before.character.model, before.motion.clip, { ...after.motion.timeline, times });
    return largest(deviation(before.character, reference, delayed, false)) || 0;
  };
  return Math.min(measure(0), measure(Math.max(before.motion.clip.duration - after.motion.clip.duration, 0)));
}

/** Applies each repair that helps, and checks the clip again after each. `source` is one of the file's own clips. */
export function fixClip(
  file: OpenFile,
  source: Clip,
  rules: Rule[],
  repairs: Repair[],
): { clip: Clip; outcomes: RepairOutcome[] } {
  const lent = file.character.model !== file.model;
  const own = {
    layers: file.layers,
    character: lent
      ? new Character(file.model, file.asset.path, { rigMap: file.character.facts.rigMap })
      : file.character,
  };
  const measure = (clip: Clip): Performance => openClip(own, clip).clip;
  const examine = (clip: Clip): State => {
    const shown = openClip(
      file,
      lent ? bindClip(file.model, clip, file.character.model, planBinding(file.model, file.character.model)) : clip,
    );
    return {
      clip: lent ? measure(clip) : shown.clip,
      shown: shown.clip,
      report: judgeClip(shown.clip, rules, shown.settings),
    };
  };

  const mend = (repair: Repair, from: State): Clip | undefined =>
    repair.apply({ ...from, findings: from.report.findings, measure });

  // An error that a repair uncovers or causes is mended with it, where a later repair can: a seam behind a stray
  // frame, or a height that closing the seam has changed.
  const followThrough = (repair: Repair, after: State): State =>
    repairs.slice(repairs.indexOf(repair) + 1).reduce((current, later) => {
      const isNew = ({ rule, severity }: Finding): boolean =>
        severity === 'error' &&
        later.rules.includes(rule) &&
        !isError(state.report.findings.find((old) => old.rule === rule));
      const mended =
        !repair.keepsMotion &&
        repair.name !== 'broken-keys' &&
        current.report.findings.some(isNew) &&
        mend(later, current);
      return mended ? examine(mended) : current;
    }, after);

  let state = examine(source);
  const outcomes: RepairOutcome[] = [];
  const spent = new Set<Repair>();
  for (let pass = 0, changed = true; pass < MOST_PASSES && changed; pass++) {
    changed = false;
    for (const repair of repairs) {
      const unplayable =
        state.report.findings.some(({ code }) => code === 'broken-key') && repair.name !== 'broken-keys';
      const mended = spent.has(repair) || unplayable ? undefined : mend(repair, state);
      if (!mended || mended === state.clip.motion.clip) continue;
      const next = followThrough(repair, examine(mended));
      const outcome = assess(repair, state, next);
      if (repair.onRequest || !outcome || outcome.droppedFor) spent.add(repair);
      if (outcome) outcomes.push(outcome);
      if (!outcome || outcome.droppedFor) continue;
      state = next;
      changed = true;
    }
  }
  return { clip: state.clip.motion.clip, outcomes };
}

/** Undefined if the repair did nothing for its finding. */
function assess(repair: Repair, state: State, next: State): RepairOutcome | undefined {
  const before = state.report.findings.find(
    ({ rule, fixable }) => repair.rules.includes(rule) && (fixable || repair.onRequest),
  );
  const after = next.report.findings.find(({ rule }) => rule === before?.rule);
  const helped =
    !before ||
    !after ||
    after.code !== before.code ||
    after.frame !== before.frame ||
    isError(before) !== isError(after) ||
    (after.value ?? 0) < 0.9 * (before.value ?? 0);
  if (!helped && !repair.onRequest) return undefined;

  const worse = repair.keepsMotion ? [] : worsened(state.report, next.report, repair);
  // A clip that blocks is worse than any that warns, and what was asked for by flag is wanted at the price of a warning.
  const mayWarn = repair.onRequest || (isError(before) && !isError(after));
  const droppedFor = worse.find((finding) => isError(finding) || !mayWarn);
  const slide = ({ report }: State): number => report.metrics.footSlide ?? 0;
  const sliding =
    repair.name === 'lock-feet' ? { of: 'sliding' as const, before: slide(state), after: slide(next) } : undefined;
  const speeds =
    repair.name === 'in-place'
      ? { of: 'travel' as const, before: measuredSpeedOf(state.clip).value, after: 0 }
      : sliding;
  return {
    repair: repair.name,
    before,
    after,
    speeds,
    moved: distanceMoved(state.clip, next.clip),
    droppedFor,
    sideEffects: droppedFor ? [] : worse,
  };
}
