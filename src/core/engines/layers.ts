import type { ClipUse, Overlay } from '../states/state-set.js';
import { type Machine, type MachineState, machinesIn, type Pose, played } from './pose.js';

// Masks, and override and additive layers, for every engine's reader.

/** A copy of a graph with another pose in place of each clip, and of each place where nothing plays. */
function withLeaves(pose: Pose, leaf: (use?: ClipUse) => Pose): Pose {
  const states = new Map<MachineState, MachineState>();
  const twin = <Own extends MachineState | string>(state: Own): Own =>
    typeof state === 'string' ? state : ((states.get(state) ?? state) as Own);
  const machines: Machine[] = [];
  const copy = (own: Pose): Pose => {
    if (own.kind === 'clip') return leaf(own.use);
    if (own.kind === 'unknown') return own.reason ? own : leaf();
    if (own.kind === 'mix')
      return { ...own, inputs: own.inputs.map((input) => ({ ...input, pose: copy(input.pose) })) };
    if (own.kind === 'blend') {
      // A blend's empty points are left out of it.
      const points = own.points.map((point) =>
        point.pose.kind === 'unknown' ? point : { ...point, pose: copy(point.pose) },
      );
      return { ...own, points };
    }
    for (const state of own.states) states.set(state, { ...state, pose: copy(state.pose) });
    machines.push({ ...own });
    return machines[machines.length - 1];
  };
  const result = copy(pose);
  // Edges may lead into any machine of the graph, so they follow once every state has its twin.
  for (const machine of machines) {
    machine.states = machine.states.map(twin);
    machine.entries = machine.entries.map(twin);
    machine.exits = machine.exits.map(twin);
    machine.edges = machine.edges.map((edge) => ({ ...edge, from: twin(edge.from), to: twin(edge.to) }));
  }
  return result;
}

/** The states of a machine and of those within it. */
function statesIn(pose: Pose): MachineState[] {
  return machinesIn(pose).flatMap(({ states }) => states.flatMap((state) => [state, ...statesIn(state.pose)]));
}

/** What a graph plays when it is left alone: its default state, a blend at its origin; else the first that can be played. */
export function restingUse(pose: Pose): ClipUse | undefined {
  const first = (poses: Pose[]): ClipUse | undefined => {
    for (const own of poses) {
      const use = restingUse(own);
      if (use) return use;
    }
    return undefined;
  };
  if (pose.kind === 'clip') return pose.use.unknown ? undefined : pose.use;
  if (pose.kind === 'unknown') return undefined;
  if (pose.kind === 'mix') return first(pose.inputs.slice(0, 1).map((input) => input.pose));
  if (pose.kind === 'blend') {
    const radius = ({ at = 0 }: (typeof pose.points)[number]): number => Math.hypot(...[at].flat());
    return first(pose.points.toSorted((a, b) => radius(a) - radius(b)).map((point) => point.pose));
  }
  const entries = pose.entries.filter((state) => typeof state !== 'string');
  return first([...new Set([...entries, ...statesIn(pose)])].map((state) => state.pose));
}

/**
 * `top` as it plays over `base` at rest. Where it plays nothing, the base shows. If the base has no clip that can be
 * played, `top` lies over the character's rest pose, and its empty states stay empty.
 */
export function layOver(top: Pose, overlay: Overlay, base: Pose): Pose {
  const resting = restingUse(base);
  const still = resting && { ...resting, at: undefined, offset: undefined, speed: 0, loop: false };
  return withLeaves(top, (use) => {
    if (!use) return still ? played({ ...still, doubt: overlay.doubt }) : { kind: 'unknown' };
    // Of layers within layers, the inner one says more of the clip.
    return played({ ...use, over: use.over ?? { ...overlay, base: still }, doubt: use.doubt ?? overlay.doubt });
  });
}

/**
 * The pose of a node that lays `top` on `base`. A single clip on top plays in each of the base's states. Anything else
 * on top is played over the base at rest, and beside the base's own sets.
 */
export function layer(base: Pose, top: Pose, overlay: Overlay): Pose {
  if (top.kind === 'unknown' && !top.reason) return base;
  if (top.kind === 'clip' && !top.use.unknown)
    return withLeaves(base, (use) =>
      use
        ? played({
            ...use,
            under: [...(use.under ?? []), { ...overlay, top: top.use }],
            doubt: use.doubt ?? overlay.doubt,
          })
        : { kind: 'unknown' },
    );
  const laid = layOver(top, overlay, base);
  if (base.kind === 'clip') return laid;
  return { kind: 'mix', through: 'a layer that is a graph of its own', inputs: [{ pose: base }, { pose: laid }] };
}
