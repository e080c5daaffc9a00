import type { Property } from '@gltf-transform/core';
import type { Clip } from './clip.js';

/** What motionqc records under `extras.motionqc`, for facts that glTF has no field for. */
export interface Notes {
  /** Animation: frames a second at which it was baked. */
  fps?: number;
  /** Animation: its first and last frame in the authoring tool, from where an export moved it to start at 0. */
  sourceFrames?: [first: number, last: number];
  /** Animation: world-space box around the whole clip, in metres. */
  bounds?: { min: number[]; max: number[] };
  /** Animation: cut from a longer take by `ranges`, which therefore do not apply to its file. */
  cut?: boolean;
  /** Node: multiplied by `scale`, which therefore does not apply to its file. */
  scaled?: boolean;
  /** Animation: the version of the format of the fields down to `eventsTaken`, which docs/edit.md describes. */
  version?: 1;
  loop?: boolean;
  inPlace?: boolean;
  /** Metres a second. */
  speed?: number;
  /** A level unit vector in the model's space. */
  direction?: number[];
  footsteps?: { time: number; joint: string; side: 'left' | 'right' }[];
  events?: { name: string; time: number }[];
  /** Names of the config's events that were stored, so that none is stored again after a mirror or a cut. */
  eventsTaken?: string[];
  /** Node: added by conversion, and no part of the skeleton. */
  helper?: boolean;
  /** Node: its level in the LOD group that is its parent; 0 is the most detailed. */
  lod?: number;
  /** Node: its humanoid role, from a VRM table. */
  role?: string;
  /** Node: a VRMA keys a facial expression or the gaze on it. */
  expression?: boolean;
}

export function readNotes(property: Property): Notes {
  return notesIn(property.getExtras());
}

const isPair = (value: unknown): value is [number, number] =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** Extras come from strangers, so each field is read only when it has the right type. */
export function notesIn(extras: unknown): Notes {
  const raw: Record<string, unknown> = Object(Object(extras).motionqc);
  return {
    fps: typeof raw.fps === 'number' && raw.fps > 0 ? raw.fps : undefined,
    sourceFrames: isPair(raw.sourceFrames) ? raw.sourceFrames : undefined,
    cut: raw.cut === true,
    loop: raw.loop === true,
    speed: typeof raw.speed === 'number' && raw.speed > 0 ? raw.speed : undefined,
    scaled: raw.scaled === true,
    helper: raw.helper === true,
    expression: raw.expression === true,
    lod: typeof raw.lod === 'number' ? raw.lod : undefined,
    role: typeof raw.role === 'string' ? raw.role : undefined,
  };
}

/** The clip with these notes in place of its own. Extras that are no object have no room for them, and stay as they are. */
export function withNotes(clip: Clip, notes: Notes): Clip {
  const extras = clip.attached?.extras ?? {};
  if (typeof extras !== 'object' || Array.isArray(extras)) return clip;
  const motionqc = { ...Object(Object(extras).motionqc), ...notes };
  return { ...clip, attached: { ...clip.attached, extras: { ...extras, motionqc } } };
}

export function addNotes<T extends Property>(property: T, notes: Notes): T {
  const extras: Record<string, unknown> = Object(property.getExtras());
  return property.setExtras({ ...extras, motionqc: { ...Object(extras.motionqc), ...notes } });
}
