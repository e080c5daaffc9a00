import { Euler, Quaternion } from '../../base/algebra.js';
import { enforceClipLimits } from '../../base/limits.js';
import { count, listed } from '../../base/text.js';
import { loadZstd } from '../../base/zstd.js';
import { heldTrack, type PosePath, withTracks } from '../../edit/keys.js';
import { keepInHemisphere } from '../../formats/baked-clip.js';
import type { Clip, Track } from '../../formats/clip.js';
import { type Model, POSE, POSE_OFFSET } from '../../motion/model.js';
import type { Decoded, Nodes } from '../decoder.js';
import type { ProjectFiles } from '../project-files.js';
import { type Channel, LINEAR, lengthOf, loopModeOf, type StoredTrack, tracksOf } from './animation.js';
import { NEAREST, sampleCurve } from './curves.js';
import { meshesOf } from './meshes.js';
import { readResourceFile, TEXT_RESOURCE } from './resource-file.js';
import { modelSockets, type Socket, type Stage, sceneRig, sceneSockets } from './sockets.js';
import type { Section } from './values.js';

/** The details of a store. */
export interface StoreDetails extends Stage {
  /** Each clip's name, and the id of its animation in the file; none for the file's main resource. */
  clips: [name: string, id: string | null][];
}

/** Frames a second, in order of preference. */
const RATES = [30, 24, 25, 60, 50, 120];
/** The share of a frame by which a key may miss it, since Godot's editor snaps to 0.0333 s. */
const ON_FRAME = 0.15;

interface Bound {
  track: StoredTrack;
  socket: Socket;
  channel: Channel;
}

/** Seconds: where the curves are read, where that is keyed, and the length of a loop. */
interface Frames {
  sampled: Float32Array;
  keyed: Float32Array;
  period?: number;
}

/** Godot stores no rate. This is the usual one that the keys fall on best. */
function rateOf(bound: Bound[]): number {
  const keys = [...new Set(bound.flatMap(({ channel }) => channel.keys.map(({ time }) => time)))];
  const fits = (fps: number): boolean =>
    keys.filter((time) => Math.abs(time * fps - Math.round(time * fps)) < ON_FRAME).length >= 0.95 * keys.length;
  return RATES.find(fits) ?? RATES[0];
}

/** A constant track keeps two keys. */
function trackOf(node: number, path: Track['path'], rows: number[][], times: Float32Array, isStepped: boolean): Track {
  if (rows.every((row) => row.every((value, k) => value === rows[0][k])))
    return heldTrack(node, path, rows[0], Float32Array.from(new Set([0, times[times.length - 1]])));
  const values = Float32Array.from(rows.flat());
  if (path === 'rotation') keepInHemisphere(values);
  return { node, path, times, values, size: rows[0].length, interpolation: isStepped ? 'STEP' : 'LINEAR' };
}

/** One property of one node on every frame. What its channels leave open stays at rest. */
function baked(group: Bound[], rig: Nodes, body: Model | undefined, { sampled, keyed, period }: Frames): Track {
  const [{ socket, channel }] = group;
  const { node } = socket;
  const isStepped = group.every((own) => own.channel.interpolation === NEAREST);
  const filled = (rest: ArrayLike<number>, slotOf: (own: Bound) => number): number[][] => {
    const rows = Array.from(sampled, () => Array.from(rest));
    for (const own of group)
      for (const [frame, value] of slotOf(own) < 0 ? [] : sampleCurve(own.channel, sampled, period).entries())
        rows[frame].splice(slotOf(own), value.length, ...value);
    return rows;
  };
  if (channel.property === 'weight') {
    const { morphs = [], restWeights = [], targetNames = [] } = body?.parts.find((part) => part.node === node) ?? {};
    const rest = morphs.map((_, at) => restWeights[at] ?? 0);
    const rows = filled(rest, ({ track }) => targetNames.slice(0, rest.length).indexOf(track.shape ?? ''));
    return trackOf(node, 'weights', rows, keyed, isStepped);
  }
  const isEuler = channel.property === 'euler';
  const path: PosePath = channel.property === 'euler' ? 'rotation' : channel.property;
  const start = node * POSE + POSE_OFFSET[path];
  const rest = rig.rest.subarray(start, start + (path === 'rotation' ? 4 : 3));
  const { x, y, z } = new Euler().setFromQuaternion(new Quaternion().fromArray(rig.rest, node * POSE + 3), 'YXZ');
  const rows = filled(isEuler ? [x, y, z] : rest, (own) => own.channel.axis ?? 0).map((row) => {
    if (path !== 'rotation') return socket.convert(path, row);
    const turn = new Quaternion();
    if (isEuler) turn.setFromEuler(new Euler(row[0], row[1], row[2], 'YXZ'));
    return socket.convert(path, (isEuler ? turn : turn.fromArray(row).normalize()).toArray());
  });
  return trackOf(node, path, rows, keyed, isStepped);
}

/** An animation keyed on every frame, as Godot plays it. */
function clipOf(name: string, animation: Section, bound: Bound[], rig: Nodes, body?: Model): Clip {
  const [length, fps] = [Math.max(lengthOf(animation), 0), rateOf(bound)];
  enforceClipLimits(name, length, length * fps, bound.length);
  const steps = Math.max(Math.ceil(length * fps - ON_FRAME), 0);
  const times = Float32Array.from({ length: steps + 1 }, (_, frame) => frame / fps);
  // The last frame shows the animation's very end, which may be a little off the grid.
  const sampled = times.with(steps, length);
  const keyed = Math.abs(length * fps - steps) < ON_FRAME ? times : sampled;
  const period = loopModeOf(animation) === LINEAR ? length : undefined;
  const groups = new Map<string, Bound[]>();
  for (const own of bound) {
    const key = `${own.socket.node} ${own.channel.property}`;
    groups.set(key, [...(groups.get(key) ?? []), own]);
  }
  const made = [...groups.values()].map((group) => baked(group, rig, body, { sampled, keyed, period }));
  const tracks = [...new Map(made.map((track) => [`${track.node} ${track.path}`, track])).values()].filter(
    ({ size }) => size > 0,
  );
  const ends = Float32Array.from(new Set([0, keyed[steps]]));
  const [anchor = 0] = rig.joints;
  const still = heldTrack(anchor, 'scale', rig.rest.subarray(anchor * POSE + 7, (anchor + 1) * POSE), ends);
  const clip = { name, tracks: [], otherTracks: [], duration: 0, declaredFps: fps };
  return withTracks(clip, tracks.length > 0 ? tracks : [still]);
}

export async function decodeGodot(files: ProjectFiles, file: string, details: unknown, body?: Model): Promise<Decoded> {
  const stage = details as StoreDetails;
  const opened = readResourceFile(files, file, TEXT_RESOURCE.test(file) ? undefined : await loadZstd());
  if (typeof opened === 'string') throw files.invalid({ file }, opened);
  const rig = body?.rig ?? sceneRig(stage.nodes ?? []);
  const sockets = body ? modelSockets(stage, body, opened.isGodot3) : sceneSockets(stage, opened.isGodot3);
  const staged = new Set(stage.paths.map(([path]) => path));
  const lost = new Set<string>();
  const clips = stage.clips.flatMap(([name, id]) => {
    const animation = id === null ? opened.main : opened.internal.get(id);
    if (!animation) return [];
    const bound = tracksOf(files, animation).flatMap((track) => {
      const socket = sockets(track);
      if (!socket && track.bone && staged.has(track.node) && !stage.boneMap) lost.add(track.bone);
      return socket ? track.channels().map((channel) => ({ track, socket, channel })) : [];
    });
    return clipOf(name, animation, bound, rig, body);
  });
  const message = `Its tracks name ${count(lost.size, 'bone')} that the skeleton lacks, which Godot passes over: ${listed([...lost])}. Rename the tracks, or make the animations again from the model.`;
  return {
    clips,
    nodes: rig,
    meshes: meshesOf(opened, stage),
    warnings: lost.size > 0 ? [{ code: 'TRACKS_UNBOUND', message }] : [],
  };
}
