import type { Quaternion, Vector3 } from './algebra.js';

// For loops over every frame. three.js's `toArray` sees every kind of array, which makes each of its stores many times slower.

type Flat = Float32Array | Float64Array;

export function putVector(series: Flat, at: number, { x, y, z }: Vector3): void {
  series[at] = x;
  series[at + 1] = y;
  series[at + 2] = z;
}

export function putRotation(series: Flat, at: number, { x, y, z, w }: Quaternion): void {
  series[at] = x;
  series[at + 1] = y;
  series[at + 2] = z;
  series[at + 3] = w;
}

export const getVector = (series: Flat, at: number, out: Vector3): Vector3 =>
  out.set(series[at], series[at + 1], series[at + 2]);
