import { type Mesh, Vector3 } from 'three';
import type { Playback } from './playback.js';

/** The deformed vertices of each node that shows a mesh, in the world, by the node's name. */
export function verticesOf({ json, nodes, names }: Playback): Map<string, Vector3[]> {
  const shown = [...nodes.keys()].filter((at) => json.nodes?.[at].mesh !== undefined);
  const pointsOf = (mesh: Mesh): Vector3[] =>
    Array.from({ length: mesh.geometry?.attributes.position.count ?? 0 }, (_, vertex) =>
      mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())),
    );
  // A mesh of several primitives is a group of meshes, none of which is a node of the file.
  const primitivesOf = (at: number): Mesh[] =>
    [nodes[at], ...nodes[at].children.filter((child) => !nodes.includes(child))] as Mesh[];
  return new Map(shown.map((at) => [names[at], primitivesOf(at).flatMap(pointsOf)]));
}

/** Metres between the same vertex of two files as they are now posed, where that is most. */
export function posedGap(expected: Playback, actual: Playback): number {
  const others = verticesOf(actual);
  let most = 0;
  for (const [name, points] of verticesOf(expected)) {
    const own = others.get(name);
    if (own?.length !== points.length) throw new Error(`${name} has ${own?.length} vertices for ${points.length}.`);
    for (const [at, point] of points.entries()) most = Math.max(most, point.distanceTo(own[at]));
  }
  return most;
}

/** The same at rest and over `actual`'s clips, each beside the one of its name. `adjust` may change each expected pose. */
export function playedGap(expected: Playback, actual: Playback, samples = 5, adjust = (): void => {}): number {
  const gapAt = (name?: string, time = 0): number => {
    for (const side of [expected, actual]) {
      const clip = side.clips.findIndex((own) => own.name === name);
      if (name !== undefined && clip < 0) throw new Error(`There is no clip "${name}".`);
      side.seek(name === undefined ? undefined : clip, time);
    }
    adjust();
    return posedGap(expected, actual);
  };
  const gaps = actual.clips.flatMap(({ name, duration }) =>
    Array.from({ length: samples }, (_, at) => gapAt(name, (duration * (at + 0.5)) / samples)),
  );
  return Math.max(gapAt(), ...gaps);
}
