import type { GraphWalk } from '../graph-walk.js';
import { type Edge, type Machine, type MachineState, type Pose, type Timing, usesIn } from '../pose.js';
import { PROJECT_LIMITS } from '../project-files.js';
import type { Showing } from '../showings.js';
import type { Assets } from './assets.js';
import { type Fields, isOn, listIn, numberIn, referenceIn, textIn, type UnityObject } from './yaml.js';

function timingOf(fields: Fields): Timing {
  return {
    exit: isOn(fields.m_HasExitTime) ? Math.max(numberIn(fields.m_ExitTime), 0) : 'any',
    crossfade: Math.max(numberIn(fields.m_TransitionDuration), 0),
    isShare: !isOn(fields.m_HasFixedDuration) || undefined,
    entry: numberIn(fields.m_TransitionOffset) || undefined,
  };
}

/** A machine without the states that play nothing. Edges and entries name only leaves, which are kept as they are. */
export function withoutEmptyStates(machine: Machine): Machine {
  const plays = (state: MachineState | string): boolean => typeof state === 'string' || state.pose.kind !== 'unknown';
  const states = machine.states
    .map((state) => (state.pose.kind === 'machine' ? { ...state, pose: withoutEmptyStates(state.pose) } : state))
    .filter((state) => (state.pose.kind === 'machine' ? state.pose.states.length > 0 : plays(state)));
  const edges = machine.edges.filter(({ from, to }) => plays(from) && plays(to));
  return { ...machine, states, entries: machine.entries.filter(plays), edges };
}

const hasCondition = ({ fields }: UnityObject): boolean => listIn(fields.m_Conditions).length > 0;

/** Unity ignores a transition from a state that has neither a condition nor an exit time. */
const canFire = (transition: UnityObject): boolean => hasCondition(transition) || isOn(transition.fields.m_HasExitTime);

/**
 * Reads the machine of one layer. Sub-state machines only group states: a transition to one goes on through its Entry,
 * and one to Exit goes on along the transitions that leave the sub-state machine, so every edge joins two leaves.
 */
export class LayerReader {
  readonly states = new Map<UnityObject, MachineState>();
  readonly #assets: Assets;
  readonly #walk: GraphWalk;
  /** Undefined for a state that is left out. */
  readonly #poseOf: (state: UnityObject) => Pose | undefined;
  readonly leftOut = new Set<UnityObject>();
  /** The machine that holds each state and each sub-state machine. */
  readonly #parents = new Map<UnityObject, UnityObject>();
  readonly #machines: UnityObject[] = [];

  constructor(assets: Assets, walk: GraphWalk, poseOf: (state: UnityObject) => Pose | undefined) {
    this.#assets = assets;
    this.#walk = walk;
    this.#poseOf = poseOf;
  }

  read(root: UnityObject): Machine {
    const machine = this.#nest(root);
    const edges: Edge[] = [];
    for (const [object, from] of this.states)
      for (const transition of this.#leaving(object))
        for (const to of this.#targets(transition, this.#parents.get(object) ?? root, new Set()))
          edges.push({ from, to, timing: timingOf(transition.fields) });
    // Any State stands for every state of the layer, in whichever machine it is drawn.
    for (const holder of this.#machines)
      for (const transition of this.#active(holder, holder.fields.m_AnyStateTransitions).filter(canFire)) {
        const timing = { ...timingOf(transition.fields), isWildcard: true };
        const repeats = isOn(transition.fields.m_CanTransitionToSelf);
        for (const to of this.#targets(transition, holder, new Set()))
          for (const from of this.states.values()) if (from !== to || repeats) edges.push({ from, to, timing });
        if (edges.length > PROJECT_LIMITS.transitions)
          throw this.#assets.files.pastLimit(root, 'transitions', 'transitions');
      }
    return { ...machine, name: textIn(root.fields.m_Name), entries: this.#entries(root, new Set()), edges };
  }

  #leaving(state: UnityObject): UnityObject[] {
    return this.#active(state, state.fields.m_Transitions).filter(canFire);
  }

  /** The clips of each state. A transition with no condition is sure to be taken at its exit time. */
  showings(): Showing[] {
    return [...this.states].flatMap(([object, { pose }]) => {
      const isLeftInTime = this.#leaving(object).some(
        (own) =>
          !hasCondition(own) &&
          numberIn(own.fields.m_ExitTime) <= 1 &&
          this.#assets.objectAt(own.file, referenceIn(own.fields.m_DstState)) !== object,
      );
      return usesIn(pose).map((use) => ({ use, isLeftInTime: isLeftInTime && !use.offset }));
    });
  }

  /** Unity drops a reference to an object that is gone, as a merge leaves them. */
  #objectAt(holder: UnityObject, value: unknown): UnityObject | undefined {
    const reference = referenceIn(value);
    const object = this.#assets.objectAt(holder.file, reference);
    if (reference && !object)
      this.#assets.files.skip(holder, `it refers to fileID ${reference.id}, which the file lacks`);
    return object;
  }

  #nest(object: UnityObject): Machine {
    return this.#walk.into(object, () => {
      this.#machines.push(object);
      const children = (list: string, key: string): UnityObject[] =>
        listIn(object.fields[list]).flatMap((child) => this.#objectAt(object, child[key]) ?? []);
      const adopt = (child: UnityObject, pose: Pose): MachineState => {
        this.#parents.set(child, object);
        return { name: textIn(child.fields.m_Name), pose };
      };
      const states = children('m_ChildStates', 'm_State').flatMap((child) => {
        const pose = this.#poseOf(child);
        if (!pose) {
          this.leftOut.add(child);
          return [];
        }
        const state = adopt(child, pose);
        this.states.set(child, state);
        return state;
      });
      const groups = children('m_ChildStateMachines', 'm_StateMachine')
        .map((child) => adopt(child, this.#nest(child)))
        .filter(({ pose }) => pose.kind === 'machine' && pose.states.length > 0);
      const place = { file: object.file, line: object.line };
      return { kind: 'machine', name: '', place, states: [...states, ...groups], entries: [], exits: [], edges: [] };
    });
  }

  /** The transitions of a list that can fire: none that is muted, and only those that are solo if any is. */
  #active(holder: UnityObject, list: unknown): UnityObject[] {
    const heard = listIn(list)
      .flatMap((reference) => this.#objectAt(holder, reference) ?? [])
      .filter(({ fields }) => !isOn(fields.m_Mute));
    const solo = heard.filter(({ fields }) => isOn(fields.m_Solo));
    return solo.length > 0 ? solo : heard;
  }

  /** `passed` holds the transitions that were followed, since entries and exits can lead round in a circle. */
  #targets(transition: UnityObject, machine: UnityObject, passed: Set<UnityObject>): (MachineState | string)[] {
    if (passed.has(transition)) return [];
    passed.add(transition);
    const { m_DstState, m_DstStateMachine, m_IsExit } = transition.fields;
    if (referenceIn(m_DstState)) return this.#stateAt(transition, m_DstState);
    const into = this.#objectAt(transition, m_DstStateMachine);
    if (into) return this.#entries(into, passed);
    return isOn(m_IsExit) ? this.#exits(machine, passed) : [];
  }

  #stateAt(holder: UnityObject, value: unknown): (MachineState | string)[] {
    const reference = referenceIn(value);
    const object = this.#assets.objectAt(holder.file, reference);
    if (!reference || (object && this.leftOut.has(object))) return [];
    return [(object && this.states.get(object)) ?? (textIn(object?.fields.m_Name) || `fileID ${reference.id}`)];
  }

  /** The first of a list whose conditions hold is taken, so `otherwise` is reached only if all have conditions. */
  #choices(
    list: UnityObject[],
    machine: UnityObject,
    passed: Set<UnityObject>,
    otherwise: () => (MachineState | string)[],
  ): (MachineState | string)[] {
    const certain = list.findIndex((transition) => !hasCondition(transition));
    const reachable = certain < 0 ? list : list.slice(0, certain + 1);
    const chosen = reachable.flatMap((transition) => this.#targets(transition, machine, passed));
    return certain < 0 ? [...otherwise(), ...chosen] : chosen;
  }

  #entries(machine: UnityObject, passed: Set<UnityObject>): (MachineState | string)[] {
    const { m_EntryTransitions, m_DefaultState } = machine.fields;
    return this.#choices(this.#active(machine, m_EntryTransitions), machine, passed, () =>
      this.#stateAt(machine, m_DefaultState),
    );
  }

  /** From Exit the layer goes on in the machine above, or starts again. */
  #exits(machine: UnityObject, passed: Set<UnityObject>): (MachineState | string)[] {
    const parent = this.#parents.get(machine);
    if (!parent) return this.#entries(machine, passed);
    const leaving = listIn(parent.fields.m_StateMachineTransitions)
      .filter(({ first }) => this.#assets.objectAt(parent.file, referenceIn(first)) === machine)
      .flatMap(({ second }) => this.#active(parent, second));
    return this.#choices(leaving, parent, passed, () => this.#entries(parent, passed));
  }
}
