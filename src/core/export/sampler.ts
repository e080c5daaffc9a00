import type { Document } from '@gltf-transform/core';
import { DEGREES } from '../base/algebra.js';
import { groupBy } from '../base/group.js';
import { lazy } from '../base/lazy.js';
import { heldTrack, restValue } from '../edit/keys.js';
import type { Clip, Track } from '../formats/clip.js';
import { sceneNodes } from '../motion/extract.js';
import { quaternionAngle, sampleTrack } from '../motion/interpolate.js';
import { parentScale } from '../motion/kinematics.js';
import { keyValue, type Model } from '../motion/model.js';
import { inferTimeline, type Timeline } from '../motion/timeline.js';

/** Frames by which a clip's end may miss a frame, as times rounded to milliseconds do. */
const ON_FRAME = 0.07;
/** How far a straight line may stray from a cubic track: metres, radians, and shares of a scale or a weight. */
const TOLERANCE = { translation: 1e-4, rotation: 0.03 / DEGREES, scale: 2e-4, weights: 1e-3 };
/** How often a frame of a cubic track is halved at most. */
const MOST_HALVINGS = 5;

/** Seconds that a step takes at a time of the clip. Late in a long one, a float cannot tell a shorter while. */
export const stepSeconds = (time: number): number => Math.max(1e-4, time * 2 ** -21);

/** Between two ascending lists of the same moments, by straight lines. What is on a moment stays exactly on it. */
function remap(value: number, from: ArrayLike<number>, to: ArrayLike<number>, fps: number): number {
  const last = from.length - 1;
  let at = Math.min(Math.max(Math.round(value * fps), 0), last);
  if (Math.abs(value - from[at]) <= value * 2 ** -23) return to[at];
  if (value < from[at]) at--;
  if (at < 0 || at === last) return to[Math.max(at, 0)];
  return to[at] + ((to[at + 1] - to[at]) * (value - from[at])) / (from[at + 1] - from[at]);
}

/** By node. A model's parts leave out the meshes that are hidden. */
const restWeightsOf = lazy((document: Document): (number[] | undefined)[] =>
  sceneNodes(document).map((node) => (node.getWeights().length > 0 ? node.getWeights() : node.getMesh()?.getWeights())),
);

/** A clip on exact frames. Its own times are floats, which some exporters round to milliseconds besides. */
export class Sampler {
  readonly model: Model;
  readonly clip: Clip;
  readonly timeline: Timeline;
  readonly fps: number;
  /** Seconds from the first frame to the last. */
  readonly length: number;
  /** Of each frame, from the first. */
  readonly seconds: Float64Array;
  readonly tracks: Map<number, Track[]>;
  readonly #document: Document;

  constructor({ asset, model }: { asset: { document: Document }; model: Model }, clip: Clip) {
    this.#document = asset.document;
    this.model = model;
    this.clip = clip;
    this.timeline = inferTimeline(model, clip);
    const { fps, times } = this.timeline;
    this.fps = fps;
    this.seconds = Float64Array.from(times, (time, frame) =>
      frame === times.length - 1 && frame - time * fps > ON_FRAME ? time : frame / fps,
    );
    this.length = this.seconds[times.length - 1];
    this.tracks = groupBy(clip.tracks, ({ node }) => node);
  }

  /** The second of a take on which a time of the clip falls. */
  secondOf(time: number): number {
    return remap(time, this.timeline.times, this.seconds, this.fps);
  }

  timeOf(second: number): number {
    return remap(second, this.seconds, this.timeline.times, this.fps);
  }

  track(node: number, path: Track['path']): Track | undefined {
    return this.tracks.get(node)?.findLast((track) => track.path === path);
  }

  /** A property at times of the clip, in the parent's space. Without a track, it is at rest. */
  sample(node: number, path: Track['path'], times: Float32Array): Float32Array {
    const track = this.track(node, path);
    if (track) return sampleTrack(track, times);
    const rest =
      path === 'weights' ? (restWeightsOf(this.#document)[node] ?? []) : restValue(this.model.rig, node, path);
    return heldTrack(node, path, rest, times).values;
  }

  /**
   * The times at which to key these nodes, so that straight lines follow their tracks: every frame, each key between
   * frames, the moment before each step, and more where a cubic bends within a frame.
   */
  momentsOf(...nodes: number[]): Float32Array {
    const tracks = nodes.flatMap((node) => this.tracks.get(node) ?? []);
    const between = tracks.flatMap((track) => this.#keysBetweenFrames(track));
    let moments = between.length > 0 ? merged(this.timeline.times, between) : this.timeline.times;
    for (const track of tracks.filter(({ interpolation }) => interpolation === 'CUBICSPLINE'))
      for (let round = 0; round < MOST_HALVINGS; round++) {
        const middles = this.#bends(track, moments);
        if (middles.length === 0) break;
        moments = merged(moments, middles);
      }
    return moments;
  }

  #keysBetweenFrames(track: Track): number[] {
    const { times: frames } = this.timeline;
    const moments: number[] = [];
    for (const [key, time] of track.times.entries()) {
      if (!(time > 0)) continue;
      if (track.interpolation === 'STEP') {
        const isStep = key > 0 && keyValue(track, key).some((value, k) => value !== keyValue(track, key - 1)[k]);
        if (isStep) moments.push(Math.max(time - stepSeconds(time), 0), time);
      } else if (!(Math.abs(frames[Math.round(time * this.fps)] - time) <= 2 * stepSeconds(time))) moments.push(time);
    }
    return moments;
  }

  /** The middle of each span in which a straight line misses a cubic track. */
  #bends(track: Track, moments: Float32Array): number[] {
    const { path, size, node } = track;
    const quarters = new Float32Array((moments.length - 1) * 4).map((_, at) => {
      const from = moments[at >> 2];
      return from + ((moments[(at >> 2) + 1] - from) * (at % 4)) / 4;
    });
    const line: Track = { ...track, interpolation: 'LINEAR', times: moments, values: sampleTrack(track, moments) };
    const [curved, straight] = [track, line].map((own) => sampleTrack(own, quarters));
    const tolerance = TOLERANCE[path] / (path === 'translation' ? parentScale(this.model.rig, node) : 1);
    const strays = (at: number): boolean =>
      path === 'rotation'
        ? quaternionAngle(curved, at * 4, straight, at * 4) > tolerance
        : curved.subarray(at * size, (at + 1) * size).some((v, k) => Math.abs(v - straight[at * size + k]) > tolerance);
    const middles: number[] = [];
    for (let at = 0; at < quarters.length; at += 4)
      if (strays(at + 1) || strays(at + 2) || strays(at + 3)) middles.push(quarters[at + 2]);
    return middles;
  }
}

function merged(times: Float32Array, more: number[]): Float32Array {
  return Float32Array.from(new Set([...times, ...more.map(Math.fround)])).sort();
}
