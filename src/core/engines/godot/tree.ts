import { GraphWalk } from '../graph-walk.js';
import {
  type Edge,
  type Machine,
  type MachineState,
  NOTHING,
  type Pose,
  played,
  type Timing,
  unknown,
} from '../pose.js';
import { LINEAR, ONCE, PING_PONG } from './imports.js';
import type { Player } from './player.js';
import { type Resources, typeOf } from './resources.js';
import { Call, listIn, numberIn, type Section, type Table, textIn, type Value } from './text-format.js';

/** AnimationNodeStateMachineTransition.SwitchMode and AdvanceMode; AnimationNodeStateMachine.StateMachineType. */
const [SYNC, AT_END, DISABLED, GROUPED] = [1, 2, 0, 2];

/** Where a node stands in its tree. */
interface Context {
  name: string;
  /** The start of the keys under which the AnimationTree stores its parameters. */
  parameters: string;
  /** The product of the time scales above it. */
  speed: number;
}

const below = (context: Context, name: string): Context => ({
  ...context,
  name,
  parameters: `${context.parameters}${name}/`,
});

function triples(value?: Value): Value[][] {
  const items = listIn(value);
  return Array.from({ length: Math.ceil(items.length / 3) }, (_, at) => items.slice(at * 3, at * 3 + 3));
}

/** The part that a pattern captures of each key that it matches, with the key's value. */
function keyed(properties: Table, pattern: RegExp): [string, Value][] {
  return [...properties].flatMap(([key, value]): [string, Value][] => {
    const part = pattern.exec(key)?.[1];
    return part === undefined ? [] : [[part, value]];
  });
}

/** Reads the nodes of one AnimationTree. Godot leaves out every property that has its default value. */
export class TreeReader {
  /** The resources that were read. */
  readonly visited = new Set<Section>();
  readonly #resources: Resources;
  readonly #player: Player;
  readonly #parameter: (key: string) => Value | undefined;
  readonly #walk: GraphWalk;
  readonly #grouped = new Set<Pose>();

  constructor(resources: Resources, player: Player, parameter: (key: string) => Value | undefined) {
    this.#resources = resources;
    this.#player = player;
    this.#parameter = parameter;
    this.#walk = new GraphWalk(resources.files);
  }

  read(root: Section, name: string): Pose {
    return this.#node(root, { name, parameters: 'parameters/', speed: 1 }, []);
  }

  #pose(holder: Section, reference: Value | undefined, context: Context, inputs: Input[] = []): Pose {
    const target = this.#resources.follow(holder, reference);
    if (!target || 'model' in target) return NOTHING;
    return 'reason' in target ? unknown(target.reason) : this.#node(target.section, context, inputs);
  }

  #node(node: Section, context: Context, inputs: Input[]): Pose {
    this.visited.add(node);
    const type = typeOf(node).replace(/^AnimationNode/, '');
    return this.#walk.into(node, (): Pose => {
      if (type === 'Animation') return this.#animation(node, context);
      if (type === 'StateMachine') return this.#machine(node, context);
      if (type === 'BlendTree') return this.#blendTree(node, context);
      if (type.startsWith('BlendSpace')) return this.#blendSpace(node, context);
      if (type === 'Transition') return this.#switch(node, context, inputs);
      if (type === 'TimeSeek') return inputs[0]?.(context.speed) ?? NOTHING;
      if (type === 'TimeScale')
        // A scale stored as 0 is one that a script sets.
        return inputs[0]?.(context.speed * (numberIn(this.#parameter(`${context.parameters}scale`)) || 1)) ?? NOTHING;
      const isLaidOver =
        /^(Add|Sub)/.test(type) ||
        node.properties.get('filter_enabled') === true ||
        (type === 'OneShot' && node.properties.get('mix_mode') === 1);
      const base = type === 'Add3' ? 1 : 0;
      return {
        kind: 'mix',
        through: `the ${type} node "${context.name}"`,
        inputs: inputs.flatMap((input, port) => ({
          pose: input(context.speed),
          isOverlay: isLaidOver && port !== base,
        })),
      };
    });
  }

  #animation({ properties }: Section, context: Context): Pose {
    const name = textIn(properties.get('animation'));
    if (!name) return NOTHING;
    const held = this.#player.find(name);
    const use = { ...held.use };
    let { loopMode } = held;
    let speed = context.speed * (properties.get('play_mode') === 1 ? -1 : 1);
    if (properties.get('use_custom_timeline') === true) {
      const length = numberIn(properties.get('timeline_length')) || 1;
      const start = numberIn(properties.get('start_offset')) ?? 0;
      const isStretched = properties.get('stretch_time_scale') !== false;
      loopMode = numberIn(properties.get('loop_mode')) ?? ONCE;
      if (held.seconds && (isStretched || Math.abs(length - held.seconds) < 0.02)) {
        speed *= held.seconds / length;
        use.offset = start / length;
      } else use.unknown ??= 'a custom timeline cuts it';
    }
    if (loopMode === PING_PONG) use.unknown ??= 'it plays to and fro';
    const loop = loopMode === undefined ? undefined : loopMode === LINEAR || loopMode === PING_PONG;
    return played({ ...use, loop, speed: speed === 1 ? undefined : speed });
  }

  #blendSpace(node: Section, context: Context): Pose {
    const { properties } = node;
    const points = keyed(properties, /^blend_point_(\d+)\/node$/).map(([index, reference]) => {
      const position = properties.get(`blend_point_${index}/pos`);
      const [x = 0, y = 0] = (position instanceof Call ? position.values : [position]).map(numberIn);
      const at = typeOf(node).endsWith('2D') ? ([x, y] as [number, number]) : x;
      return { pose: this.#pose(node, reference, below(context, index)), at };
    });
    if (numberIn(properties.get('blend_mode')))
      return { kind: 'mix', through: 'a discrete blend space, which switches between its clips', inputs: points };
    // Each point runs on its own clock, but for the cyclic modes of sync.
    const sync = (numberIn(properties.get('sync_mode')) ?? 0) >= 2 ? 'phase' : 'none';
    return { kind: 'blend', name: context.name, points, sync };
  }

  #blendTree(tree: Section, context: Context): Pose {
    const links = triples(tree.properties.get('node_connections'));
    const inputsOf = (name: string): Input[] => {
      const inputs: Input[] = [];
      for (const [into, port, from] of links) {
        // The port becomes an index, so one far past any that a node could have is passed over.
        if (into !== name || typeof from !== 'string' || typeof port !== 'number' || port > links.length + 64) continue;
        const own = below(context, from);
        inputs[port] = (speed) =>
          this.#pose(tree, tree.properties.get(`nodes/${from}/node`), { ...own, speed }, inputsOf(from));
      }
      return inputs;
    };
    return inputsOf('output')[0]?.(context.speed) ?? NOTHING;
  }

  /** A Transition node is a machine in which a script may ask for any input at any time. */
  #switch(node: Section, context: Context, inputs: Input[]): Machine {
    const { properties } = node;
    const ports = inputs.flatMap((input, port) => ({
      name: textIn(properties.get(`input_${port}/name`)) ?? `state_${port}`,
      pose: input(context.speed),
      advances: properties.get(`input_${port}/auto_advance`) === true,
    }));
    const crossfade = numberIn(properties.get('xfade_time')) ?? 0;
    const edges = ports.flatMap((from, at): Edge[] => {
      const next = ports[(at + 1) % ports.length];
      return ports
        .filter((to) => to !== from)
        .map((to) => ({
          from,
          to,
          timing:
            from.advances && to === next ? { exit: 'end', crossfade } : { exit: 'any', crossfade, isWildcard: true },
        }));
    });
    const current = ports.filter(({ name }) => name === this.#parameter(`${context.parameters}current_state`));
    const entries = current.length > 0 ? current : ports.slice(0, 1);
    return { kind: 'machine', name: context.name, place: placeOf(node), states: ports, entries, exits: [], edges };
  }

  #machine(node: Section, context: Context): Machine {
    const states = keyed(node.properties, /^states\/(.+)\/node$/s)
      .filter(([name]) => name !== 'Start' && name !== 'End')
      .map(([name, reference]) => ({ name, pose: this.#pose(node, reference, below(context, name)) }));
    const place = placeOf(node);
    const machine: Machine = { kind: 'machine', name: context.name, place, states, entries: [], exits: [], edges: [] };
    if (node.properties.get('state_machine_type') === GROUPED) this.#grouped.add(machine);
    for (const [fromName, toName, reference] of triples(node.properties.get('transitions'))) {
      const target = this.#resources.follow(node, reference);
      if (typeof fromName !== 'string' || typeof toName !== 'string' || !target)
        throw this.#resources.files.invalid(
          node,
          'the transitions of this machine are not triples of from, to and resource',
        );
      const settings: Table = 'section' in target ? target.section.properties : new Map();
      if (settings.get('advance_mode') === DISABLED) continue;
      const [from, to] = [stateAt(machine, fromName), stateAt(machine, toName)];
      if (from === 'Start' && to !== 'End') machine.entries.push(to);
      else if (to !== 'End') {
        const timing = timingOf(settings, 'reason' in target ? target.reason : undefined);
        const isGroup = typeof from !== 'string' && this.#grouped.has(from.pose);
        machine.edges.push({ from, to, timing, isFromExits: isGroup || timing.exit === 'end' });
      } else if (typeof from !== 'string') machine.exits.push(from);
    }
    return machine;
  }
}

/** An input of a node in a blend tree, read at the rate at which that node plays it. */
type Input = (speed: number) => Pose;

const placeOf = ({ file, line }: Section): Machine['place'] => ({ file, line });

/** Godot 4.0 lets a transition name a state within a state, as "Outer/Inner". */
function stateAt(machine: Machine, path: string): MachineState | string {
  const [first, ...rest] = path.split('/');
  const state = machine.states.find(({ name }) => name === first);
  if (!state || rest.length === 0 || /^(Start|End)$/.test(rest[0])) return state ?? path;
  return state.pose.kind === 'machine' ? stateAt(state.pose, rest.join('/')) : path;
}

function timingOf(settings: Table, unknown?: string): Timing {
  const mode = settings.get('switch_mode');
  return {
    exit: mode === AT_END ? 'end' : 'any',
    crossfade: Math.max(numberIn(settings.get('xfade_time')) ?? 0, 0),
    entry: mode === SYNC ? 'phase' : undefined,
    unknown,
  };
}
