import { type Edge, type Machine, type MachineState, NOTHING, type Pose, type Timing } from '../pose.js';
import { allLoop, doubtOf, machineOf, type Named, playsNothing } from './mixes.js';
import type { Resources } from './resources.js';
import { listIn, numberIn, type Section, type Table, textIn, type Value } from './values.js';

// State machines and Transition nodes. Godot leaves out every property that has its default value.

/** AnimationNodeStateMachineTransition.SwitchMode and AdvanceMode; AnimationNodeStateMachine.StateMachineType. */
const [SYNC, AT_END, DISABLED, GROUPED] = [1, 2, 0, 2];

const grouped = new WeakSet<Pose>();

export function triples(value?: Value): Value[][] {
  const items = listIn(value);
  return Array.from({ length: Math.ceil(items.length / 3) }, (_, at) => items.slice(at * 3, at * 3 + 3));
}

/** Since Godot 4.1 a loop has no end to wait for, unless the one who waits is told to break it. */
export function neverEnds(pose: Pose, breaksLoop: Value | undefined, version: number): boolean {
  return version > 400 && breaksLoop !== true && allLoop(pose);
}

/** Godot 4.0 lets a transition name a state within a state, as "Outer/Inner". */
function stateAt(machine: Machine, path: string): MachineState | string {
  const [first, ...rest] = path.split('/');
  const state = machine.states.find(({ name }) => name === first);
  if (!state || rest.length === 0 || /^(Start|End)$/.test(rest[0])) return state ?? path;
  return state.pose.kind === 'machine' ? stateAt(state.pose, rest.join('/')) : path;
}

function timingOf(settings: Table, from: MachineState | string, version: number, unknown?: string): Timing {
  const mode = settings.get('switch_mode');
  const isStuck =
    mode === AT_END && typeof from !== 'string' && neverEnds(from.pose, settings.get('break_loop_at_end'), version);
  // A reset, which Godot 3 does not have, comes after the sync and undoes it.
  const isSynced = mode === SYNC && (version < 400 || settings.get('reset') === false);
  const fault = {
    message: 'it waits for the end of a loop',
    hint: 'Turn on its Break Loop at End, or make its Switch Mode Immediate. Fine if a script calls next().',
  };
  return {
    exit: mode === AT_END ? 'end' : 'any',
    crossfade: Math.max(numberIn(settings.get('xfade_time')) ?? 0, 0),
    entry: isSynced ? 'time' : undefined,
    fault: isStuck ? fault : undefined,
    unknown,
  };
}

/** Without the states that move nothing of the character, and their transitions. */
function withoutIdleStates(machine: Machine): Pose {
  const isKept = (state: MachineState | string): boolean => typeof state === 'string' || !playsNothing(state.pose);
  const states = machine.states.filter(isKept);
  if (states.length === 0) return NOTHING;
  const onward = machine.edges.filter(({ from, to }) => !isKept(from) && isKept(to)).map(({ to }) => to);
  return Object.assign(machine, {
    states,
    entries: [...new Set([...machine.entries.filter(isKept), ...onward])],
    exits: machine.exits.filter(isKept),
    edges: machine.edges.filter(({ from, to }) => isKept(from) && isKept(to)),
  });
}

export function stateMachine(resources: Resources, node: Section, named: Named, all: MachineState[]): Pose {
  const { properties } = node;
  const version = resources.versionOf(node);
  // Godot 3 has no states for these, and names the first and the last instead.
  const [start, end] = version < 400 ? [] : ['Start', 'End'];
  const states = all.filter(({ name }) => name !== start && name !== end);
  const [entries, exits] = ['start_node', 'end_node'].map((key) =>
    states.filter(({ name }) => name === textIn(properties.get(key))),
  );
  const machine: Machine = { ...machineOf(named, states), entries, exits };
  if (properties.get('state_machine_type') === GROUPED) grouped.add(machine);
  for (const [fromName, toName, reference] of triples(properties.get('transitions'))) {
    const target = resources.follow(node, reference);
    if (typeof fromName !== 'string' || typeof toName !== 'string' || !target)
      throw resources.files.invalid(node, 'the transitions of this machine are not triples of from, to and resource');
    const settings: Table = 'section' in target ? target.section.properties : new Map();
    if (settings.get('advance_mode') === DISABLED || settings.get('disabled') === true) continue;
    const [from, to] = [stateAt(machine, fromName), stateAt(machine, toName)];
    if (to === end) machine.exits.push(...(typeof from === 'string' ? [] : [from]));
    else if (from === start) machine.entries.push(to);
    else {
      const timing = timingOf(settings, from, version, 'reason' in target ? target.reason : undefined);
      if (typeof to !== 'string') timing.doubt = doubtOf(to.pose);
      const isGroup = typeof from !== 'string' && grouped.has(from.pose);
      machine.edges.push({ from, to, timing, isFromExits: isGroup || timing.exit === 'end' });
    }
  }
  return withoutIdleStates(machine);
}

/** A Transition node is a machine in which a script may ask for any input at any time. `current` is a name or a port. */
export function switchOf(
  node: Section,
  named: Named,
  inputs: Pose[],
  current: Value | undefined,
  version: number,
): Pose {
  const { properties } = node;
  const ports = inputs.flatMap((pose, port) => {
    const option = (key: string): Value | undefined => properties.get(`input_${port}/${key}`);
    const advances = option('auto_advance') === true && !neverEnds(pose, option('break_loop_at_end'), version);
    return { name: textIn(option('name')) ?? `state_${port}`, pose, port, advances };
  });
  const crossfade = numberIn(properties.get('xfade_time')) ?? 0;
  const edges = ports.flatMap((from, at): Edge[] => {
    const next = ports[(at + 1) % ports.length];
    return ports
      .filter((to) => to !== from)
      .map((to) => ({
        from,
        to,
        timing:
          from.advances && to === next
            ? { exit: 'end', crossfade }
            : { exit: 'any', crossfade, isWildcard: true, doubt: doubtOf(to.pose) },
      }));
  });
  const first = ports.find(({ name, port }) => name === current || port === current) ?? ports[0];
  return withoutIdleStates({ ...machineOf(named, ports, edges), entries: first ? [first] : [] });
}
