import { highest, tidy } from '../base/series.js';
import { sourceFrameIfOther } from '../base/shown-frame.js';
import { count } from '../base/text.js';
import { isStartUnknown, numberingOf } from '../edit/numbering.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { lineage, nodeNamed } from '../motion/model.js';
import type { Fault, FaultSeries } from '../rules/api/fault.js';
import type { RuleFinding, Skip } from '../rules/api/finding.js';
import { bySeverity } from '../rules/api/finding.js';
import { applyPolicy, type Judgement, worstOf } from './policy.js';
import type { ClipReport, Finding } from './report.js';

/** A finding lists at most this many runs of frames, or clips. */
const MOST_LISTED = 50;

/** What each finding was made from, for the fields that only the gate reads. */
const sources = new WeakMap<Finding, Judgement & { clip?: SampledClip }>();

const UNKNOWN_START =
  'Blender’s FBX starts each action at 0: add the action’s first frame to this number, or set "firstFrame".';

/** Whether it is a brief fault inside the clip, for which a number that is off by one leads to the wrong key. */
const isOnOneKey = ({ frame = 0, ranges, severity }: Finding, { frames }: SampledClip): boolean =>
  severity !== 'info' &&
  frame > 0 &&
  frame < frames - 1 &&
  !ranges?.some(([from, to]) => from <= frame && frame <= to && to - from > 2);

export function toFinding(rule: string, found: Judgement, forced?: Finding['severity'], clip?: SampledClip): Finding {
  const { severity, code, frame, joint, value, limit, unit, ranges, message, hint, fixable, mesh, position } = found;
  const finding: Finding = {
    rule,
    severity: forced ?? severity,
    code,
    frame,
    sourceFrame: clip && sourceFrameIfOther(frame, numberingOf(clip)),
    time: tidy(clip?.motion.timeline.times[frame ?? -1]),
    joint,
    value: tidy(value),
    limit: tidy(limit),
    unit,
    ranges: ranges?.slice(0, MOST_LISTED),
    message,
    hint: found.remedy && !forced ? `${hint} ${found.remedy}` : hint,
    fixable: fixable || undefined,
    mesh,
    position: position?.every(Number.isFinite)
      ? (position.map((part) => tidy(part)) as Finding['position'])
      : undefined,
    waived: forced ? undefined : found.waived,
  };
  if (clip && isOnOneKey(finding, clip) && isStartUnknown(clip)) finding.hint += ` ${UNKNOWN_START}`;
  sources.set(finding, { ...found, clip });
  return finding;
}

const outranked = new WeakMap<Finding, () => Finding[]>();

/** What a clip's report says of a rule's faults: the worst, and those that are about the file. */
export function toClipFindings(
  rule: string,
  found: (Fault | RuleFinding)[],
  forced: Finding['severity'] | undefined,
  clip: SampledClip,
): Finding[] {
  const findings = worstOf(found, clip).map((own) => toFinding(rule, own, forced, clip));
  const worst = findings.find((finding) => !isAboutFile(finding));
  if (worst)
    outranked.set(worst, () =>
      found
        .flatMap((own) => ('size' in own && own.parts?.()) || own)
        .map((own) => applyPolicy(own, clip))
        .flatMap((own) =>
          own.wholeFile ? [] : Object.assign(toFinding(rule, own, forced, clip), { subject: worst.subject }),
        ),
    );
  return findings;
}

/** Each fault that a clip's finding stands for, its own among them. */
export const faultsBehind = (finding: Finding): Finding[] => outranked.get(finding)?.() ?? [];

/** A file rule's finding names the clip that its place is in, if it has one. */
export function toFileFinding(
  rule: string,
  found: Judgement & Pick<Fault, 'shownIn'>,
  forced?: Finding['severity'],
): Finding {
  const { shownIn } = found;
  return Object.assign(toFinding(rule, found, forced, shownIn), shownIn && { clips: [shownIn.motion.clip.name] });
}

/** What a finding's rule offers to plot. */
export const seriesOf = (finding: Finding): FaultSeries | undefined => sources.get(finding)?.series?.();

export function toSkip(rule: string, { skipped, inapplicable }: Skip): ClipReport['skipped'][number] {
  return { rule, reason: skipped, inapplicable };
}

/** Whether a finding is on a part of the body that the cause displaces, and on frames that it does so. */
function isWithinReach(cause: Finding, finding: Finding): boolean {
  const { disturbs, clip, ranges, wholeFile, size } = sources.get(cause) ?? {};
  if (!clip || size === undefined) return true;
  const { rig } = clip.character.model;
  const node = nodeNamed(rig, finding.joint);
  const isBelow = !disturbs || node < 0 || lineage(rig, node).some((above) => disturbs.includes(above));
  const margin = 2 * clip.stride;
  const frames = finding.ranges ?? (finding.frame === undefined ? undefined : [[finding.frame, finding.frame]]);
  const isThen =
    wholeFile ||
    !ranges ||
    !frames ||
    frames.some(([a, b]) => ranges.some(([from, to]) => a <= to + margin && b >= from - margin));
  return isBelow && isThen;
}

/** Marks the symptoms of `causes` among `findings`. A cause explains nothing that is more severe than itself. */
export function markSymptoms(causes: Finding[], findings: Finding[]): void {
  for (const cause of causes) {
    const explained = sources.get(cause)?.explains ?? [];
    for (const finding of findings) {
      const isSymptom = finding !== cause && explained.includes(finding.rule) && bySeverity(cause, finding) <= 0;
      if (isSymptom && cause.causedBy !== finding.rule && isWithinReach(cause, finding))
        finding.causedBy ??= cause.rule;
    }
  }
}

/** Sorts in place: the most severe first, and of those, causes before other findings and symptoms last. */
export function leadWithCauses(findings: Finding[]): void {
  markSymptoms(findings, findings);
  const rank = ({ rule, causedBy }: Finding): number =>
    (causedBy ? 2 : 0) + Number(!findings.some((other) => other.causedBy === rule));
  findings.sort((a, b) => bySeverity(a, b) || rank(a) - rank(b));
}

export const isAboutFile = (finding: Finding): boolean => sources.get(finding)?.wholeFile === true;

/** Takes the findings that are about the file out of its clips, and returns one for each rule and code. */
export function hoistFileFindings(clips: ClipReport[]): Finding[] {
  const groups = new Map<string, { finding: Finding; clip: string }[]>();
  for (const clip of clips) {
    const hoisted = clip.findings.filter(isAboutFile);
    clip.findings = clip.findings.filter((finding) => !hoisted.includes(finding));
    for (const finding of hoisted) {
      const key = JSON.stringify([finding.rule, finding.code, finding.severity, finding.subject]);
      groups.set(key, [...(groups.get(key) ?? []), { finding, clip: clip.name }]);
    }
  }
  return [...groups.values()].map((group) => {
    const { finding, clip } = highest(group, (own) => Math.abs(own.finding.value ?? 0)) ?? group[0];
    const place = `in ${clip}${group.length > 1 ? ` and ${count(group.length - 1, 'other clip')}` : ''}`;
    // A finding that has a position keeps it, with its frame, and lists first the clip that they are in.
    const listed = finding.position
      ? group.toSorted((a, b) => Number(b.finding === finding) - Number(a.finding === finding))
      : group;
    const names = listed.slice(0, MOST_LISTED).map((own) => own.clip);
    const unplaced = {
      ranges: undefined,
      ...(!finding.position && { frame: undefined, sourceFrame: undefined, time: undefined }),
    };
    return Object.assign(finding, unplaced, { message: `${finding.message}, ${place}`, clips: names });
  });
}
