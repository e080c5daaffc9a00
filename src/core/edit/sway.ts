import { Vector3 } from '../base/algebra.js';

/** Seconds either side over which the hips' path is averaged to tell travel from sway. */
const REACH = 0.5;

/** Where a path is on a frame, less its sway: the mean under a triangular window, which narrows so that both ends stay. */
export function steadyPlace(path: Vector3[], frame: number, fps: number): Vector3 {
  const half = Math.min(Math.round(REACH * fps), frame, path.length - 1 - frame);
  const sum = new Vector3();
  for (let near = frame - half; near <= frame + half; near++)
    sum.addScaledVector(path[near], (half + 1 - Math.abs(near - frame)) / (half + 1) ** 2);
  return sum;
}
