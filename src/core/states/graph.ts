import type { StateSet } from './state-set.js';

/** The states that no chain of transitions leads to from where the set starts. */
export function unreachableStates({ states, transitions, entries = [], default: start }: StateSet): string[] {
  const reached = new Set(start === undefined ? entries : [start, ...entries]);
  const targets = new Map<string, string[]>();
  for (const { from, to } of transitions) targets.set(from, [...(targets.get(from) ?? []), to]);
  // A set grows while it is walked.
  for (const state of reached) for (const target of targets.get(state) ?? []) reached.add(target);
  return states.map(({ name }) => name).filter((name) => !reached.has(name));
}

/** The states from which no transition leads to another, and with which the set does not end. */
export function deadEnds({ states, transitions, exits = [] }: StateSet): string[] {
  const left = new Set([...exits, ...transitions.filter(({ from, to }) => from !== to).map(({ from }) => from)]);
  return states.map(({ name }) => name).filter((name) => !left.has(name));
}
