import { Vector3 } from '../base/algebra.js';

/** Seconds over which an offset may fade, while the foot is planted and while it is free. */
const [PLANTED_FADE, FREE_FADE] = [3, 0.08];

/**
 * Per frame, the smallest smooth offset that cancels a foot's slips while it is planted. `moves` are about the
 * step into each frame. A loop's offsets close.
 */
export function holdingCourse(moves: { slip: Vector3; planted: number }[], fps: number, isLoop: boolean): Vector3[] {
  const cycle = moves.length - 1;
  // A loop is solved as the middle of three turns.
  const before = isLoop ? cycle : 0;
  const steps = Array.from({ length: cycle + 2 * before }, (_, at) => {
    const { slip, planted } = moves[1 + (at % cycle)];
    const stiffness = (fps * FREE_FADE * (PLANTED_FADE / FREE_FADE) ** planted) ** 2;
    return { stiffness, move: slip.clone().multiplyScalar(-planted) };
  });

  // Least squares on a chain: one pass gathers what the past wants of each frame, and one pass back settles it.
  const wants = [{ weight: 1, offset: new Vector3() }];
  for (const [at, { stiffness, move }] of steps.entries()) {
    const carried = 1 / (1 / wants[at].weight + 1 / stiffness);
    wants.push({
      weight: carried + 1,
      offset: wants[at].offset
        .clone()
        .add(move)
        .multiplyScalar(carried / (carried + 1)),
    });
  }
  const offsets = wants.map(({ offset }) => offset);
  for (let at = steps.length - 1; at >= 0; at--) {
    const { stiffness, move } = steps[at];
    offsets[at].lerp(offsets[at + 1].clone().sub(move), stiffness / (stiffness + wants[at].weight));
  }
  return offsets.slice(before, before + cycle + 1);
}
