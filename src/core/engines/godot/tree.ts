import type { ClipUse, Overlay, State } from '../../states/state-set.js';
import { GraphWalk } from '../graph-walk.js';
import { layer, layOver } from '../layers.js';
import { type MachineState, NOTHING, type Pose, played, unknown } from '../pose.js';
import { ONCE, PING_PONG } from './animation.js';
import { neverEnds, stateMachine, switchOf, triples } from './machines.js';
import { choiceOf, layeredShot, machineOf, type Named, playsNothing, withShot } from './mixes.js';
import type { Held, Player } from './player.js';
import type { Resources } from './resources.js';
import { keyed, listIn, numberIn, numbersIn, type Section, textIn, typeOf, type Value } from './values.js';

/** Where a node stands in its tree. */
interface Context {
  name: string;
  /** The start of the keys under which the AnimationTree stores its parameters. */
  parameters: string;
  /** The product of the time scales above it. */
  speed: number;
}

/** An input of a node in a blend tree, read at the rate at which that node plays it, under the name of what it plays. */
type Input = (speed: number) => MachineState;

/** What a tree is played by. */
export interface Mixer {
  player?: Player;
  /** A property of the AnimationTree. */
  setting(key: string): Value | undefined;
  /** What becomes of a clip's root motion. */
  rootMotion(isLoop?: boolean): Pick<ClipUse, 'keeps' | 'rootJoint'>;
}

const below = (context: Context, name: string): Context => ({
  ...context,
  name,
  parameters: `${context.parameters}${name}/`,
});

const SCRIPTED_WEIGHT = 'a script sets the weight of its layer';
const NO_TRIANGLE = {
  message: 'its blend space has no triangle, so Godot plays nothing in it',
  hint: 'Add a point that is not in line with the others, or use a BlendSpace1D.',
};

/** A use of a clip, or none, as the mixer plays it. */
export function useOf({ use, loopMode }: Held, { rootMotion, player }: Mixer, speed = 1): Pose {
  const loop = loopMode === undefined ? undefined : loopMode !== ONCE;
  const clock = { loop, isPingPong: loopMode === PING_PONG || undefined, speed: speed === 1 ? undefined : speed };
  if (!use) return NOTHING;
  // A door's script waits for it to stop, and a lift's loop may well start afresh.
  if (player?.subject?.isSkeletal === false)
    return played({ ...use, ...clock, doubt: 'it has no skeleton, and its script may wait for it' });
  return played({ ...use, ...clock, ...rootMotion(loop) });
}

/** Whether any three of the places are the corners of a triangle. */
function spanArea([[x, y] = [0, 0], ...others]: number[][]): boolean {
  return others.some(([a, b]) => others.some(([c, d]) => Math.abs((a - x) * (d - y) - (c - x) * (b - y)) > 1e-9));
}

/** Reads the nodes of one AnimationTree. Godot leaves out every property that has its default value. */
export class TreeReader {
  /** The resources that were read. */
  readonly visited = new Set<Section>();
  readonly #resources: Resources;
  readonly #mixer: Mixer;
  readonly #walk: GraphWalk;
  /** What is laid over a part of the tree. Each makes a set of its own. */
  readonly #layers: Pose[] = [];

  constructor(resources: Resources, mixer: Mixer) {
    this.#resources = resources;
    this.#mixer = mixer;
    this.#walk = new GraphWalk(resources.files);
  }

  /** The tree's base, and then its layers. */
  read(root: Section, name: string): Pose[] {
    const pose = this.#node(root, { name, parameters: 'parameters/', speed: 1 }, []);
    const state = { name: pose.kind === 'clip' ? pose.use.clip : name, pose };
    const isWhole = pose.kind === 'machine' || pose.kind === 'blend' || playsNothing(pose);
    return [
      isWhole ? pose : machineOf({ name, place: { file: root.file, line: root.line } }, [state]),
      ...this.#layers,
    ];
  }

  #pose(holder: Section, reference: Value | undefined, context: Context, inputs: Input[] = []): Pose {
    const target = this.#resources.follow(holder, reference);
    if (!target || 'model' in target) return NOTHING;
    return 'reason' in target ? unknown(target.reason) : this.#node(target.section, context, inputs);
  }

  #node(node: Section, context: Context, inputs: Input[]): Pose {
    this.visited.add(node);
    const type = typeOf(node).replace(/^AnimationNode/, '');
    const named = { name: context.name, place: { file: node.file, line: node.line } };
    const parameter = (key: string): Value | undefined => this.#mixer.setting(context.parameters + key);
    const input = (port: number, speed = context.speed): MachineState =>
      inputs[port]?.(speed) ?? { name: '', pose: NOTHING };
    return this.#walk.into(node, (): Pose => {
      switch (type) {
        case 'Animation':
          return this.#animation(node, context);
        case 'BlendTree':
          return this.#blendTree(node, context);
        case 'BlendSpace1D':
        case 'BlendSpace2D':
          return this.#blendSpace(node, named, context);
        case 'StateMachine': {
          const states = keyed(node.properties, /^states\/(.+)\/node$/s).map(([name, reference]) => ({
            name,
            pose: this.#pose(node, reference, below(context, name)),
          }));
          return stateMachine(this.#resources, node, named, states);
        }
        case 'Transition': {
          const poses = inputs.map((_, port) => input(port).pose);
          const current = parameter('current_state') ?? parameter('current');
          return switchOf(node, named, poses, current, this.#resources.versionOf(node));
        }
        case 'TimeSeek':
          return input(0).pose;
        case 'TimeScale':
          // A scale stored as 0 is one that a script sets.
          return input(0, context.speed * (numberIn(parameter('scale')) || 1)).pose;
        case 'OneShot':
          return this.#oneShot(node, named, input(0), input(1));
        case 'Blend2':
          return node.properties.get('filter_enabled') === true
            ? this.#layered(node, named, input(0), [input(1)], 'override', parameter('blend_amount'))
            : this.#weighted(node, named, [input(0), input(1)]);
        case 'Blend3':
          return this.#weighted(node, named, [input(0), input(1), input(2)]);
        case 'Add2':
          return this.#layered(node, named, input(0), [input(1)], 'additive', parameter('add_amount'));
        case 'Add3':
          return this.#layered(node, named, input(1), [input(0), input(2)], 'additive');
        case 'Sub2':
          // What is taken away is the pose that an additive clip was made against, most often its own first.
          input(1);
          return layOver(
            input(0).pose,
            { mode: 'additive', reference: 'first frame', doubt: 'a pose is taken from it' },
            NOTHING,
          );
        case 'Output':
        case 'StartState':
        case 'EndState':
          return NOTHING;
        default:
          return unknown(`its pose passes through "${context.name}", a node of the game’s own`);
      }
    });
  }

  #animation({ properties }: Section, context: Context): Pose {
    const name = textIn(properties.get('animation'));
    if (!name) return NOTHING;
    const held = this.#mixer.player?.find(name) ?? { use: { clip: name, unknown: 'no scene plays this graph' } };
    let speed = context.speed * (properties.get('play_mode') === 1 ? -1 : 1);
    if (!held.use || properties.get('use_custom_timeline') !== true) return useOf(held, this.#mixer, speed);
    const length = numberIn(properties.get('timeline_length')) || 1;
    const { seconds = length } = held;
    const isStretched = properties.get('stretch_time_scale') !== false;
    if (isStretched) speed *= seconds / length;
    const use = {
      ...held.use,
      offset: (numberIn(properties.get('start_offset')) ?? 0) / (isStretched ? length : seconds || 1),
      doubt:
        !held.seconds || (!isStretched && Math.abs(length - seconds) > 0.02) ? 'a custom timeline cuts it' : undefined,
    };
    return useOf({ use, loopMode: numberIn(properties.get('loop_mode')) ?? ONCE }, this.#mixer, speed);
  }

  /** Each point runs on its own clock, but for the cyclic modes. Without sync, one that has no weight stands still. */
  #syncOf(node: Section): State['sync'] {
    const isOld = this.#resources.versionOf(node) < 400 && typeOf(node).includes('Space');
    const mode = numberIn(node.properties.get('sync_mode')) ?? Number(isOld || node.properties.get('sync') === true);
    return mode >= 2 ? 'phase' : mode === 1 ? 'none' : 'paused';
  }

  #blendSpace(node: Section, named: Named, context: Context): Pose {
    const { properties } = node;
    const isPlane = typeOf(node).endsWith('2D');
    const all = keyed(properties, /^blend_point_(\d+)\/node$/).map(([index, reference]) => {
      const [x = 0, y = 0] = numbersIn(properties.get(`blend_point_${index}/pos`)).map((own) => numberIn(own) ?? 0);
      const name = textIn(properties.get(`blend_point_${index}/name`)) || index;
      const pose = this.#pose(node, reference, below(context, name));
      const at: ClipUse['at'] = isPlane ? [x, y] : x;
      return { name: `${context.name} ${pose.kind === 'clip' ? pose.use.clip : name}`, pose, at };
    });
    const points = all.filter(({ pose }) => !playsNothing(pose));
    // A discrete space switches between its points.
    if (
      numberIn(properties.get('blend_mode')) ||
      points.length === 0 ||
      points.some(({ pose }) => pose.kind !== 'clip')
    )
      return choiceOf(named, points);
    const hasTriangle =
      properties.get('auto_triangles') === false
        ? numbersIn(properties.get('triangles')).length > 0
        : spanArea(all.map(({ at }) => [at].flat()));
    const [{ pose: first }] = points;
    if (isPlane && !hasTriangle && first.kind === 'clip') points[0].pose = played({ ...first.use, fault: NO_TRIANGLE });
    return { kind: 'blend', name: context.name, points, sync: this.#syncOf(node) };
  }

  /** Blend2 and Blend3. */
  #weighted(node: Section, named: Named, inputs: MachineState[]): Pose {
    if (inputs.some(({ pose }) => pose.kind !== 'clip')) return choiceOf(named, inputs);
    const points = inputs.map(({ pose }, at) => ({ pose, at }));
    return { kind: 'blend', name: named.name, points, sync: this.#syncOf(node), isUnordered: true };
  }

  /** Undefined if the filter lets nothing through. */
  #overlayOf({ properties }: Section, mode: Overlay['mode']): Overlay | undefined {
    if (properties.get('filter_enabled') !== true) return { mode };
    const nodes = listIn(properties.get('filters')).flatMap((filter) => {
      const [path, bone] = (textIn(filter) ?? '').split(':');
      const name = path.split('/').at(-1) ?? '';
      if (!bone || /^(position|translation|rotation\w*|quaternion|scale|transform)$/.test(bone)) return name;
      return this.#mixer.player?.boneNames(bone) ?? bone;
    });
    return nodes.length > 0 ? { mode, mask: { nodes } } : undefined;
  }

  /** A single clip with a stored weight plays in each state of the base. Anything else is a set of its own. */
  #layered(
    node: Section,
    named: Named,
    base: MachineState,
    tops: MachineState[],
    mode: Overlay['mode'],
    amount?: Value,
  ): Pose {
    const overlay = this.#overlayOf(node, mode);
    const top = choiceOf(named, tops);
    if (!overlay || playsNothing(top)) return base.pose;
    const weight = Math.min(numberIn(amount) ?? 0, 1);
    if (weight > 0 && top.kind === 'clip' && !top.use.unknown && !playsNothing(base.pose))
      return layer(base.pose, top, { ...overlay, weight, doubt: weight < 1 ? SCRIPTED_WEIGHT : undefined });
    const pose = layOver(top, { ...overlay, doubt: weight < 1 ? SCRIPTED_WEIGHT : undefined }, base.pose);
    this.#layers.push(pose.kind === 'machine' ? pose : machineOf(named, [{ name: tops[0].name || named.name, pose }]));
    return base.pose;
  }

  #oneShot(node: Section, named: Named, base: MachineState, shot: MachineState): Pose {
    const { properties } = node;
    const version = this.#resources.versionOf(node);
    const [fadeIn, fadeOut] = ['fadein_time', 'fadeout_time'].map((key) =>
      Math.max(numberIn(properties.get(key)) ?? (version < 400 ? 0.1 : 0), 0),
    );
    const fades = { fadeIn, fadeOut, isEndless: neverEnds(shot.pose, properties.get('break_loop_at_end'), version) };
    const overlay = this.#overlayOf(node, properties.get('mix_mode') === 1 ? 'additive' : 'override');
    const fired = { ...shot, name: named.name };
    if (!overlay) return base.pose;
    if (overlay.mode === 'override' && !overlay.mask) return withShot(named, base, fired, fades);
    if (playsNothing(shot.pose)) return base.pose;
    const pose = layeredShot(named, base, fired, overlay, fades);
    this.#layers.push(pose.kind === 'machine' ? pose : machineOf(named, [{ name: named.name, pose }]));
    return base.pose;
  }

  #blendTree(tree: Section, context: Context): Pose {
    const links = triples(tree.properties.get('node_connections'));
    const inputsOf = (name: string): Input[] => {
      const inputs: Input[] = [];
      for (const [into, port, from] of links) {
        // The port becomes an index, so one far past any that a node could have is passed over.
        if (into !== name || typeof from !== 'string' || typeof port !== 'number' || port > links.length + 64) continue;
        const own = below(context, from);
        inputs[port] = (speed) => {
          const pose = this.#pose(tree, tree.properties.get(`nodes/${from}/node`), { ...own, speed }, inputsOf(from));
          // The editor calls its nodes "Animation 2" and "TimeScale".
          return { name: pose.kind === 'clip' && /^(Animation|Time)/.test(from) ? pose.use.clip : from, pose };
        };
      }
      return inputs;
    };
    return inputsOf('output')[0]?.(context.speed).pose ?? NOTHING;
  }
}
