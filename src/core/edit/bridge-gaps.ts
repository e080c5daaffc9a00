import { Vector3 } from '../base/algebra.js';

/** A series in which only some frames are known: each gap eases from the value before it to the value after. */
export function bridgeGaps(known: (Vector3 | undefined)[], fadeFrames: number): Vector3[] {
  const ease = (share: number): number => (share >= 1 ? 0 : 1 - share * share * (3 - 2 * share));
  let before = -1;
  let after = -1;
  return known.map((value, frame) => {
    if (value) {
      before = frame;
      return value;
    }
    if (after < frame) for (after = frame; after < known.length && !known[after]; ) after++;
    // In a long gap both sides fade to nothing; in a short one they cross.
    const span = Math.min(fadeFrames, Math.min(after, known.length - 1) - Math.max(before, 0));
    const sum = new Vector3();
    if (before >= 0) sum.addScaledVector(known[before] as Vector3, ease((frame - before) / span));
    if (after < known.length) sum.addScaledVector(known[after] as Vector3, ease((after - frame) / span));
    return sum;
  });
}
