import { DEGREES } from '../base/algebra.js';
import type { Part } from '../motion/model.js';
import { topologyOf } from '../motion/topology.js';
import type { Shape } from './patches.js';

/** Pixels along each side of a view. */
const PIXELS = 64;

/** Each view's right, up and depth, right-handed. Level ones are looked through from both ends; no player looks from below. */
const VIEWS = [
  ...[0, 45, 90, 135].map((bearing) => {
    const [sine, cosine] = [Math.sin(bearing / DEGREES), Math.cos(bearing / DEGREES)];
    return {
      axes: [
        [cosine, 0, -sine],
        [0, 1, 0],
        [sine, 0, cosine],
      ],
      ends: [1, -1],
    };
  }),
  {
    axes: [
      [1, 0, 0],
      [0, 0, -1],
      [0, 1, 0],
    ],
    ends: [1],
  },
];

/** Whether a triangle of a part counts, by its three vertices or its number. */
export type TrianglePick = (part: Part, a: number, b: number, c: number, triangle: number) => boolean;

/** Which side of the picked triangles counts. Where it is the fronts, their backs are culled, and hide nothing. */
export interface Sides {
  counted: 'fronts' | 'backs';
  /** Whether a part's fronts are wound clockwise, as under a node that is mirrored. */
  isMirrored(part: Part): boolean;
}

interface Drawn {
  points: Float64Array;
  corners: Uint32Array;
  /** Per triangle, 1 if it counts. */
  picked: Uint8Array;
  /** 1, or -1 if its fronts are wound clockwise. */
  winding: number;
}

function project(points: Float64Array, axes: number[][]): Float32Array {
  const projected = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3)
    for (let k = 0; k < 3; k++)
      projected[at + k] = points[at] * axes[k][0] + points[at + 1] * axes[k][1] + points[at + 2] * axes[k][2];
  return projected;
}

/** The most area that the picked triangles cover from one end of a view, by a depth buffer over their own bounds. */
function areaIn(meshes: Drawn[], { axes, ends }: (typeof VIEWS)[number], counted?: Sides['counted']): number {
  const views = meshes.map((mesh) => ({ ...mesh, points: project(mesh.points, axes) }));
  const [min, max] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  for (const { points, corners, picked } of views) {
    for (let at = 0; at < corners.length; at++) {
      for (let k = 0; k < 2 && picked[Math.floor(at / 3)]; k++) {
        min[k] = Math.min(min[k], points[corners[at] * 3 + k]);
        max[k] = Math.max(max[k], points[corners[at] * 3 + k]);
      }
    }
  }
  const [width, height] = [0, 1].map((k) => (max[k] - min[k]) / PIXELS);
  if (!(width > 0 && height > 0)) return 0;
  const buffers = ends.map((end) => ({
    end,
    depths: new Float32Array(PIXELS ** 2).fill(-Infinity),
    shown: new Uint8Array(PIXELS ** 2),
  }));
  for (const { points, corners, picked, winding } of views) {
    for (let at = 0; at < corners.length; at += 3) {
      const [a, b, c] = [corners[at] * 3, corners[at + 1] * 3, corners[at + 2] * 3];
      const [ax, bx, cx] = [(points[a] - min[0]) / width, (points[b] - min[0]) / width, (points[c] - min[0]) / width];
      const [ay, by, cy] = [
        (points[a + 1] - min[1]) / height,
        (points[b + 1] - min[1]) / height,
        (points[c + 1] - min[1]) / height,
      ];
      const whole = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
      for (
        let y = Math.max(Math.round(Math.min(ay, by, cy)), 0) + 0.5;
        y < Math.min(Math.max(ay, by, cy), PIXELS);
        y++
      ) {
        for (
          let x = Math.max(Math.round(Math.min(ax, bx, cx)), 0) + 0.5;
          x < Math.min(Math.max(ax, bx, cx), PIXELS);
          x++
        ) {
          const u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / whole;
          const v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / whole;
          if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
          const depth = points[a + 2] + u * (points[b + 2] - points[a + 2]) + v * (points[c + 2] - points[a + 2]);
          const pixel = (y - 0.5) * PIXELS + x - 0.5;
          for (const { end, depths, shown } of buffers) {
            const isBack = end * winding * whole < 0;
            if (end * depth <= depths[pixel] || (counted === 'fronts' && isBack && picked[at / 3])) continue;
            depths[pixel] = end * depth;
            shown[pixel] = counted === 'backs' && !isBack ? 0 : picked[at / 3];
          }
        }
      }
    }
  }
  return Math.max(...buffers.map(({ shown }) => shown.reduce((sum, value) => sum + value, 0))) * width * height;
}

/** How much of some triangles a player can see past the rest of the meshes, from the best of nine sides. World area. */
export function exposedArea(points: Shape['points'], pick: TrianglePick, sides?: Sides): number {
  const meshes = [...points].map(([part, own]): Drawn => {
    const { corners } = topologyOf(part);
    const picked = new Uint8Array(corners.length / 3).map((_, at) =>
      Number(pick(part, corners[at * 3], corners[at * 3 + 1], corners[at * 3 + 2], at)),
    );
    return { points: own, corners, picked, winding: sides?.isMirrored(part) ? -1 : 1 };
  });
  return meshes.some(({ picked }) => picked.includes(1))
    ? Math.max(...VIEWS.map((view) => areaIn(meshes, view, sides?.counted)))
    : 0;
}
