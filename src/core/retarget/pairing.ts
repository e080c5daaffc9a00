import { Vector3 } from '../base/algebra.js';
import { getVector, putVector } from '../base/flat.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { alikeInProportion, humanoidOf } from '../rig/humanoid.js';
import { scaleOf } from '../rig/size.js';
import type { Placement } from './placement.js';
import { clearancesOf, solesOf } from './soles.js';
import { swingsOf } from './swings.js';

/** Metres at the reference height, above which a sole has no bearing on the contacts. */
const CLEAR_OF_FLOOR = 0.1;

/** A clip and its retargeted result, read side by side in the target's world. */
export class Pairing {
  readonly source: SampledClip;
  readonly result: SampledClip;
  readonly placement: Placement;
  readonly isAlike: boolean;
  readonly #scrapes: boolean;
  #clearances?: Float32Array[];

  constructor(source: SampledClip, result: SampledClip, placement: Placement) {
    this.source = source;
    this.result = result;
    this.placement = placement;
    this.isAlike = alikeInProportion(humanoidOf(source.character), humanoidOf(result.character));
    const [own, other] = [source, result].map(({ character }) => humanoidOf(character).hipHeight / scaleOf(character));
    this.#scrapes = !this.isAlike && own < other;
  }

  /** A height above the source's floor, on the target. A short-legged rig's dip would be a pit on a long-legged one. */
  placeHeight(height: number): number {
    return (this.isAlike ? height : Math.max(height, 0)) * this.placement.scale;
  }

  /**
   * From 0 to 1, how far a foot is let off its contact. A big foot on a short leg scrapes the floor as it swings past,
   * and a long-legged rig's is not pulled down for that.
   */
  freedom(foot: number, frame: number): number {
    return this.#scrapes ? swingsOf(this.source)[foot][frame] : 0;
  }

  /** How far above its floor the source means a sole to be. A free one may stay as high as the result has it. */
  clearance(foot: number, frame: number, height?: number): number {
    this.#clearances ??= clearancesOf(this.source);
    const own = this.#clearances[foot][frame];
    const freedom = this.freedom(foot, frame);
    if (freedom === 0) return own;
    const free = freedom * CLEAR_OF_FLOOR * scaleOf(this.source.character);
    return Math.max(own, Math.min(free, (height ?? solesOf(this.result)[foot].heights[frame]) / this.placement.scale));
  }

  /** A series of the source's vectors, in the target's world. */
  placed(vectors: Float32Array): Float32Array {
    const { scale, turn } = this.placement;
    const [placed, vector] = [new Float32Array(vectors.length), new Vector3()];
    for (let at = 0; at < vectors.length; at += 3)
      putVector(placed, at, getVector(vectors, at, vector).multiplyScalar(scale).applyQuaternion(turn));
    return placed;
  }
}
