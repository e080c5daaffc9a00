import { matchesName } from '../../base/globs.js';
import { highest } from '../../base/series.js';
import { length, listed } from '../../base/text.js';
import { scaleOf } from '../../rig/size.js';
import { deadEnds, unreachableStates } from '../../states/graph.js';
import { leaksBetween } from '../../states/leaks.js';
import { type OpenSet, whyUnplayable } from '../../states/open-set.js';
import { SEEN, UNSEEN } from '../api/fault.js';
import type { StateFinding } from '../api/state-rule.js';
import type { Context } from './options.js';

// What goes wrong on the way from state to state.

/** What an engine's reader found. A script may get round each, so none blocks. */
export function engineFindings({ definition }: OpenSet): StateFinding[] {
  const inStates = definition.states.flatMap(({ name: state, members }) => {
    const fault = members.find((use) => use.fault)?.fault;
    return fault
      ? { ...fault, code: 'plays-nothing', state, property: 'blend', message: `"${state}": ${fault.message}` }
      : [];
  });
  const inTransitions = definition.transitions.flatMap((transition) => {
    const { fault, from, to } = transition;
    const message = `the transition from "${from}" to "${to}" is never taken: ${fault?.message}`;
    return fault ? { ...fault, code: 'never-taken', transition, property: 'exit', message } : [];
  });
  return [...inStates, ...inTransitions].map((fault) => ({ ...fault, size: SEEN }));
}

export function graphFindings({ set: { definition, states }, options }: Context): StateFinding[] {
  // A set with no transitions is a list of what the game's code may play.
  if (definition.transitions.length === 0) return [];
  const start = definition.default ?? definition.entries?.[0];
  const unreachable = start !== undefined && states.has(start) ? unreachableStates(definition) : [];
  // An engine's scripts can jump to any state, and many do.
  const isScripted = definition.engine !== undefined;
  const size = isScripted ? UNSEEN : SEEN;
  const isFinal = (name: string): boolean => options.final.length > 0 && matchesName(options.final, name);
  const stuck = deadEnds(definition).filter((name) => states.size > 1 && !isFinal(name) && !unreachable.includes(name));
  return [
    ...unreachable.map(
      (state): StateFinding => ({
        size,
        code: 'unreachable',
        state,
        property: 'transitions',
        message: `the state "${state}" cannot be reached from "${start}"`,
        hint: isScripted
          ? 'Fine if a script plays it; otherwise add a transition to it.'
          : 'Add a transition to it, or remove the state.',
      }),
    ),
    ...stuck.map(
      (state): StateFinding => ({
        size,
        code: 'dead-end',
        state,
        property: 'transitions',
        message: `the state "${state}" cannot be left`,
        hint: `${isScripted ? 'Fine if a script moves on from it; otherwise add' : 'Add'} a transition from it, or list it in this rule’s "final" option.`,
      }),
    ),
  ];
}

/** One for each state that fails to key something, however many others lead to it. */
export function leakFindings({ set: { definition, states, character }, options }: Context): StateFinding[] {
  if (!character || definition.resets || definition.isOverlay) return [];
  const limit = options.maxLeak * scaleOf(character);
  const { names } = character.model.rig;
  return [...states.values()].flatMap((state): StateFinding[] => {
    const leaks = definition.transitions.flatMap((transition) => {
      const source = transition.to === state.name ? states.get(transition.from) : undefined;
      if (!source || whyUnplayable(source) || whyUnplayable(state)) return [];
      return source.members
        .flatMap((from) => state.members.map((member) => ({ from, member })))
        .flatMap(({ from, member }) =>
          leaksBetween(from, member, transition.exit === 'end').map((leak) => ({ ...leak, transition, member })),
        )
        .filter(({ distance }) => distance > limit);
    });
    const worst = highest(leaks, ({ distance }) => distance);
    if (!worst) return [];
    const { transition, member, node, path, distance } = worst;
    const joints = [...new Set([worst, ...leaks].map((leak) => names[leak.node]))];
    return [
      {
        size: SEEN,
        code: 'leak',
        state: state.name,
        transition,
        alsoIn: leaks.map((leak) => leak.transition),
        property: 'clip',
        member,
        joint: names[node],
        value: distance,
        limit,
        unit: 'm',
        message: `"${transition.from}" keys ${listed(joints)} and "${member.stored.label}" does not, so its pose leaks: the ${path} of ${names[node]} is left ${length(distance)} from rest (limit ${length(limit)})`,
        hint: `Key ${joints.length > 1 ? 'them' : 'it'} in "${member.stored.label}" too, if only at rest. Some runtimes keep what the last clip wrote.`,
        fixable: true,
      },
    ];
  });
}
