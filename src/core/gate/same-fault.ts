import { sha256 } from '../base/hash.js';
import { SEVERITY_RANK } from '../rules/api/finding.js';
import type { Entry } from './baseline-entry.js';
import type { Finding } from './report.js';

// Whether a fault is one that was there before, in the baseline or in the earlier version, and whether it is worse.

/** A value that is worse than the accepted one by this factor is clearly worse, and not noise from a new export. */
const WORSE = 1.25;
/** A change of under this share of the limit is noise too, though near zero it may be by any factor. */
const NOISE = 0.01;

/** Frames by which a fault may move or spread with a new export. */
const SLACK = 2;
/** Findings in these units count names, which their message lists. */
const NAME_UNITS = ['joints', 'names', 'meshes'];

/** What is kept of a finding, to know it again. */
export type Recorded = Pick<Entry, 'subject' | 'rule' | 'code' | 'joint' | 'value' | 'unit' | 'runs' | 'place'> &
  Pick<Finding, 'severity'>;

export const listsNames = ({ unit = '' }: Pick<Finding, 'unit'>): boolean => NAME_UNITS.includes(unit);

/** A finding that only its history has lowered is recorded as grave as it is. */
export function record(finding: Finding): Recorded {
  const { subject, rule, code, joint, value, unit, ranges, mesh, message, waived } = finding;
  const severity = waived?.id === 'existing' ? waived.from : finding.severity;
  const place = { ranges, mesh, detail: listsNames(finding) ? sha256(message).slice(0, 12) : undefined };
  return { subject, rule, code, severity, joint, value, unit, runs: ranges?.length, place };
}

/** These show on a frame or two, so one on another frame is another fault. */
export const SUDDEN_RULES = ['pose-pop', 'heading-jump', 'rest-pose-frame'];

/** These measure the whole body, and name whichever joint is lowest: of two level feet, either with a new export. */
const WHOLE_BODY_RULES = ['floating'];

/** An entry or a finding that names no joint is about the whole body. */
export function isSameJoint(accepted: Recorded, now: Recorded): boolean {
  if (WHOLE_BODY_RULES.includes(now.rule)) return true;
  return accepted.joint === undefined || now.joint === undefined || accepted.joint === now.joint;
}

/** Whether a fault is where the accepted one was, and no wider. */
export function isSamePlace(accepted: Recorded, now: Recorded): boolean {
  const { place, joint } = accepted;
  if (!isSameJoint(accepted, now)) return false;
  if (!place) return true;
  // A shorter list may hold a new name. Only its first joint is known to be on the accepted one.
  if (place.detail !== now.place?.detail) return now.value === 1 && joint !== undefined && joint === now.joint;
  if (place.mesh !== now.place?.mesh) return false;
  const isAccepted = (frame: number): boolean =>
    (place.ranges ?? []).some(([from, to]) => frame >= from - SLACK && frame <= to + SLACK);
  return (now.place?.ranges ?? []).every(([from, to]) =>
    Array.from({ length: to - from + 1 }, (_, at) => from + at).every(isAccepted),
  );
}

/** Worse is further from the limit, on whichever side of it the value lies. With no limit, it is further from zero. */
function isWorseValue(accepted: number, now: number, limit: number | undefined, factor: number): boolean {
  if (limit === undefined || limit === now) return Math.abs(now) > Math.abs(accepted) * factor;
  const side = Math.sign(now - limit);
  // Too short, where too tall was accepted, is another fault.
  if (Math.sign(accepted - limit) === -side) return true;
  const bound = Math.sign(accepted) === side ? accepted * factor : accepted / factor;
  return side * (now - bound) > 0 && (factor === 1 || Math.abs(now - accepted) > NOISE * Math.abs(limit));
}

/** Whether a fault is graver or larger than the accepted one. `limit` is the one that its finding gives. */
export function isWorse(accepted: Recorded, now: Recorded, limit?: number): boolean {
  if (SEVERITY_RANK[now.severity] > SEVERITY_RANK[accepted.severity] || now.unit !== accepted.unit) return true;
  // A rule reports only a clip's worst frame, so a second glitch beside an accepted one shows as another run of frames.
  if (now.severity === 'error' && SUDDEN_RULES.includes(now.rule) && (now.runs ?? 0) > (accepted.runs ?? 0))
    return true;
  const factor = listsNames(now) ? 1 : WORSE;
  return now.value !== undefined && isWorseValue(accepted.value ?? 0, now.value, limit, factor);
}
