import { eventsIn } from '../edit/events.js';
import { restValue } from '../edit/keys.js';
import { otherSide } from '../edit/twins.js';
import type { Attached, Clip, Keys, OtherTrack, Track } from '../formats/clip.js';
import { namedPointer, POINTER, pointerOf } from '../formats/gltf/pointers.js';
import { storedJsonOf } from '../formats/gltf/stored-json.js';
import { notesIn } from '../formats/notes.js';
import { trackMoves } from '../measure/keys.js';
import type { Rig } from '../motion/model.js';
import { type ModelFile, morphMeshesOf } from './model-file.js';

// What a clip that was read should give the output. It goes by names and is plain data, so that it can be cached.

/**
 * What a command means to do with a track, where that is not to key the node of the same name: key another node of the
 * output, fold it into the motion of the joints around it, or leave it out for a reason.
 */
export type Fate = { node: string; path?: string } | 'folded' | { reason: string };

export type Fates = (track: Track | OtherTrack) => Fate | undefined;

export interface DueTrack {
  /** What the input calls the node or the pointer. */
  label: string;
  /** Any one of these may hold it in the output. For a pointer, its path by names. */
  nodes: string[];
  path: string;
  /** Why it will not be there. */
  reason?: string;
  /** The fields of its channel, target and sampler. */
  fields: string[];
  isStill: boolean;
}

export interface DueMorph {
  /** Any one of these may stand for it. */
  meshes: string[];
  names: string[];
  /** Its place among the mesh's targets, and the names of all of those. */
  index: number;
  siblings: string[];
}

export interface Due {
  /** The clip's name in the output. */
  name: string;
  tracks: DueTrack[];
  morphs: DueMorph[];
  events: string[];
  fields: string[];
  loops: boolean;
  /** Whether only a part of the clip was asked for. */
  isCut?: boolean;
}

export const nodeName = (name: unknown, index: number): string =>
  String(name || (index < 0 ? 'no node' : `node ${index}`));

export const eventNames = (extras: unknown): string[] => eventsIn(extras).map(({ name }) => String(name ?? 'unnamed'));

/** Each of an object's extras and extensions as JSON of its name and value, but for those that edits keep up to date. */
export function fieldsOf({ extras, extensions }: Attached = {}): string[] {
  const isRecord = typeof extras === 'object' && !Array.isArray(extras);
  const own = isRecord || extras === undefined ? Object.entries(extras ?? {}) : [['extras', extras]];
  return [...own, ...Object.entries(extensions ?? {})]
    .filter(([name, value]) => name !== 'motionqc' && name !== POINTER && !(name === 'events' && Array.isArray(value)))
    .map((field) => JSON.stringify(field));
}

const fieldsOfTrack = ({ attached = {} }: Keys): string[] => Object.values(attached).flatMap((own) => fieldsOf(own));

/** Exporters key a node at rest with noise of up to this share. */
const NOISE = 1e-4;

/** Whether any key of one component differs from `value`. */
function departsFrom({ values, size, interpolation }: Track, component: number, value: number): boolean {
  const [first, step] = interpolation === 'CUBICSPLINE' ? [size, 3 * size] : [0, size];
  const limit = NOISE * Math.max(Math.abs(value), 1);
  for (let at = first + component; at < values.length; at += step)
    if (!(Math.abs(values[at] - value) <= limit)) return true;
  return false;
}

/** Whether a track of a node's transform ever leaves the rest pose. One that does not can go without loss. */
function leavesRest(rig: Rig, track: Track): boolean {
  if (track.path === 'weights') return false;
  const rest = restValue(rig, track.node, track.path);
  const differs = (sign: number): boolean => rest.some((value, k) => departsFrom(track, k, sign * value));
  return differs(1) && (track.path !== 'rotation' || differs(-1));
}

function dueMorphs(file: ModelFile, track: Track): DueMorph[] {
  const { targetNames: siblings = [], restWeights = [] } = morphMeshesOf(file).get(track.node) ?? {};
  const meshes = [file.model.rig.names[track.node]];
  return [...Array(track.size).keys()]
    .filter((index) => departsFrom(track, index, restWeights[index] ?? 0))
    .map((index) => ({ meshes, names: siblings.slice(index, index + 1), index, siblings }));
}

function labelOfOther({ asset }: ModelFile, { attached, sourceNode = -1 }: OtherTrack): string {
  const pointer = pointerOf(attached?.target);
  const json = storedJsonOf(asset);
  return pointer ? namedPointer(json, pointer) : nodeName(json?.nodes?.[sourceNode]?.name, sourceNode);
}

/** A track or a morph weight that only repeats the rest pose is not due. */
export function dueOf(file: ModelFile, clip: Clip, fates?: Fates): Due {
  const { rig } = file.model;
  const dueTrack = (track: Track | OtherTrack, label: string): DueTrack[] => {
    const fate = fates?.(track) ?? { node: label };
    if (fate === 'folded') return [];
    const due = { label, nodes: [label], path: track.path, fields: fieldsOfTrack(track), isStill: !trackMoves(track) };
    return ['reason' in fate ? { ...due, ...fate } : { ...due, nodes: [fate.node], path: fate.path ?? track.path }];
  };
  // Of two tracks that drive one thing, players take the last.
  const played = [...new Map(clip.tracks.map((track) => [`${track.node} ${track.path}`, track])).values()];
  return {
    name: clip.name,
    tracks: [
      ...played.flatMap((track) => (leavesRest(rig, track) ? dueTrack(track, rig.names[track.node]) : [])),
      ...clip.otherTracks.flatMap((track) => dueTrack(track, labelOfOther(file, track))),
    ],
    morphs: played.flatMap((track) => (track.path === 'weights' ? dueMorphs(file, track) : [])),
    events: eventNames(clip.attached?.extras),
    fields: fieldsOf(clip.attached),
    loops: notesIn(clip.attached?.extras).loop === true,
  };
}

/** What is due once left and right are exchanged. `twins` pairs the names of nodes. What has no twin stays. */
export function mirrored(due: Due, twins: Map<string, string>): Due {
  const withTwins = (names: string[]): string[] => [...names.flatMap((name) => twins.get(name) ?? []), ...names];
  return {
    ...due,
    tracks: due.tracks.map((track) => ({ ...track, nodes: withTwins(track.nodes) })),
    morphs: due.morphs.map(({ meshes, names, ...morph }) => ({
      ...morph,
      meshes: withTwins(meshes),
      names: [...names, ...names.map(otherSide)],
    })),
    events: due.events.map(otherSide),
  };
}
