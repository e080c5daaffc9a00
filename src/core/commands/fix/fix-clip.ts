import { optionsOf, type Rule } from '../../config/rules.js';
import { bindClip, planBinding } from '../../edit/bind.js';
import type { Clip, Track } from '../../formats/clip.js';
import { judgeClip, ruleFailure } from '../../gate/judge.js';
import { type OpenFile, openClip } from '../../gate/open.js';
import type { ClipReport, Finding } from '../../gate/report.js';
import { largest } from '../../measure/deviation.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { measuredSpeedOf } from '../../profile/travel.js';
import { Character } from '../../rig/character.js';
import { clipContext, clipEditor } from '../../rules/api/expose.js';
import type { RuleFinding } from '../../rules/api/finding.js';
import type { ChosenRepair } from './choose-repairs.js';
import { distancesMoved, excessOf } from './repair-guard.js';
import type { RepairOutcome } from './result.js';

interface State {
  /** On the file's own nodes, where it is repaired. */
  clip: SampledClip;
  /** As it is judged: on the lent mesh, if there is one. */
  shown: SampledClip;
  report: ClipReport;
}

/** A clip after a repair, and the findings that it set out to mend. */
interface Attempt extends State {
  faults: RuleFinding[];
}

/** One repair can uncover the need for another, such as a seam behind a motionless tail. */
const MOST_PASSES = 4;

/** A finding has worsened if its value grew by this factor, and has been helped if it fell to this share. */
const [WORSE, BETTER] = [1.25, 0.9];

/** What a repair that was asked for by name is given in place of a finding. */
const REQUESTED: RuleFinding = { severity: 'info', message: 'it was asked for', hint: '' };

function hasSameKeys(a: Clip, b: Clip): boolean {
  const isSame = ({ times, values }: Track, at: number): boolean =>
    times === b.tracks[at].times && values === b.tracks[at].values;
  return a.tracks.length === b.tracks.length && a.tracks.every(isSame);
}

const isError = (finding?: Finding): boolean => finding?.severity === 'error';

/** The findings that a repair brought about or made worse. Those of its own rules count only if they are new errors. */
function worsened(before: ClipReport, after: ClipReport, repair: ChosenRepair): Finding[] {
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
    return !old || (finding.unit === old.unit && (finding.value ?? 0) > WORSE * (old.value ?? 0));
  });
}

/**
 * Applies each repair that helps, and checks the clip again after each. `source` is one of the file's own clips. A repair
 * acts on the findings of its rule: the clip's, and those of `fileFindings`.
 */
export function fixClip(
  file: OpenFile,
  source: Clip,
  rules: Rule[],
  repairs: ChosenRepair[],
  fileFindings: Finding[] = [],
): { clip: Clip; outcomes: RepairOutcome[] } {
  const lent = file.body !== file.asset;
  const own = {
    layers: file.layers,
    character: lent
      ? new Character(file.model, file.asset.path, { rigMap: file.character.facts.rigMap })
      : file.character,
  };
  const measure = (clip: Clip): SampledClip => openClip(own, clip).clip;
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

  const { settings } = openClip(own, source);
  const mend = (repair: ChosenRepair, { clip, shown, report }: State): Attempt | undefined => {
    const keys = clip.motion.clip;
    const rule = rules.find(({ id }) => id === repair.rules[0]);
    const options =
      rule && Object.fromEntries(optionsOf(rule, settings.rules[rule.id]).map(({ name, value }) => [name, value]));
    const tools = { shown, edit: clipEditor(own.character.model, keys), sample: measure };
    const found = [...report.findings, ...fileFindings].filter((finding) => finding.rule === rule?.id);
    for (const finding of repair.onRequest ? [REQUESTED] : found.filter(({ fixable }) => fixable)) {
      let mended: Clip | undefined;
      try {
        mended = repair.apply?.(Object.assign(clipContext(clip, options), tools, { finding }))?.keys;
      } catch (error) {
        throw rule ? ruleFailure(rule, `repairing clip "${keys.name}"`, error) : error;
      }
      if (mended && !hasSameKeys(mended, keys))
        return { ...examine(mended), faults: repair.onRequest ? found : [finding] };
    }
    return undefined;
  };

  // An error that a repair uncovers or causes is mended with it, where a later repair can: a seam behind a stray
  // frame, or a height that closing the seam has changed.
  const followThrough = (repair: ChosenRepair, after: Attempt): Attempt =>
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
      return mended ? { ...mended, faults: [...current.faults, ...mended.faults] } : current;
    }, after);

  let state = examine(source);
  const outcomes: RepairOutcome[] = [];
  const spent = new Set<ChosenRepair>();
  for (let pass = 0, changed = true; pass < MOST_PASSES && changed; pass++) {
    changed = false;
    for (const repair of repairs) {
      const unplayable =
        state.report.findings.some(({ code }) => code === 'broken-key') && repair.name !== 'broken-keys';
      const mended = spent.has(repair) || unplayable ? undefined : mend(repair, state);
      if (!mended) continue;
      const next = followThrough(repair, mended);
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
function assess(repair: ChosenRepair, state: State, next: Attempt): RepairOutcome | undefined {
  const before = state.report.findings.find(
    ({ rule, fixable }) => rule === repair.rules[0] && (fixable || repair.onRequest),
  );
  const after = next.report.findings.find(({ rule }) => rule === before?.rule);
  const helped =
    !before ||
    !after ||
    after.code !== before.code ||
    after.frame !== before.frame ||
    isError(before) !== isError(after) ||
    (after.value ?? 0) < BETTER * (before.value ?? 0);
  if (!helped && !repair.onRequest) return undefined;

  const worse = repair.keepsMotion ? [] : worsened(state.report, next.report, repair);
  const moved = distancesMoved(state.clip, next.clip);
  // A change that mends no fault, such as the removal of travel, is as large as was asked for.
  const [rule] = repair.rules;
  // A clip that blocks is worse than any that warns, and what was asked for is wanted at the price of a remark.
  const mayWarn = rule === undefined || (isError(before) && !isError(after));
  const isTooDear = ({ severity }: Finding): boolean =>
    severity === 'error' || (!mayWarn && (severity === 'warning' || !repair.onRequest));
  const droppedFor =
    (rule === undefined ? undefined : excessOf(state.clip, moved, rule, next.faults)) ?? worse.find(isTooDear);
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
    moved: largest(moved),
    droppedFor,
    sideEffects: droppedFor ? [] : worse.filter(({ severity }) => severity === 'warning'),
  };
}
