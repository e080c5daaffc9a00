import { BufferUtils, GLB_BUFFER, type GLTF, ImageUtils } from '@gltf-transform/core';
import type { Track } from '../../motion/model.js';
import type { Resources } from '../resources.js';
import { openContainer } from './container.js';
import { MESHOPT } from './io.js';

/** A clip of the rewritten file. Track nodes are glTF node indices. */
export interface ClipEdit {
  /** The file's animation that this is. Its name, extras and other channels are kept. */
  keep?: number;
  name?: string;
  fps?: number;
  /** Each takes the place of the channel with its target, or is added. */
  tracks: Track[];
}

interface Range {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

const FLOAT = 5126;
const TYPES: Record<Track['path'], GLTF.AccessorType> = {
  translation: 'VEC3',
  rotation: 'VEC4',
  scale: 'VEC3',
  weights: 'SCALAR',
};

const bytesOf = (array: Float32Array): Uint8Array => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const padding = (length: number, fill = 0): Buffer => Buffer.alloc(-length & 3, fill);

/**
 * Replaces a glTF file's clips and returns a GLB. It edits the JSON and not a Document, and no index moves, so all
 * else comes through as it was: compressed meshes, extras, and extensions that motionqc does not know, VRM included.
 */
export function rewriteClips(
  bytes: Uint8Array<ArrayBuffer>,
  files: Resources,
  edits: ClipEdit[],
): Uint8Array<ArrayBuffer> {
  const { json, resources } = openContainer(bytes, files).container;
  const load = (uri?: string): Uint8Array | undefined =>
    uri?.startsWith('data:') ? BufferUtils.createBufferFromDataURI(uri) : resources[uri ?? GLB_BUFFER];
  const isFallback = (buffer: GLTF.IBuffer): boolean => MESHOPT.some((name) => buffer.extensions?.[name]);
  const buffers = (json.buffers ?? []).map((buffer) => (isFallback(buffer) ? undefined : load(buffer.uri)));
  const accessors = json.accessors ?? [];
  const views = json.bufferViews ?? [];
  const keysOf = (animations: GLTF.IAnimation[]): number[] =>
    animations.flatMap(({ samplers }) => samplers.flatMap(({ input, output }) => [input, output]));

  const before = keysOf(json.animations ?? []);
  const animations = edits.map((edit) => withoutReplaced(edit, json.animations?.[edit.keep ?? -1]));
  const stillUsed = new Set(keysOf(animations));
  const freeAccessors = [...new Set(before)].filter((index) => !stillUsed.has(index));
  const viewsOf = ({ bufferView, sparse }: GLTF.IAccessor): number[] =>
    [bufferView, sparse?.indices.bufferView, sparse?.values.bufferView].filter((view) => view !== undefined);
  const released = new Set(freeAccessors.flatMap((index) => viewsOf(accessors[index])));
  for (const index of freeAccessors) accessors[index] = { componentType: FLOAT, type: 'SCALAR', count: 1 };
  for (const view of accessors.flatMap(viewsOf)) released.delete(view);

  const added = new Map<number, Uint8Array>([...released].map((view) => [view, new Uint8Array(4)]));
  const freeViews = [...released];
  const addView = (data: Uint8Array): number => {
    const view = freeViews.shift() ?? views.push({ buffer: 0, byteLength: 0 }) - 1;
    added.set(view, data);
    return view;
  };
  const addAccessor = (
    values: Float32Array,
    type: GLTF.AccessorType,
    range?: Pick<GLTF.IAccessor, 'min' | 'max'>,
  ): number => {
    const index = freeAccessors.shift() ?? accessors.length;
    accessors[index] = {
      bufferView: addView(bytesOf(values)),
      componentType: FLOAT,
      type,
      count: values.length / (type === 'SCALAR' ? 1 : Number(type[3])),
      ...range,
    };
    return index;
  };
  const inputs = new Map<string, number>();
  for (const [at, { tracks }] of edits.entries()) {
    for (const { node, path, times, values, interpolation } of tracks) {
      const key = Buffer.from(bytesOf(times)).toString('latin1');
      const input =
        inputs.get(key) ?? addAccessor(times, 'SCALAR', { min: [times[0]], max: [times[times.length - 1]] });
      inputs.set(key, input);
      const sampler =
        animations[at].samplers.push({ input, output: addAccessor(values, TYPES[path]), interpolation }) - 1;
      const channel = animations[at].channels.find(({ target }) => target.node === node && target.path === path);
      if (channel) channel.sampler = sampler;
      else animations[at].channels.push({ sampler, target: { node, path } });
    }
  }
  for (const image of json.images ?? []) {
    const data = image.uri === undefined ? undefined : load(image.uri);
    if (data)
      Object.assign(image, {
        uri: undefined,
        bufferView: addView(data),
        mimeType: image.mimeType ?? ImageUtils.getMimeType(data) ?? 'image/png',
      });
  }

  const chunks: Uint8Array[] = [];
  let length = 0;
  const store = (data: Uint8Array): Range => {
    const range = { buffer: 0, byteOffset: length, byteLength: data.length };
    chunks.push(data, padding(data.length));
    length += data.length + padding(data.length).length;
    return range;
  };
  const fallbacks = (json.buffers ?? []).filter(isFallback);
  const move = (range: Range): void => {
    const from = range.byteOffset ?? 0;
    const data = buffers[range.buffer]?.subarray(from, from + range.byteLength);
    Object.assign(
      range,
      data ? store(data) : { buffer: 1 + fallbacks.indexOf(json.buffers?.[range.buffer] as GLTF.IBuffer) },
    );
  };
  for (const [index, view] of views.entries()) {
    const data = added.get(index);
    if (data) views[index] = store(data);
    else
      for (const range of [view, ...MESHOPT.flatMap((name) => (view.extensions?.[name] as Range | undefined) ?? [])])
        move(range);
  }

  const orNothing = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  const stored =
    length > 0 ? [{ byteLength: length }, ...fallbacks.map((buffer) => ({ ...buffer, uri: undefined }))] : [];
  return packGlb(
    {
      ...json,
      animations: orNothing(animations),
      accessors: orNothing(accessors),
      bufferViews: orNothing(views),
      buffers: orNothing(stored),
    },
    Buffer.concat(chunks),
  );
}

/** The animation with only the samplers that its untouched channels use. */
function withoutReplaced({ name, fps, tracks }: ClipEdit, source?: GLTF.IAnimation): GLTF.IAnimation {
  const samplers: GLTF.IAnimationSampler[] = [];
  const channels = (source?.channels ?? []).map((channel) => {
    const isReplaced = tracks.some(({ node, path }) => channel.target.node === node && channel.target.path === path);
    const sampler = source?.samplers[channel.sampler] as GLTF.IAnimationSampler;
    if (!isReplaced && !samplers.includes(sampler)) samplers.push(sampler);
    return { ...channel, sampler: isReplaced ? -1 : samplers.indexOf(sampler) };
  });
  // Stored bounds describe the motion that is being replaced.
  if (tracks.length > 0) delete Object(Object(source?.extras).motionqc).bounds;
  return {
    ...source,
    name: name ?? source?.name,
    channels,
    samplers,
    extras: source?.extras ?? (fps ? { motionqc: { fps } } : undefined),
  };
}

export function packGlb(json: GLTF.IGLTF, bin: Uint8Array): Uint8Array<ArrayBuffer> {
  const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
  const raw = Buffer.from(JSON.stringify(json));
  const text = Buffer.concat([raw, padding(raw.length, 0x20)]);
  const body = Buffer.concat([
    words(text.length),
    Buffer.from('JSON'),
    text,
    ...(bin.length > 0 ? [words(bin.length), Buffer.from('BIN\0'), bin] : []),
  ]);
  return new Uint8Array(Buffer.concat([Buffer.from('glTF'), words(2, body.length + 12), body]));
}
