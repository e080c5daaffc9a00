import { statSync } from 'node:fs';

/** A smaller file is validated sooner than a second thread starts. */
const LEAST_BYTES = 400_000;

/** Whether a file is worth validating in a thread of its own. A .gltf's size says nothing of its buffers'. */
export function isValidatedApart(path: string): boolean {
  if (/\.gltf$/i.test(path)) return true;
  try {
    return /\.(glb|vrma?)$/i.test(path) && statSync(path).size >= LEAST_BYTES;
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}
