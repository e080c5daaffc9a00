import { pointOf } from '../../states/blend-space.js';
import type { Blend } from '../pose.js';

// All clips of a nested blend tree play on one phase, so it is one blend. They are laid out in one plane, so that those
// which can be mixed half and half are neighbours there.

type Points = Blend['points'];

/** In a plane, a tree within a tree takes up this share of the way to the nearest other point. */
const CLUSTER = 0.3;
/** Keeps apart what would lie on one spot, such as an idle in the middle of each ring. */
const APART = 1e-3;

const isPlanar = (points: Points): boolean => points.some(({ at }) => Array.isArray(at));

/** The places of a tree's own points, with the furthest at a distance of 1 from the origin. */
function scaled({ points }: Blend): [number, number][] {
  const places = points.map(({ at }) => pointOf(at));
  const radius = places.reduce((most, place) => Math.max(most, Math.hypot(...place)), 0) || 1;
  return places.map(([x, y]) => [x / radius, y / radius]);
}

/**
 * The points of a tree whose own children are flat already. Along one axis, trees of one axis become rows, and trees of
 * two become rings around one centre, as a walk's and a run's directions are. In a plane, each is a cluster.
 */
export function flattened(points: Points): Points {
  const trees = points.flatMap(({ pose }) => (pose.kind === 'blend' ? pose : []));
  if (trees.length === 0) return points;
  const hasRings = trees.some((tree) => isPlanar(tree.points));
  const ranked = points.toSorted((a, b) => pointOf(a.at)[0] - pointOf(b.at)[0]);
  return points.flatMap((point) => {
    const [x, y] = pointOf(point.at);
    const rank = ranked.indexOf(point);
    const gaps = points.map(({ at }) => Math.hypot(pointOf(at)[0] - x, pointOf(at)[1] - y)).filter((gap) => gap > 0);
    const reach = CLUSTER * (gaps.length > 0 ? Math.min(...gaps) : 1);
    const placeOf = ([u, v]: number[]): [number, number] => {
      if (isPlanar(points)) return [x + reach * u, y + reach * v];
      return hasRings ? [(rank + 1) * u, (rank + 1) * v + APART * rank] : [u, x];
    };
    if (point.pose.kind !== 'blend') return { ...point, at: placeOf([0, 0]) };
    const places = scaled(point.pose);
    return point.pose.points.map((inner, at) => ({ ...inner, at: placeOf(places[at]) }));
  });
}
