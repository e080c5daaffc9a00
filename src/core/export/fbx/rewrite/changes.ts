import type { Track } from '../../../formats/clip.js';
import { trackMoves } from '../../../measure/keys.js';
import { sameKeys } from '../../../motion/interpolate.js';
import type { Sampler } from '../../sampler.js';
import { isSameRate } from '../takes.js';
import { agree, type Fit } from './fit.js';

/** A clip beside the take that it may have been made from. */
export class Changes {
  readonly before: Sampler;
  readonly after: Sampler;
  /** The clip has another length or rate, so that none of the take's keys is in its place. */
  readonly isRetimed: boolean;
  /** It has the take's frames at another speed, or its length at another rate. */
  readonly isWhole: boolean;

  constructor(before: Sampler, after: Sampler) {
    [this.before, this.after] = [before, after];
    this.isRetimed = !isSameRate(before.fps, after.fps) || Math.abs(before.length - after.length) * after.fps > 0.01;
    this.isWhole =
      before.seconds.length === after.seconds.length || Math.abs(before.length - after.length) * after.fps < 0.01;
  }

  /** A property in the take and in the clip, at every moment that either keys. Undefined if their keys are the same. */
  values(old: number, node: number, path: Track['path']): Float32Array[] | undefined {
    const [was, is] = [this.before.track(old, path), this.after.track(node, path)];
    const isSame =
      was && is
        ? was.interpolation === is.interpolation && sameKeys(was.times, is.times) && sameKeys(was.values, is.values)
        : was === is;
    if (isSame) return undefined;
    const times = Float32Array.from(new Set([...(was?.times ?? []), ...this.after.momentsOf(node)])).sort();
    return [this.before.sample(old, path, times), this.after.sample(node, path, times)];
  }

  differs(old: number, node: number, path: Track['path']): boolean {
    const values = this.values(old, node, path);
    return values !== undefined && !agree(values[0], values[1], path);
  }

  /** Whether the clip plays as the take does, on every node that it has. */
  isSame({ places, added, isClipsOnly }: Fit): boolean {
    const paths = ['translation', 'rotation', 'scale', ...(isClipsOnly ? [] : ['weights'])] as Track['path'][];
    return (
      !this.isRetimed &&
      added.every((node) => !this.after.tracks.has(node)) &&
      places.every((node, old) => node < 0 || paths.every((path) => !this.differs(old, node, path)))
    );
  }

  /**
   * For each frame of the clip, the second of the take that it shows; undefined if that is not known. `places` gives each
   * of the take's nodes in the clip.
   */
  sources(places: number[]): number[] | undefined {
    const [was, is] = [this.before.seconds, this.after.seconds];
    if (this.isWhole) return Array.from(is, (second) => (second && second / this.after.length) * this.before.length);
    const offset = this.#offset(places);
    return offset === undefined ? undefined : [...was.subarray(offset, offset + is.length)];
  }

  /** The frame of the take at which the clip starts, if it is a stretch of it: most moving tracks agree at each quarter. */
  #offset(places: number[]): number | undefined {
    const { before, after } = this;
    const frames = after.timeline.times.length;
    const marks = [1, 2, 3].map((quarter) => Math.floor((frames * quarter) / 4));
    const tracks = before.clip.tracks
      .filter((track) => places[track.node] >= 0 && trackMoves(track))
      .map(({ node, path, size }) => ({
        path,
        size,
        was: before.sample(node, path, before.timeline.times),
        is: after.sample(places[node], path, after.timeline.times),
      }));
    const keyOf = (values: Float32Array, size: number, frame: number): Float32Array =>
      values.subarray(frame * size, (frame + 1) * size);
    const last = before.timeline.times.length - frames;
    let best: { offset?: number; count: number } = { count: tracks.length / 2 };
    for (let offset = 0; offset <= last && best.count < tracks.length; offset++) {
      const { length: count } = tracks.filter(({ path, size, was, is }) =>
        marks.every((frame) => agree(keyOf(was, size, offset + frame), keyOf(is, size, frame), path)),
      );
      if (count > best.count) best = { offset, count };
    }
    return best.offset;
  }
}
