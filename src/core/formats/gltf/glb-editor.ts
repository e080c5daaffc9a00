import {
  Accessor,
  BufferUtils,
  GLB_BUFFER,
  type GLTF,
  ImageUtils,
  type JSONDocument,
  type TypedArray,
} from '@gltf-transform/core';
import { bytesOf, concatBytes } from '../../base/bytes.js';
import type { Resources } from '../resources.js';
import { openContainer } from './container.js';
import { MESHOPT } from './io.js';
import type { Compress } from './meshopt.js';

interface Range {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

interface ViewContent {
  parts: Uint8Array[];
  length: number;
  stride?: number;
  target?: number;
}

const { FLOAT } = Accessor.ComponentType;
const padding = (length: number, fill = 0): Uint8Array => new Uint8Array(-length & 3).fill(fill);
/** Such a buffer has no bytes: it only says where compressed views are unpacked to. Its tag is optional. */
const isFallback = (buffer: GLTF.IBuffer, index: number): boolean =>
  MESHOPT.some((name) => buffer.extensions?.[name]) || (index > 0 && buffer.uri === undefined);
const viewsOf = ({ bufferView, sparse }: GLTF.IAccessor): number[] =>
  [bufferView, sparse?.indices.bufferView, sparse?.values.bufferView].filter((view) => view !== undefined);

/**
 * Changes a glTF file's accessors in its JSON, and packs it as a GLB. No index moves, so all else comes through as it
 * was: compressed meshes, extras, and extensions that motionqc does not know, VRM included.
 */
export class GlbEditor {
  readonly json: GLTF.IGLTF;
  readonly #resources: JSONDocument['resources'];
  readonly #accessors: GLTF.IAccessor[];
  readonly #views: GLTF.IBufferView[];
  #freeAccessors: number[] = [];
  #freeViews: number[] = [];
  /** The content of each new view. One that has a `stride` holds accessors' elements of that many bytes. */
  readonly #added = new Map<number, ViewContent>();
  /** By stride. */
  readonly #sharedViews = new Map<number, [view: number, content: ViewContent]>();

  constructor(bytes: Uint8Array<ArrayBuffer>, files: Resources) {
    ({ json: this.json, resources: this.#resources } = openContainer(bytes, files).container);
    this.#accessors = this.json.accessors ?? [];
    this.#views = this.json.bufferViews ?? [];
  }

  /** Gives up accessors, and the views that only they used. Their slots are filled by what is added next. */
  release(indices: number[]): void {
    const views = new Set(indices.flatMap((index) => viewsOf(this.#accessors[index])));
    for (const index of indices) this.#accessors[index] = { componentType: FLOAT, type: 'SCALAR', count: 1 };
    for (const view of this.#accessors.flatMap(viewsOf)) views.delete(view);
    this.#freeAccessors = indices.toSorted((a, b) => b - a);
    this.#freeViews = [...views].sort((a, b) => b - a);
  }

  /** Returns the new accessor's index. Accessors with elements of one size share a view. */
  addAccessor(values: Float32Array, type: GLTF.AccessorType, range?: Pick<GLTF.IAccessor, 'min' | 'max'>): number {
    const stride = 4 * Accessor.getElementSize(type);
    const [bufferView, content] = this.#sharedViews.get(stride) ?? this.#addView(stride);
    this.#sharedViews.set(stride, [bufferView, content]);
    const index = this.#freeAccessors.pop() ?? this.#accessors.length;
    const count = values.byteLength / stride;
    this.#accessors[index] = { bufferView, byteOffset: content.length, componentType: FLOAT, type, count, ...range };
    content.parts.push(bytesOf(values));
    content.length += values.byteLength;
    return index;
  }

  /** The same in a view of their own, which is not compressed. A mesh's view names its `target` on the GPU. */
  addInOwnView(
    values: TypedArray,
    type: GLTF.AccessorType,
    componentType: GLTF.AccessorComponentType,
    target?: number,
  ): number {
    const [bufferView, content] = this.#addView();
    content.target = target;
    const index = this.#freeAccessors.pop() ?? this.#accessors.length;
    this.#accessors[index] = { bufferView, componentType, type, count: values.length / Accessor.getElementSize(type) };
    content.parts.push(bytesOf(values));
    return index;
  }

  declareExtensions(names: string[], list: 'extensionsUsed' | 'extensionsRequired' = 'extensionsUsed'): void {
    if (names.length > 0) this.json[list] = [...new Set([...(this.json[list] ?? []), ...names])];
  }

  #addView(stride?: number): [number, ViewContent] {
    const view = this.#freeViews.pop() ?? this.#views.push({ buffer: 0, byteLength: 0 }) - 1;
    const content = { parts: [], length: 0, stride };
    this.#added.set(view, content);
    return [view, content];
  }

  #load(uri?: string): Uint8Array | undefined {
    return uri?.startsWith('data:') ? BufferUtils.createBufferFromDataURI(uri) : this.#resources[uri ?? GLB_BUFFER];
  }

  #embedImages(): void {
    for (const image of this.json.images ?? []) {
      const data = image.uri === undefined ? undefined : this.#load(image.uri);
      if (!data) continue;
      const [bufferView, content] = this.#addView();
      content.parts.push(data);
      const mimeType = image.mimeType ?? ImageUtils.getMimeType(data) ?? 'image/png';
      Object.assign(image, { uri: undefined, bufferView, mimeType });
    }
  }

  /** Free slots at the end of a list go. Those within it must stay, and hold a word each. */
  #dropFreeSlots(): void {
    for (const index of this.#freeAccessors) if (index === this.#accessors.length - 1) this.#accessors.pop();
    for (const view of this.#freeViews) {
      if (view === this.#views.length - 1) this.#views.pop();
      else this.#added.set(view, { parts: [new Uint8Array(4)], length: 4 });
    }
  }

  /** The GLB, with every buffer and image inside it. `compress` is applied to the new accessors. */
  finish(compress?: Compress): Uint8Array<ArrayBuffer> {
    this.#embedImages();
    this.#dropFreeSlots();
    const { buffers = [] } = this.json;
    const sources = buffers.map((buffer, at) => (isFallback(buffer, at) ? undefined : this.#load(buffer.uri)));
    const fallbacks = buffers.filter(isFallback);
    const unpacked = { byteLength: 0, extensions: { [MESHOPT[0]]: { fallback: true } } };
    const chunks: Uint8Array[] = [];
    let length = 0;
    const store = (data: Uint8Array): Range => {
      const range = { buffer: 0, byteOffset: length, byteLength: data.length };
      chunks.push(data, padding(data.length));
      length += data.length + padding(data.length).length;
      return range;
    };
    const storeCompressed = (data: Uint8Array, byteStride: number, by: Compress): GLTF.IBufferView => {
      const { bytes, filter } = by(data, byteStride);
      const packed = { ...store(bytes), byteStride, count: data.length / byteStride, mode: 'ATTRIBUTES', filter };
      const range = { buffer: 1 + fallbacks.length, byteOffset: unpacked.byteLength, byteLength: data.length };
      unpacked.byteLength += data.length;
      return { ...range, extensions: { [MESHOPT[0]]: packed } };
    };
    const move = (range: Range): void => {
      const from = range.byteOffset ?? 0;
      const data = sources[range.buffer]?.subarray(from, from + range.byteLength);
      Object.assign(range, data ? store(data) : { buffer: 1 + fallbacks.indexOf(buffers[range.buffer]) });
    };
    for (const [index, view] of this.#views.entries()) {
      const added = this.#added.get(index);
      if (added?.stride && compress)
        this.#views[index] = storeCompressed(concatBytes(added.parts), added.stride, compress);
      else if (added) this.#views[index] = { ...store(concatBytes(added.parts)), target: added.target };
      else [view, ...MESHOPT.flatMap((name) => (view.extensions?.[name] as Range | undefined) ?? [])].forEach(move);
    }
    if (unpacked.byteLength > 0) {
      fallbacks.push(unpacked);
      this.declareExtensions([MESHOPT[0]]);
      this.declareExtensions([MESHOPT[0]], 'extensionsRequired');
    }
    const orNothing = <Item>(items: Item[] = []): Item[] | undefined => (items.length > 0 ? items : undefined);
    const json = {
      ...this.json,
      animations: orNothing(this.json.animations),
      accessors: orNothing(this.#accessors),
      bufferViews: orNothing(this.#views),
      buffers:
        length > 0
          ? [{ byteLength: length }, ...fallbacks.map((buffer) => ({ ...buffer, uri: undefined }))]
          : undefined,
    };
    return packGlb(json, concatBytes(chunks));
  }
}

export function packGlb(json: GLTF.IGLTF, bin: Uint8Array): Uint8Array<ArrayBuffer> {
  const words = (...values: number[]): Uint8Array => bytesOf(Uint32Array.from(values));
  const text = (content: string): Uint8Array => new TextEncoder().encode(content);
  const raw = text(JSON.stringify(json));
  const spaces = padding(raw.length, 0x20);
  const body = [words(raw.length + spaces.length), text('JSON'), raw, spaces];
  if (bin.length > 0) body.push(words(bin.length), text('BIN\0'), bin);
  return concatBytes([
    text('glTF'),
    words(
      2,
      body.reduce((sum, part) => sum + part.length, 12),
    ),
    ...body,
  ]);
}
