import type { Comparison } from '../compare/comparison.js';
import { bySeverity, SEVERITY_RANK } from '../rules/api/finding.js';
import { faultsBehind } from './findings.js';
import { placeInSet } from './occurrences.js';
import type { ClipReport, FileReport, Finding, SetFindingReport, SetReport } from './report.js';
import { isSameJoint, isSamePlace, isWorse, listsNames, record, SUDDEN_RULES } from './same-fault.js';
import { settle, settleSet } from './verdict.js';

// Gives each finding its status against the earlier version. A baseline is written once and must hold for years, so it
// is strict about a fault's place. Here both versions are at hand, and the place may move with the clip.

/** Values within this share are one fault measured twice, on whichever joint and side of a limit. */
const SAME_VALUE = 0.1;
/** A fault has spread if it shows on this many times the share of a clip, and on this share more. */
const SPREAD = { times: 2, more: 0.25 };

type Mended = NonNullable<FileReport['mended']>;

/** What is known of the two places that findings are compared in. */
interface Setting {
  /** The later name of each joint and clip that has one. */
  renames: Map<string, string>;
  /** For a clip whose motion has changed, the earlier and the later. */
  edited?: [ClipReport, ClipReport];
  /** For findings about the file: its meshes are bound as they were, so a fault of one is the same in any clip. */
  hasSameSkin?: boolean;
}

const hasSameValue = ({ value: a }: Finding, { value: b }: Finding): boolean =>
  a !== undefined && b !== undefined && Math.abs(a - b) <= SAME_VALUE * Math.abs(a);

/** What all the clips of a file share is said once, under another code. */
const isAlike = (a: Finding, b: Finding): boolean =>
  a.rule === b.rule && a.subject === b.subject && (a.code === b.code || [a.code, b.code].includes('all-clips'));

/** The names that a message lists after its first colon, without the numbers that go with them. */
const namesIn = ({ message }: Finding): string[] =>
  message
    .slice(message.indexOf(': ') + 1)
    .replace(/\(.*?\)| and \d+ more|(?<= )[\d.]+(?= |°|%|$)/g, '')
    .split(/[,;:] /)
    .map((name) => name.trim());

function listsMore(old: Finding, now: Finding, { renames }: Setting): boolean {
  const known = namesIn(old).flatMap((name) => [name, renames.get(name)]);
  return now.message.includes(': ') && namesIn(now).some((name) => !known.includes(name));
}

const shareOf = ({ ranges = [] }: Finding, { frames }: ClipReport): number =>
  ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0) / frames;

/** The same joint on the other side, or the next of a numbered chain. */
const limbOf = (joint = ''): string =>
  joint.toLowerCase().replace(/left|right|(?<![a-z])[lr](?![a-z])|[lr]$|[\W_\d]/g, '');

/** Whether a finding is where an earlier one was. Frames count only for a sudden fault, in an edited clip of the same length. */
function isThere(old: Finding, now: Finding, setting: Setting): boolean {
  const { renames, edited } = setting;
  if (isOfSameSkin(old, now, setting)) return true;
  if (listsNames(now)) return !listsMore(old, now, setting);
  const [was, is] = [record({ ...old, joint: renames.get(old.joint ?? '') ?? old.joint }), record(now)];
  const isOnJoint = isSameJoint(was, is) || limbOf(was.joint) === limbOf(is.joint);
  if (!isOnJoint && !hasSameValue(old, now)) return false;
  const keepsTiming = edited && edited[0].frames === edited[1].frames;
  if (!keepsTiming || !SUDDEN_RULES.includes(now.rule) || !old.ranges || now.frame === undefined) return true;
  return isSamePlace({ ...was, joint: undefined }, record({ ...now, ranges: [[now.frame, now.frame]] }));
}

const isOfSameSkin = (old: Finding, now: Finding, { hasSameSkin }: Setting): boolean =>
  hasSameSkin === true && now.clips !== undefined && now.mesh !== undefined && now.mesh === old.mesh;

function isClearlyWorse(old: Finding, now: Finding, setting: Setting): boolean {
  const { edited } = setting;
  const [was, is] = [record(old), record(now)];
  // A value at a limit falls on either side of it from one export to the next.
  const isGraver = SEVERITY_RANK[is.severity] > SEVERITY_RANK[was.severity] && !hasSameValue(old, now);
  if (isGraver || isOfSameSkin(old, now, setting)) return isGraver;
  if (!edited)
    return !hasSameValue(old, now) && isWorse({ ...was, severity: is.severity, runs: is.runs }, is, now.limit);
  const [before, after] = [shareOf(old, edited[0]), shareOf(now, edited[1])];
  const hasSpread = old.ranges !== undefined && after > SPREAD.times * before && after > before + SPREAD.more;
  return hasSpread || isWorse({ ...was, severity: is.severity }, is, now.limit);
}

function markAsExisting(finding: Finding): void {
  Object.assign(finding, { status: 'existing', valueBefore: undefined });
  if (finding.severity === 'info') return;
  finding.waived = { id: 'existing', from: finding.severity, evidence: 'the earlier version has it too' };
  finding.severity = 'info';
}

/** Sets a finding's status, and returns the earlier findings that live on in it. */
function mark(now: Finding, earlier: Finding[], setting: Setting, hasSpread = false): Finding[] {
  const isReported = now.severity !== 'info';
  const there = earlier.filter((old) => isAlike(old, now) && isThere(old, now, setting));
  const isSame = there.some((old) => !isClearlyWorse(old, now, setting));
  if (isSame && !hasSpread && !now.code?.startsWith('unreadable')) markAsExisting(now);
  else if (there.every(({ severity }) => severity === 'info') && isReported) now.status = 'new';
  else now.status = there.length > 0 ? 'worse' : 'new';
  if (now.status === 'worse' && !isSame) now.valueBefore = there[0].value;
  return isReported ? earlier.filter((old) => isAlike(old, now)) : [];
}

/**
 * A rule reports only a clip's worst fault. So that it neither hides a new one nor, once mended, uncovers an old one that
 * passes for new, an edited clip's faults are compared each with each. Returns the gravest new one that was hidden.
 */
function markEdited(now: Finding, earlier: Finding[], setting: Setting): { living: Finding[]; hidden?: Finding } {
  const { severity } = now;
  if (severity === 'info') return { living: mark(now, earlier, setting) };
  const faults = faultsBehind(now);
  const all = earlier.filter(({ rule }) => rule === now.rule).flatMap((old) => [old, ...faultsBehind(old)]);
  // A fault that is still on its joint has not gone over to another.
  const candidatesFor = (own: Finding): Finding[] =>
    all.filter((old) => {
      const joint = setting.renames.get(old.joint ?? '') ?? old.joint;
      const isStillThere = (other: Finding): boolean =>
        other.joint === joint && isAlike(old, other) && !isClearlyWorse(other, old, setting);
      return isSameJoint(record({ ...old, joint }), record(own)) || !faults.some(isStillThere);
    });
  mark(now, candidatesFor(now), setting);
  const living = earlier.filter((old) => isAlike(old, now));
  if (now.status === 'new') return { living };
  const hidden = faults.sort(bySeverity).find((own) => {
    const isOther = own.joint !== now.joint || own.frame !== now.frame || own.code !== now.code;
    // What has lowered the worst, such as an engine's setting, holds for these too.
    if (!isOther || own.severity === 'info' || SEVERITY_RANK[own.severity] > SEVERITY_RANK[severity]) return false;
    if (SUDDEN_RULES.includes(own.rule) && own.frame !== undefined) own.ranges = [[own.frame, own.frame]];
    mark(own, candidatesFor(own), setting);
    return own.status !== 'existing';
  });
  return { living, hidden };
}

export function markAsNew(findings: Finding[]): void {
  for (const finding of findings) finding.status ??= 'new';
}

export interface Earlier {
  report: FileReport;
  /** The same with each clip judged under its later name, if any was renamed, since names and overrides bear on a verdict. */
  renamed?: FileReport;
  /** For each later clip, the place of its earlier self. */
  places: (number | undefined)[];
  comparison: Comparison;
}

const credited = ({ rule, severity, message }: Finding, clip?: string): Mended[number] => ({
  rule,
  severity,
  clip,
  message,
});

/** Marks a file's findings as new, worse or existing, lowers the last to info, and lists what was mended. */
export function markFile(file: FileReport, { report: old, renamed, places: paired, comparison }: Earlier): void {
  // An engine's own file may hold further clips than were compared, which go by their names.
  const named = ({ name }: ClipReport): number | undefined =>
    [...old.clips.keys()].find((at) => old.clips[at].name === name);
  const places = file.clips.map((clip, at) => (at < paired.length ? paired[at] : named(clip)));
  const renames = new Map(
    (comparison.inventory ?? []).flatMap(({ name, newName }) => (newName ? [[name, newName]] : [])),
  );
  const versions = renamed ? [old, renamed] : [old];
  const ofClip = (at: number): Finding[] => {
    const place = places[at];
    if (place === undefined) return [];
    return versions.flatMap(({ clips, findings }) => [
      ...(clips[place]?.findings ?? []),
      ...findings.filter((finding) => finding.clips?.includes(clips[place]?.name)),
    ]);
  };
  const isEdited = (at: number): boolean => at >= paired.length || comparison.clips[at].status !== 'same';
  const hasSameSkin = !comparison.surface?.deformed && !comparison.size;
  const living = new Set<Finding>();
  for (const finding of file.findings) {
    const showing = [...file.clips.keys()].filter((at) => finding.clips?.includes(file.clips[at].name));
    const earlier = [...old.findings, ...showing.flatMap(ofClip)];
    const hasGained = (at: number): boolean =>
      places[at] !== undefined && isEdited(at) && !ofClip(at).some((own) => isAlike(own, finding));
    for (const own of mark(
      finding,
      earlier,
      { renames, hasSameSkin },
      showing.some(hasGained) && !(hasSameSkin && finding.mesh),
    ))
      living.add(own);
  }
  for (const [at, clip] of file.clips.entries()) {
    const edited: Setting['edited'] = isEdited(at) ? [old.clips[places[at] ?? 0], clip] : undefined;
    for (const finding of [...clip.findings]) {
      const marked = edited
        ? markEdited(finding, ofClip(at), { renames, edited })
        : { living: mark(finding, ofClip(at), { renames }) };
      for (const own of marked.living) living.add(own);
      if (marked.hidden) clip.findings.push(marked.hidden);
      // A new clip shows an old fault of the skin as the others do.
      const isCause = ({ rule, mesh, status }: Finding): boolean =>
        rule === finding.causedBy && mesh !== undefined && mesh === finding.mesh && status === 'existing';
      if (hasSameSkin && finding.status !== 'existing' && file.findings.some(isCause)) markAsExisting(finding);
    }
  }
  for (const { findings } of [file, ...file.clips]) findings.sort(bySeverity);
  settle(file);

  // What is no longer checked, or went with its clip, has not been mended.
  const mendedAmong = (findings: Finding[], { skipped }: Pick<FileReport, 'skipped'>, clip?: string): Mended =>
    findings
      .filter((own) => own.severity !== 'info' && !living.has(own) && !skipped.some(({ rule }) => rule === own.rule))
      .map((own) => credited(own, clip));
  const kept = new Set(places.map((place) => old.clips[place ?? -1]?.name));
  const isKept = ({ clips }: Finding): boolean => !clips || clips.some((name) => kept.has(name));
  const mended = [
    ...mendedAmong(old.findings.filter(isKept), file),
    ...file.clips.flatMap((clip, at) => mendedAmong(old.clips[places[at] ?? -1]?.findings ?? [], clip, clip.name)),
  ];
  file.mended = mended.length > 0 ? mended : undefined;
}

/** The same for a state set, whose findings belong to its states and transitions. */
export function markSet(set: SetReport, old?: SetReport): void {
  const placeOf = (finding: SetFindingReport): string => JSON.stringify([placeInSet(finding), finding.property]);
  const living = new Set(
    set.findings.flatMap((finding) => {
      const earlier = old?.findings.filter((own) => placeOf(own) === placeOf(finding)) ?? [];
      const hasSpread = earlier.every((own) => (finding.transitions?.length ?? 0) > (own.transitions?.length ?? 0));
      return mark(finding, earlier, { renames: new Map() }, hasSpread);
    }),
  );
  settleSet(set);
  const played = new Set([
    undefined,
    ...set.states.flatMap(({ name, unknown }) => (unknown ? [] : name)),
    ...set.transitions.flatMap((transition) => (transition.unknown ? [] : placeInSet(transition))),
  ]);
  const mended = (old?.findings ?? [])
    .filter((own) => own.severity !== 'info' && !living.has(own) && played.has(placeInSet(own)))
    .map((own) => credited(own, placeInSet(own)));
  set.mended = mended.length > 0 ? mended : undefined;
}
