import { words } from '../rig/names.js';
import type { State, StateSet } from './state-set.js';

/** Matched against a name's words, joined by spaces. The short stems must be whole words, as "windup" is no win. */
const ENDING =
  /death|(?<!un)dead|dying|defeat|killed|game ?over|ragdoll|destroy|despawn|victory|\b(die[sd]?|win(s|ner|ning)?|lose[sr]?)\b/;

/** Whether it, or its clip, is named as a death or the like, after which nothing more is played. */
export function isEnding({ name, members }: State): boolean {
  return [name, ...members.map(({ clip }) => clip)].some((own) => ENDING.test(words(own).join(' ')));
}

/** The states that no chain of transitions leads to from where the set starts. */
export function unreachableStates({ states, transitions, entries = [], default: start }: StateSet): string[] {
  const reached = new Set(start === undefined ? entries : [start, ...entries]);
  const targets = new Map<string, string[]>();
  for (const { from, to } of transitions) {
    const known = targets.get(from) ?? [];
    known.push(to);
    targets.set(from, known);
  }
  // A set grows while it is walked.
  for (const state of reached) for (const target of targets.get(state) ?? []) reached.add(target);
  return states.map(({ name }) => name).filter((name) => !reached.has(name));
}

/** The states from which no transition leads to another, and with which the set does not end. */
export function deadEnds({ states, transitions, exits = [] }: StateSet): string[] {
  const left = new Set([...exits, ...transitions.filter(({ from, to }) => from !== to).map(({ from }) => from)]);
  return states.filter((state) => !left.has(state.name) && !isEnding(state)).map(({ name }) => name);
}
