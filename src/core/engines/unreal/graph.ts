import { GraphWalk } from '../graph-walk.js';
import {
  type Edge,
  type Machine,
  type MachineState,
  machinesIn,
  NOTHING,
  type Pose,
  played,
  type Timing,
  unknown,
} from '../pose.js';
import { PROJECT_LIMITS } from '../project-files.js';
import type { Assets } from './assets.js';
import { isNeverTaken, startOf } from './conditions.js';
import { graphOf, linksOf, nodesOf } from './links.js';
import { playerPose, syncGroupOf } from './players.js';
import { isTrue, itemsOf, lastName, numberIn, pathIn, type UnrealObject, unquote } from './text-export.js';

const PLAYER = /AnimGraphNode_(Sequence|BlendSpace)(Player|Evaluator)$/;
/** Nodes that leave the pose as it is while no montage plays. */
const TRANSPARENT =
  /_(Root|StateResult|Knot|Slot|Sync|ModifyCurve|CallFunction|Inertialization|DeadBlending|SaveCachedPose|(LocalToComponent|ComponentToLocal)Space)$/;
const OVERLAY_PIN = /^(Additive|BlendPoses_\d+)$/;
const DEFAULT_CROSSFADE = 0.2;

const NO_RULE = {
  message: 'nothing is connected to its Can Enter Transition',
  hint: 'Give it a rule, or turn on its Automatic Rule.',
};

const givesPose = ({ type }: UnrealObject): boolean => /AnimGraphNode_|_Knot$/.test(type);

function timingOf({ properties }: UnrealObject, isInStep: boolean): Omit<Timing, 'exit'> {
  const logic = properties.get('LogicType');
  return {
    crossfade: Math.max(numberIn(properties.get('CrossfadeDuration'), DEFAULT_CROSSFADE), 0),
    entry: isInStep ? 'phase' : undefined,
    unknown:
      logic === 'TLT_Inertialization'
        ? 'it is inertialized'
        : logic === 'TLT_Custom'
          ? 'it has a blend graph of its own'
          : undefined,
  };
}

/** Reads the graphs of one Animation Blueprint. */
export class GraphReader {
  /** The state machines and blend spaces that were read. */
  readonly visited: Set<UnrealObject>;
  /** By Save Cached Pose node, the pose of each that is used. */
  readonly cachedPoses = new Map<UnrealObject, Pose>();
  readonly #assets: Assets;
  readonly #walk: GraphWalk;
  readonly #caches: UnrealObject[];

  /** `caches` are its Save Cached Pose nodes. */
  constructor(assets: Assets, caches: UnrealObject[], visited: Set<UnrealObject>) {
    this.#assets = assets;
    this.#caches = caches;
    this.visited = visited;
    this.#walk = new GraphWalk(assets.files);
  }

  /** The pose that a graph puts out. Copied nodes may lack the result, and then a lone player is taken for it. */
  output(graph: UnrealObject): Pose {
    const nodes = nodesOf(graph).filter(givesPose);
    const result =
      nodes.find(({ type }) => /_(Root|StateResult)$/.test(type)) ?? (nodes.length === 1 ? nodes[0] : undefined);
    return result ? this.#pose(result) : nodes.length > 0 ? unknown('its graph has no result node') : NOTHING;
  }

  #pose(node: UnrealObject): Pose {
    return this.#walk.into(node, (): Pose => {
      const { type, parent } = node;
      if (PLAYER.test(type)) return playerPose(this.#assets, node, this.visited);
      if (type.endsWith('_UseCachedPose')) return this.#cached(node);
      const inner = type.endsWith('_StateMachine') && graphOf(node, 'EditorStateMachineGraph');
      if (inner) return this.machine(inner);
      const inputs = linksOf(parent as UnrealObject)
        .filter(({ from, to }) => to === node && givesPose(from))
        .map(({ from, into }) => ({ pose: this.#pose(from), isOverlay: OVERLAY_PIN.test(into?.name ?? '') }))
        // A reroute node may carry a number as well as a pose.
        .filter(({ pose }) => pose !== NOTHING);
      if (TRANSPARENT.test(type)) return inputs[0]?.pose ?? NOTHING;
      return { kind: 'mix', through: `a ${type.replace(/^.*AnimGraphNode_/, '')} node`, inputs };
    });
  }

  /** A cached machine runs on whichever state uses it, so it stays a set of its own. */
  #cached({ properties }: UnrealObject): Pose {
    const [name, saver] = [
      unquote(properties.get('NameOfCache')),
      lastName(pathIn(properties.get('SaveCachedPoseNode'))),
    ];
    const cacheName = (own: UnrealObject): string => unquote(own.properties.get('CacheName'));
    const cache = this.#caches.find((own) => (name ? cacheName(own) === name : own.name === saver));
    if (!cache) return unknown(`the cached pose "${name}" is not in the export`);
    const pose = this.cachedPoses.get(cache) ?? this.#pose(cache);
    this.cachedPoses.set(cache, pose);
    return pose.kind === 'clip' || (pose.kind === 'blend' && machinesIn(pose).length === 0)
      ? pose
      : unknown(`it plays the cached pose "${cacheName(cache)}"`);
  }

  machine(graph: UnrealObject): Machine {
    this.visited.add(graph);
    const nodes = nodesOf(graph);
    const next = new Map<UnrealObject, UnrealObject[]>(nodes.map((node) => [node, []]));
    for (const { from, to } of linksOf(graph)) next.get(from)?.push(to);
    const after = (node: UnrealObject): UnrealObject[] =>
      (next.get(node) ?? []).filter(({ properties }) => !isTrue(properties.get('bDisabled')));

    const states = new Map<UnrealObject, MachineState & { groups: string[] }>();
    for (const node of nodes.filter(({ type }) => type === 'AnimStateNode')) {
      const inner = graphOf(node, 'BoundGraph');
      const name = inner?.name ?? (lastName(pathIn(node.properties.get('BoundGraph'))) || node.name);
      const groups = inner ? nodesOf(inner).flatMap((own) => syncGroupOf(own) ?? []) : [];
      states.set(node, { name, groups, pose: inner ? this.output(inner) : unknown('its graph is not in the export') });
    }
    const standsFor = (node: UnrealObject): UnrealObject[] => {
      if (node.type !== 'AnimStateAliasNode') return [node];
      if (isTrue(node.properties.get('bGlobalAlias'))) return [...states.keys()];
      return itemsOf(node.properties.get('AliasedStateNodes')).flatMap(
        (item) => graph.children.get(lastName(pathIn(item))) ?? [],
      );
    };
    /** The states that a node leads to through conduits, each with the last transition, whose blend is the one played. */
    const arrivals = (start: UnrealObject): [UnrealObject, UnrealObject][] => {
      const steps = new Set([start]);
      const found: [UnrealObject, UnrealObject][] = [];
      for (const step of steps)
        for (const target of after(step).flatMap(standsFor)) {
          if (states.has(target)) found.push([target, step]);
          else if (target.type === 'AnimStateConduitNode') for (const onward of after(target)) steps.add(onward);
        }
      return found;
    };

    const edges: Edge[] = [];
    for (const node of nodes)
      for (const transition of after(node).filter(({ type }) => type === 'AnimStateTransitionNode'))
        for (const [target, last] of arrivals(transition))
          for (const source of standsFor(node)) {
            const [from, to] = [states.get(source), states.get(target)];
            // An alias makes no transition from a state to itself.
            if (!from || !to || (from === to && node !== source)) continue;
            const blend = timingOf(
              last,
              from.groups.some((group) => to.groups.includes(group)),
            );
            const isWildcard = isTrue(node.properties.get('bGlobalAlias')) || undefined;
            const start = startOf(
              transition,
              from.pose.kind === 'clip' ? this.#assets.secondsOf(from.pose.use) : undefined,
            );
            // A player loops unless it is told not to, but one that is always left in its first pass never wraps.
            if (start?.isSure && last === transition && from.pose.kind === 'clip')
              from.pose = played({ ...from.pose.use, loop: false });
            const fault = isNeverTaken(transition) ? NO_RULE : undefined;
            const timing: Timing = { ...blend, exit: start?.at ?? 'any', isWildcard, fault };
            if (edges.push({ from, to, timing }) > PROJECT_LIMITS.transitions)
              throw this.#assets.files.pastLimit(graph, 'transitions', 'transitions');
          }
    const entries = nodes
      .filter(({ type }) => type === 'AnimStateEntryNode')
      .flatMap(arrivals)
      .flatMap(([target]) => states.get(target) ?? []);
    const place = { file: graph.file, line: graph.line };
    return { kind: 'machine', name: graph.name, place, states: [...states.values()], entries, exits: [], edges };
  }
}
