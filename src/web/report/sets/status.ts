import type { SetFindingReport, SetReport } from '../../../core/gate/report.js';
import { knownAs } from '../entries.js';

/** A state or a transition of a set, by its index. */
export interface Part {
  kind: 'state' | 'transition';
  index: number;
}

export type Status = 'error' | 'warning' | 'unknown' | 'known' | 'pass';

/** Worst first. */
export const STATUSES: Status[] = ['error', 'warning', 'unknown', 'known', 'pass'];

export const STATUS_WORDS: Record<Status, string> = {
  error: 'fails',
  warning: 'warns',
  unknown: 'not judged',
  known: 'has a known fault',
  pass: 'passes',
};

export function partsOf({ states, transitions }: SetReport): Part[] {
  return [
    ...states.map((_, index): Part => ({ kind: 'state', index })),
    ...transitions.map((_, index): Part => ({ kind: 'transition', index })),
  ];
}

export function nameOf({ states, transitions }: SetReport, { kind, index }: Part): string {
  return kind === 'state' ? states[index].name : `${transitions[index].from} → ${transitions[index].to}`;
}

/** Undefined for a finding about the set as a whole. */
export function partOf({ states }: SetReport, { state, transitions }: SetFindingReport): Part | undefined {
  if (transitions) return { kind: 'transition', index: transitions[0] };
  const index = states.findIndex(({ name }) => name === state);
  return index < 0 ? undefined : { kind: 'state', index };
}

export function findingsAt(set: SetReport, { kind, index }: Part): SetFindingReport[] {
  return set.findings.filter(({ state, transitions }) =>
    kind === 'transition' ? transitions?.includes(index) : !transitions && state === set.states[index].name,
  );
}

export function reasonsAt(set: SetReport, { kind, index }: Part): string[] {
  const [own, transition] = [set.states[index], set.transitions[index]];
  const skips = set.skipped.filter(
    ({ state, from, to, inapplicable }) =>
      !inapplicable && (kind === 'state' ? state === own.name : from === transition.from && to === transition.to),
  );
  return [
    ...new Set([...skips.map(({ reason }) => reason), (kind === 'state' ? own : transition).unknown ?? []].flat()),
  ];
}

export function statusAt(set: SetReport, part: Part): Status {
  const findings = findingsAt(set, part);
  const worst = (['error', 'warning'] as const).find((level) => findings.some(({ severity }) => severity === level));
  const { verdict } = (part.kind === 'state' ? set.states : set.transitions)[part.index];
  return worst ?? (verdict === 'unknown' ? verdict : findings.some(knownAs) ? 'known' : 'pass');
}
