import { listed } from '../base/text.js';
import { withLayers } from '../states/overlay.js';
import type { ClipUse, State, StateSet, Transition, Unread } from '../states/state-set.js';
import { inputsOf, type Machine, type MachineState, machinesIn, type Pose, usesIn } from './pose.js';
import { type Place, PROJECT_LIMITS, type ProjectFiles } from './project-files.js';

/** What the sets of one graph share. `files` are models to list before those whose clips are played. */
export type SetFacts = Omit<StateSet, 'states' | 'transitions' | 'default' | 'entries' | 'exits' | 'unread'>;

interface Leaf {
  /** The names of the states around it, and its own. */
  path: string[];
  pose: Pose;
}

/** A state as the leaves that it holds. Texts name states that do not exist. */
interface Fragment {
  leaves: Leaf[];
  entries: (Leaf | string)[];
  exits: Leaf[];
}

/** A graph that makes a set. */
interface Root {
  pose: Pose & { name: string };
  isOverlay: boolean;
}

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

/** The machines and blend spaces of a graph. */
function rootsIn(pose: Pose, isOverlay: boolean): Root[] {
  if (pose.kind === 'machine' || (pose.kind === 'blend' && machinesIn(pose).length === 0)) return [{ pose, isOverlay }];
  if (pose.kind !== 'mix') return inputsOf(pose).flatMap((input) => rootsIn(input, isOverlay));
  return pose.inputs.flatMap((input) => rootsIn(input.pose, isOverlay || input.isOverlay === true));
}

/** The clips of a graph that are in none of its machines and blend spaces. */
function looseUses(pose: Pose): ClipUse[] {
  if (pose.kind === 'clip') return [pose.use];
  return rootsIn(pose, false)[0]?.pose === pose ? [] : inputsOf(pose).flatMap(looseUses);
}

function contentOf(pose: Pose): Omit<State, 'name'> {
  if (pose.kind === 'clip') return { members: [pose.use] };
  if (pose.kind === 'unknown') return { members: [], unknown: pose.reason };
  if (pose.kind !== 'blend')
    return {
      members: usesIn(pose),
      unknown: `its pose passes through ${pose.kind === 'mix' ? pose.through : pose.name}`,
    };
  const points = pose.points.filter((point) => point.pose.kind !== 'unknown' || point.pose.reason);
  if (points.length === 1) return contentOf(points[0].pose);
  if (points.some((point) => point.pose.kind !== 'clip'))
    return { members: usesIn(pose), unknown: 'it blends other blends or graphs, and not only clips' };
  return {
    members: points.flatMap((point) => ({ ...usesIn(point.pose)[0], at: point.at })),
    sync: pose.sync,
    isUnordered: pose.isUnordered,
  };
}

/** Gives each its own name where that is unique, else as many of the names above it as tell it apart, else a number. */
export function distinctNames(paths: string[][]): string[] {
  const nameAt = (path: string[], depth: number): string => path.slice(-depth).join('/');
  const deepest = paths.reduce((most, path) => Math.max(most, path.length), 1);
  const counts = Array.from({ length: deepest }, (_, level) => {
    const count = new Map<string, number>();
    for (const name of paths.map((path) => nameAt(path, level + 1))) count.set(name, (count.get(name) ?? 0) + 1);
    return count;
  });
  const taken = new Set<string>();
  return paths.map((path) => {
    const level = counts.findIndex((count, at) => count.get(nameAt(path, at + 1)) === 1);
    const wanted = nameAt(path, level < 0 ? deepest : level + 1);
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    taken.add(name);
    return name;
  });
}

/** Flattens one machine, with all that it nests, to leaf states and plain transitions. */
class Flattener {
  /** Machines that run beside a state's own, and so make sets of their own. */
  readonly beside: Root[] = [];
  readonly unread: Unread[] = [];
  readonly #machines: Machine[] = [];
  readonly #fragments = new Map<MachineState, Fragment>();

  fragmentOf(pose: Pose, path: string[]): Fragment {
    const roots = rootsIn(pose, false).filter((root) => root.pose.kind === 'machine');
    const machine = roots.find(({ isOverlay }) => !isOverlay)?.pose;
    this.beside.push(...roots.filter((root) => root.pose !== machine));
    if (machine?.kind !== 'machine' || (machine.states.length === 0 && path.length > 0)) {
      const leaf = { path, pose: machine ? ({ kind: 'unknown' } as const) : pose };
      return { leaves: [leaf], entries: [leaf], exits: [leaf] };
    }
    const mixed = unique(usesIn(pose).map(({ clip }) => clip));
    if (mixed.length > 0)
      this.unread.push({
        ...machine.place,
        message: `${machine.name} is judged without ${listed(mixed)}, mixed into it`,
      });
    this.#machines.push(machine);
    for (const state of machine.states) this.#fragments.set(state, this.fragmentOf(state.pose, [...path, state.name]));
    return {
      leaves: machine.states.flatMap((state) => this.#of(state).leaves),
      entries: unique(machine.entries.flatMap((state) => this.#entriesOf(state))),
      exits: unique(machine.exits.flatMap((state) => this.#exitsOf(state))),
    };
  }

  #of(state: MachineState): Fragment {
    return this.#fragments.get(state) ?? { leaves: [], entries: [], exits: [] };
  }

  /** A machine with no entry is started by a script, in any of its states. */
  #entriesOf(state: MachineState | string): (Leaf | string)[] {
    if (typeof state === 'string') return [state];
    const { entries, leaves } = this.#of(state);
    return entries.length > 0 ? entries : leaves;
  }

  #exitsOf(state: MachineState): Leaf[] {
    const { exits, leaves } = this.#of(state);
    return exits.length > 0 ? exits : leaves;
  }

  transitions(nameOf: (leaf: Leaf | string) => string, pastLimit: () => Error): Transition[] {
    const found = new Map<string, Transition>();
    let expanded = 0;
    for (const { from, to, timing, isFromExits } of this.#machines.flatMap(({ edges }) => edges)) {
      const sources = typeof from === 'string' ? [from] : isFromExits ? this.#exitsOf(from) : this.#of(from).leaves;
      const targets = this.#entriesOf(to);
      expanded += sources.length * targets.length;
      if (expanded > PROJECT_LIMITS.transitions) throw pastLimit();
      for (const source of sources)
        for (const target of targets) {
          // Edges that differ only in their conditions play alike.
          const transition = { from: nameOf(source), to: nameOf(target), ...timing };
          found.set(JSON.stringify(transition), transition);
        }
    }
    return [...found.values()];
  }
}

function setOf(files: ProjectFiles, { pose, isOverlay }: Root, facts: SetFacts): { set: StateSet; beside: Root[] } {
  const flattener = new Flattener();
  const { leaves, entries, exits } = flattener.fragmentOf(pose, pose.kind === 'machine' ? [] : [pose.name]);
  const distinct = distinctNames(leaves.map(({ path }) => path));
  const names = new Map(leaves.map((leaf, at) => [leaf, distinct[at]]));
  const nameOf = (leaf: Leaf | string): string => (typeof leaf === 'string' ? leaf : (names.get(leaf) as string));
  const states = leaves.map((leaf) => ({ name: nameOf(leaf), ...contentOf(leaf.pose) }));
  const models = states.flatMap(({ members }) => members.flatMap(withLayers).flatMap(({ file }) => file ?? []));
  const [first, ...others] = entries.map(nameOf);
  const set: StateSet = {
    ...facts,
    files: unique([...facts.files, ...models]),
    default: first,
    entries: others,
    exits: exits.map(nameOf),
    isOverlay: facts.isOverlay || isOverlay,
    states,
    transitions: flattener.transitions(nameOf, () =>
      files.pastLimit({ file: facts.source }, 'transitions', 'transitions in one machine'),
    ),
    unread: flattener.unread,
  };
  return { set, beside: flattener.beside.map((root) => ({ ...root, isOverlay: root.isOverlay || isOverlay })) };
}

/** A set for each machine and each blend space that is in no machine. With several, each adds its own name. */
export function setsOf(files: ProjectFiles, graphs: Pose[], place: Place, facts: SetFacts): StateSet[] {
  const loose = unique(graphs.flatMap(looseUses).map(({ clip }) => clip));
  if (loose.length > 0) files.skip(place, `no machine or blend space plays ${listed(loose)}, so no set holds them`);
  const roots = graphs.flatMap((graph) => rootsIn(graph, false));
  const made: [string, StateSet][] = [];
  for (const root of roots) {
    const { set, beside } = setOf(files, root, facts);
    roots.push(...beside);
    if (set.states.length > 0) made.push([root.pose.name, set]);
  }
  return made.map(([name, set]) => (made.length > 1 ? { ...set, name: `${facts.name}/${name}` } : set));
}
