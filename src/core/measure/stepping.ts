import { lazy } from '../base/lazy.js';
import { mean } from '../base/series.js';
import { markerPathsOf } from './markers.js';
import type { SampledClip } from './sampled-clip.js';

/** How a limb's end swings to and fro against the hips, along the axis on which the feet move most. */
export interface Swing {
  node: number;
  /** Per sample, about its mean, in character sizes. */
  places: number[];
  /** From its rearmost to its foremost. */
  span: number;
  /** How many times it goes there and back. */
  cycles: number;
}

/** From -1, for two that go against each other, to 1. */
export function likeness({ places: one }: Swing, { places: other }: Swing): number {
  const product = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * b[at], 0);
  return product(one, other) / (Math.sqrt(product(one, one) * product(other, other)) || 1);
}

/** Twins are next to each other, and a humanoid's left is first. */
export const steppingOf = lazy((clip: SampledClip): { feet: Swing[]; hands: Swing[] } => {
  const { feet, hands, nodes } = markerPathsOf(clip, [clip.motion.timeline.firstKeyed, clip.frames - 1]);
  const centred = (path: Float32Array, axis: number): number[] => {
    const values = [...path.filter((_, at) => at % 3 === axis)];
    const middle = mean(values);
    return values.map((value) => value - middle);
  };
  const grounds = [...feet, ...hands].map((path) => [centred(path, 0), centred(path, 2)]);
  // The principal axis of the feet's level motion.
  let [across, along] = [0, 0];
  for (const [xs, zs] of grounds.slice(0, feet.length)) {
    for (const [at, x] of xs.entries()) [across, along] = [across + 2 * x * zs[at], along + zs[at] ** 2 - x ** 2];
  }
  const bearing = Math.atan2(across, along) / 2;
  const swings = grounds.map(([xs, zs], limb): Swing => {
    const places = xs.map((x, at) => x * Math.sin(bearing) + zs[at] * Math.cos(bearing));
    const span = Math.max(...places) - Math.min(...places);
    const way = places.slice(1).reduce((sum, place, at) => sum + Math.abs(place - places[at]), 0);
    return { node: nodes[limb], places, span, cycles: way / (2 * span || 1) };
  });
  return { feet: swings.slice(0, feet.length), hands: swings.slice(feet.length) };
});
