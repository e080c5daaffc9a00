import type { Node } from '@gltf-transform/core';
import type { StoredAnimation } from './animations.js';
import type { Track } from './clip.js';

/** Negates, in place, each quaternion that points away from the one before. */
export function keepInHemisphere(values: Float32Array): void {
  for (let at = 4; at < values.length; at += 4) {
    let dot = 0;
    for (let k = 0; k < 4; k++) dot += values[at + k] * values[at + k - 4];
    if (!(dot < 0)) continue;
    for (let k = 0; k < 4; k++) values[at + k] = -values[at + k];
  }
}

/** True when every key equals `key`, to within float noise. A NaN equals nothing. */
function holds(values: Float32Array, key: ArrayLike<number>): boolean {
  for (let at = 0; at < values.length; at++) {
    const expected = key[at % key.length];
    if (!(Math.abs(values[at] - expected) <= 2e-7 * Math.max(1, Math.abs(expected)))) return false;
  }
  return true;
}

function restValue(node: Node, path: Track['path']): number[] {
  if (path === 'weights')
    return node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  if (path === 'rotation') return node.getRotation();
  return path === 'scale' ? node.getScale() : node.getTranslation();
}

/** Collects a clip from one value per frame, keeping only the tracks that say something. */
export class BakedClip {
  readonly #animation: StoredAnimation;
  readonly #times: Float32Array;
  readonly #ends: Float32Array;

  /** `times` are in seconds. */
  constructor(name: string, fps: number, times: ArrayLike<number>) {
    this.#animation = { name, fps, channels: [] };
    this.#times = Float32Array.from(times);
    this.#ends = Float32Array.from(new Set([this.#times[0], this.#times[times.length - 1]]));
  }

  /** Takes ownership of `values`. A constant track keeps two keys, or none if it only repeats the rest pose. */
  add(node: Node, path: Track['path'], values: Float32Array): void {
    if (path === 'rotation') keepInHemisphere(values);
    const first = values.subarray(0, values.length / this.#times.length);
    if (!holds(values, first)) {
      this.#animation.channels.push({ node, path, times: this.#times, values });
      return;
    }
    const rest = restValue(node, path);
    const negated = rest.map((value) => -value);
    if (!holds(first, rest) && !(path === 'rotation' && holds(first, negated))) this.#hold(node, path, first);
  }

  #hold(node: Node, path: Track['path'], value: ArrayLike<number>): void {
    const values = Float32Array.from([...this.#ends].flatMap(() => Array.from(value)));
    this.#animation.channels.push({ node, path, times: this.#ends, values });
  }

  get isEmpty(): boolean {
    return this.#animation.channels.length === 0;
  }

  /** glTF needs one channel to hold a clip's name and length; if none was kept, `anchor` is keyed at rest. */
  finish(anchor: Node): StoredAnimation {
    if (this.isEmpty) this.#hold(anchor, 'translation', anchor.getTranslation());
    return this.#animation;
  }
}
