import { type Accessor, type Animation, Document, type GLTF, type Node, type TypedArray } from '@gltf-transform/core';
import { VERSION } from '../../base/package.js';
import { addNotes } from '../notes.js';
import { SILENT } from './io.js';

export type TrackPath = 'translation' | 'rotation' | 'scale' | 'weights';

/** An empty document with one buffer and a default scene. */
export function createDocument(): Document {
  const document = new Document().setLogger(SILENT);
  document.createBuffer();
  document.getRoot().setDefaultScene(document.createScene()).getAsset().generator = `motionqc ${VERSION}`;
  return document;
}

export function createAccessor(document: Document, type: GLTF.AccessorType, array: TypedArray): Accessor {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  return document.createAccessor('', buffer).setType(type).setArray(array);
}

/** Negates, in place, each quaternion that points away from the one before. Returns how many it negated. */
export function keepInHemisphere(values: Float32Array): number {
  let negated = 0;
  for (let at = 4; at < values.length; at += 4) {
    let dot = 0;
    for (let k = 0; k < 4; k++) dot += values[at + k] * values[at + k - 4];
    if (!(dot < 0)) continue;
    for (let k = 0; k < 4; k++) values[at + k] = -values[at + k];
    negated++;
  }
  return negated;
}

/** True when every key equals `key`, to within float noise. A NaN equals nothing. */
function holds(values: Float32Array, key: ArrayLike<number>): boolean {
  for (let at = 0; at < values.length; at++) {
    const expected = key[at % key.length];
    if (!(Math.abs(values[at] - expected) <= 2e-7 * Math.max(1, Math.abs(expected)))) return false;
  }
  return true;
}

function restValue(node: Node, path: TrackPath): number[] {
  if (path === 'weights')
    return node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  if (path === 'rotation') return node.getRotation();
  return path === 'scale' ? node.getScale() : node.getTranslation();
}

/** Writes a clip from one value per frame, keeping only the tracks that say something. */
export class BakedClip {
  readonly #document: Document;
  readonly #animation: Animation;
  readonly #times: Float32Array<ArrayBuffer>;
  readonly #inputs: { all?: Accessor; ends?: Accessor } = {};

  /** `times` are in seconds. */
  constructor(document: Document, name: string, fps: number, times: ArrayLike<number>) {
    this.#document = document;
    this.#animation = addNotes(document.createAnimation(name), { fps });
    this.#times = Float32Array.from(times);
  }

  /** Takes ownership of `values`. A constant track keeps two keys, or none if it only repeats the rest pose. */
  add(node: Node, path: TrackPath, values: Float32Array<ArrayBuffer>): void {
    if (path === 'rotation') keepInHemisphere(values);
    const first = values.subarray(0, values.length / this.#times.length);
    if (!holds(values, first)) {
      this.#inputs.all ??= createAccessor(this.#document, 'SCALAR', this.#times);
      addChannel(this.#document, this.#animation, node, path, this.#inputs.all, values);
      return;
    }
    const rest = restValue(node, path);
    const atRest =
      holds(first, rest) ||
      (path === 'rotation' &&
        holds(
          first,
          rest.map((value) => -value),
        ));
    if (!atRest) this.hold(node, path, first);
  }

  /** Holds one value for the whole clip. */
  hold(node: Node, path: TrackPath, value: ArrayLike<number>): void {
    const ends = [...new Set([this.#times[0], this.#times[this.#times.length - 1]])];
    this.#inputs.ends ??= createAccessor(this.#document, 'SCALAR', Float32Array.from(ends));
    const values = Float32Array.from(ends.flatMap(() => Array.from(value)));
    addChannel(this.#document, this.#animation, node, path, this.#inputs.ends, values);
  }

  get isEmpty(): boolean {
    return this.#animation.listChannels().length === 0;
  }

  discard(): void {
    this.#animation.dispose();
  }

  /** glTF needs one channel to hold a clip's name and length; if none was kept, `anchor` is keyed at rest. */
  finish(anchor: Node): Animation {
    if (this.isEmpty) this.hold(anchor, 'translation', anchor.getTranslation());
    return this.#animation;
  }
}

const VALUE_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

export function addChannel(
  document: Document,
  animation: Animation,
  node: Node,
  path: TrackPath,
  times: Accessor,
  values: Float32Array<ArrayBuffer>,
  interpolation: GLTF.AnimationSamplerInterpolation = 'LINEAR',
): void {
  const output = createAccessor(document, VALUE_TYPES[path], values);
  const sampler = document.createAnimationSampler().setInput(times).setOutput(output).setInterpolation(interpolation);
  const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
  animation.addSampler(sampler).addChannel(channel);
}
