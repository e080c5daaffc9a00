import type { Framing } from '../../core/pictures/plan.js';

/** The most by which the action may grow or shrink, and the share of it by which it may move, for a camera to stay. */
const [MOST_GROWTH, MOST_SHIFT] = [1.5, 0.3];

const extentOf = ({ top, bottom, halfWidths }: Framing): number => Math.max(top - bottom, 2 * halfWidths[0]);
const middleOf = ({ centre: [x, z], top, bottom }: Framing): number[] => [x, (top + bottom) / 2, z];

/** Whether a camera that was set up for one version of a clip still shows another, such as its repair. */
export function holdsBoth(framed: Framing, now: Framing): boolean {
  const [a, b] = [framed, now].map(extentOf);
  const shift = Math.hypot(...middleOf(now).map((value, axis) => value - middleOf(framed)[axis]));
  return framed.follow === now.follow && Math.max(a / b, b / a) <= MOST_GROWTH && shift <= MOST_SHIFT * a;
}
