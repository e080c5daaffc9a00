import Delaunator from 'delaunator';
import { highest } from '../base/series.js';

/** A place in a blend. One of a single parameter lies along x. */
export type Point = [x: number, y: number];

export function pointOf(at: number | Point = 0): Point {
  return typeof at === 'number' ? [at, 0] : at;
}

/** The members that can play together, and their weights anywhere: by Delaunay triangles, as Godot and Unreal do. */
export class BlendSpace {
  /** Each pair of neighbours, the lower index first. */
  readonly edges: [number, number][];
  readonly #points: Point[];
  readonly #triangles: number[][];

  constructor(points: Point[]) {
    const { triangles, hull } = Delaunator.from(points);
    this.#points = points;
    this.#triangles = Array.from({ length: triangles.length / 3 }, (_, at) => [
      ...triangles.subarray(at * 3, at * 3 + 3),
    ]);
    // Points on one line have no triangles, and their hull runs along it.
    const pairs =
      triangles.length > 0
        ? this.#triangles.flatMap((corners) => corners.map((corner, at) => [corner, corners[(at + 1) % 3]]))
        : [...hull].slice(1).map((point, at) => [hull[at], point]);
    const ordered = pairs.map(([a, b]): [number, number] => (a < b ? [a, b] : [b, a]));
    this.edges = [...new Map(ordered.map((edge) => [edge.join(), edge])).values()];
  }

  /** One for each member, summing to 1. Outside the space they are those of the nearest place in it. */
  weightsAt(point: Point): number[] {
    const spread = (members: number[], weights: number[]): number[] =>
      this.#points.map((_, member) => weights[members.indexOf(member)] ?? 0);
    for (const corners of this.#triangles) {
      const [a, b, c] = corners.map((corner) => this.#points[corner]);
      const weights = [area(point, b, c), area(a, point, c), area(a, b, point)].map((part) => part / area(a, b, c));
      if (weights.every((weight) => weight >= 0)) return spread(corners, weights);
    }
    const places = this.edges.map((edge) => ({
      edge,
      ...project(point, this.#points[edge[0]], this.#points[edge[1]]),
    }));
    const nearest = highest(places, ({ distance }) => -distance);
    return nearest ? spread(nearest.edge, [1 - nearest.share, nearest.share]) : spread([0], [1]);
  }
}

/** Twice the signed area of a triangle. */
function area([ax, ay]: Point, [bx, by]: Point, [cx, cy]: Point): number {
  return (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
}

/** The nearest place on the segment from `a` to `b`: its share of the way, and its distance. */
function project([x, y]: Point, [ax, ay]: Point, [bx, by]: Point): { share: number; distance: number } {
  const [dx, dy] = [bx - ax, by - ay];
  const share = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return { share, distance: Math.hypot(ax + share * dx - x, ay + share * dy - y) };
}
