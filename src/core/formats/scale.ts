import type { GLTF } from '@gltf-transform/core';
import type { Reading } from './asset.js';
import type { Clip, OtherTrack, Track } from './clip.js';
import { addNotes, type Notes, readNotes } from './notes.js';

// A model is brought to its size in the game by its top nodes alone: their offsets, their scales and the keys of both.

/** The keys as they were stored, by their scaled copies, so that those which no edit touched are written back exactly. */
const storedKeys = new WeakMap<Float32Array, Float32Array>();

const isScalable = (path?: string): boolean => path === 'translation' || path === 'scale';

/** Scales a reading, and its document in place. One that was written at that size already is left as it is. */
export function scaleReading(reading: Reading, scale = 1): Reading {
  const nodes = reading.document.getRoot().listNodes();
  if (scale === 1 || nodes.some((node) => readNotes(node).scaled)) return reading;
  const tops = new Set(nodes.filter((node) => !node.getParentNode()));
  const scaled = ([x, y, z]: number[]): [number, number, number] => [x * scale, y * scale, z * scale];
  for (const node of tops) {
    node.setTranslation(scaled(node.getTranslation())).setScale(scaled(node.getScale()));
    addNotes(node, { scaled: true });
  }
  const animations = reading.animations.map((animation) => ({
    ...animation,
    channels: animation.channels.map((channel) => {
      if (!channel.node || !channel.values || !tops.has(channel.node) || !isScalable(channel.path)) return channel;
      const values = channel.values.map((value) => value * scale);
      storedKeys.set(values, channel.values);
      return { ...channel, values };
    }),
  }));
  return { ...reading, animations, scale };
}

/**
 * Undoes the scale in a model that is being written, since the game will scale the output as it does the input: in the
 * nodes of its JSON, in place, and in its clips. `sourceIndices` gives each track's node in the JSON.
 */
export function atOwnSize({ nodes = [] }: GLTF.IGLTF, clips: Clip[], sourceIndices: number[], scale?: number): Clip[] {
  if (!scale) return clips;
  for (const node of nodes) {
    const notes: Notes = Object(Object(node.extras).motionqc);
    if (!notes.scaled) continue;
    node.translation &&= node.translation.map((value) => value / scale);
    node.scale = (node.scale ?? [1, 1, 1]).map((value) => value / scale);
    node.extras = { ...node.extras, motionqc: { ...notes, scaled: undefined } };
  }
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  const unscaled = <Own extends Track | OtherTrack>(track: Own, node?: number): Own =>
    node === undefined || children.has(node) || !isScalable(track.path)
      ? track
      : { ...track, values: storedKeys.get(track.values) ?? track.values.map((value) => value / scale) };
  return clips.map((clip) => ({
    ...clip,
    tracks: clip.tracks.map((track) => unscaled(track, sourceIndices[track.node])),
    otherTracks: clip.otherTracks.map((track) => unscaled(track, track.sourceNode)),
  }));
}
