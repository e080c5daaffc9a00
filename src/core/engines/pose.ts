import type { ClipUse, State, Transition } from '../states/state-set.js';
import type { Place } from './project-files.js';

// What every engine's animation graph comes down to. Each reader builds these, and flatten.ts makes sets of them.

export type Pose = Played | Blend | Mix | Machine | Unknown;

export interface Played {
  kind: 'clip';
  use: ClipUse;
}

/** A blend space. */
export interface Blend {
  kind: 'blend';
  name: string;
  points: { pose: Pose; at: ClipUse['at'] }[];
  sync: State['sync'];
  isUnordered?: boolean;
}

/** A node that combines or alters poses in a way that only the running game decides. Its base comes first. */
export interface Mix {
  kind: 'mix';
  /** Completes "its pose passes through ...". */
  through: string;
  inputs: { pose: Pose; isOverlay?: boolean }[];
}

/** With no reason, it plays nothing. */
export interface Unknown {
  kind: 'unknown';
  reason?: string;
}

export interface MachineState {
  name: string;
  pose: Pose;
}

export interface Machine {
  kind: 'machine';
  name: string;
  place: Place;
  states: MachineState[];
  /** The default first. A text names a state that does not exist. */
  entries: (MachineState | string)[];
  exits: MachineState[];
  /** They may reach into the machines below. */
  edges: Edge[];
}

export type Timing = Omit<Transition, 'from' | 'to'>;

export interface Edge {
  from: MachineState | string;
  to: MachineState | string;
  timing: Timing;
  /** If `from` is a machine, it is left only through its exits. */
  isFromExits?: boolean;
}

export const NOTHING: Unknown = { kind: 'unknown' };

export const unknown = (reason: string): Unknown => ({ kind: 'unknown', reason });

export const played = (use: ClipUse): Played => ({ kind: 'clip', use });

/** The poses that one is made from, but for a machine's states. */
export function inputsOf(pose: Pose): Pose[] {
  const inputs = pose.kind === 'blend' ? pose.points : pose.kind === 'mix' ? pose.inputs : [];
  return inputs.map((input) => input.pose);
}

/** The outermost machines in a pose, its base's first. */
export function machinesIn(pose: Pose): Machine[] {
  return pose.kind === 'machine' ? [pose] : inputsOf(pose).flatMap(machinesIn);
}

/** The clips in a pose, outside any machine. */
export function usesIn(pose: Pose): ClipUse[] {
  return pose.kind === 'clip' ? [pose.use] : inputsOf(pose).flatMap(usesIn);
}
