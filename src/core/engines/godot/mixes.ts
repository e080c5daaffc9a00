import { isEnding } from '../../states/graph.js';
import type { Overlay } from '../../states/state-set.js';
import { layOver, restingUse } from '../layers.js';
import { type Edge, type Machine, type MachineState, NOTHING, type Pose, played, usesIn } from '../pose.js';
import type { Place } from '../project-files.js';

// The nodes of a blend tree that a script drives, as machines, blends and layers.

/** Where a node stands. */
export interface Named {
  name: string;
  place: Place;
}

export const playsNothing = (pose: Pose): boolean => pose.kind === 'unknown' && !pose.reason;

export function machineOf({ name, place }: Named, states: MachineState[], edges: Edge[] = []): Machine {
  return { kind: 'machine', name, place, states, entries: states, exits: [], edges };
}

/** Poses between which a script moves a weight. Each is played whole; how fast one gives way to another is not known. */
export function choiceOf(node: Named, options: MachineState[]): Pose {
  const states = options.filter(({ pose }) => !playsNothing(pose));
  return states.length > 1 ? machineOf(node, states) : (states[0]?.pose ?? NOTHING);
}

/** Whether all that a pose plays, outside any machine, loops. */
export function allLoop(pose: Pose): boolean {
  const uses = usesIn(pose);
  return uses.length > 0 && uses.every(({ loop }) => loop);
}

/** Why a pop on an edge that leads to a pose is not sure to be shown. */
export const doubtOf = (to: Pose): string | undefined =>
  to.kind === 'machine' && to.entries.length !== 1 ? 'a script chooses the state that it leads to' : undefined;

export interface Shot {
  fadeIn: number;
  fadeOut: number;
  /** It loops until a script ends it. */
  isEndless: boolean;
}

/** The machines that OneShot nodes made. The first state of each is what plays between the shots. */
const shooters = new WeakSet<Pose>();

/** A script fires the shot at any moment, and it gives way to the base as it ends. Shots in a row share their base. */
export function withShot(
  node: Named,
  base: MachineState,
  shot: MachineState,
  { fadeIn, fadeOut, isEndless }: Shot,
): Pose {
  if (playsNothing(base.pose) || playsNothing(shot.pose)) return choiceOf(node, [base, shot]);
  const before = shooters.has(base.pose) ? (base.pose as Machine) : machineOf(node, [base]);
  const [home] = before.states;
  const doubt = doubtOf(shot.pose);
  const edges: Edge[] = [{ from: home, to: shot, timing: { exit: 'any', crossfade: fadeIn, isWildcard: true, doubt } }];
  // The game ends or frees a character that has died.
  if (!isEnding({ name: shot.name, members: usesIn(shot.pose) }))
    edges.push({
      from: shot,
      to: home,
      timing: { exit: isEndless ? 'any' : 'end', crossfade: fadeOut, doubt: doubtOf(home.pose) },
      isFromExits: true,
    });
  const machine = { ...machineOf(node, [...before.states, shot], [...before.edges, ...edges]), entries: [home] };
  shooters.add(machine);
  return machine;
}

/** A shot through a filter, or added. The joints that it leaves alone hold the base's first pose on both sides of it. */
export function layeredShot(node: Named, base: MachineState, shot: MachineState, overlay: Overlay, fades: Shot): Pose {
  const resting = restingUse(base.pose);
  const isAdded = overlay.mode === 'additive';
  const between = resting && !isAdded ? played({ ...resting, at: undefined }) : NOTHING;
  const home = { name: base.name, pose: layOver(between, overlay, base.pose) };
  return withShot(node, home, { ...shot, pose: layOver(shot.pose, overlay, base.pose) }, fades);
}
