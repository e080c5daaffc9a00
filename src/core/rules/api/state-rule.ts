import type { Moment } from '../../states/crossfade.js';
import type { Member, OpenSet } from '../../states/open-set.js';
import type { Transition } from '../../states/state-set.js';
import type { ChangeRuleDefinition } from './change-rule.js';
import type { FileRuleDefinition, Repair, RuleBase, RuleDefinition, SetRuleDefinition } from './define.js';
import type { Fault } from './fault.js';
import type { RuleFinding, Skip } from './finding.js';

// Rules about state sets are the engine's own: a plugin cannot be one.

/** What a finding, or a check that could not run, is about. With neither, it is the whole set. */
export interface SetPlace {
  state?: string;
  transition?: Transition;
}

export interface StateFinding extends Fault, SetPlace {
  /** The key of the set, state or transition that is to be changed. */
  property: string;
  /** The use of a clip at fault. `frame` is one of its frames. */
  member?: Member;
  /** Further transitions that have this fault. */
  alsoIn?: Transition[];
  /** What its sheet shows: a fade, or two members mixed evenly. */
  shown?: { moment: Moment; time: number } | { mixed: Member[] };
}

export interface StateContext<Options> {
  set: OpenSet;
  options: Options;
  /** The faults that a rule about clips finds in a member, with the options and severity that its file's settings give. */
  judge(rule: string, member: Member): RuleFinding[];
}

export interface StateRuleDefinition<Options> extends RuleBase<Options> {
  scope: 'states';
  check(context: StateContext<Options>): (StateFinding | (Skip & SetPlace))[];
  /** It is given the clip of the finding's member, in that clip's own file. */
  repair?: Repair<Options>;
}

export function defineStateRule<Options>(
  rule: Omit<StateRuleDefinition<Options>, 'scope'>,
): StateRuleDefinition<Options> {
  return { ...rule, scope: 'states' };
}

export type BuiltInDefinition =
  | RuleDefinition<unknown, Fault | RuleFinding>
  | FileRuleDefinition<unknown, Fault | RuleFinding>
  | SetRuleDefinition<unknown>
  | StateRuleDefinition<unknown>
  | ChangeRuleDefinition<unknown>;
