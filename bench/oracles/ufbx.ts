import { readFileSync } from 'node:fs';
import { Mesh, Vector3 } from 'three';
import { playback } from './playback.js';

interface Sample {
  time: number;
  positions: number[][];
  axes?: number[][];
  bounds: number[] | null;
}

interface Expected {
  fps: number;
  nodes: { name: string }[];
  rest: number[][];
  restBounds: number[] | null;
  takes: { name: string; samples: Sample[] }[];
  triangles: number;
}

export interface Agreement {
  /** The worst errors, in tolerances of max(0.2 mm, 2e-4 of the scene's size): 1 or less is a match. */
  position: number;
  bounds: number;
  /** The worst distance between unit axes. */
  axes: number;
  triangles: number;
  expected: Expected;
}

/** Plays a converted GLB in three.js and compares it with what native ufbx evaluated for the FBX file. */
export async function compareWithUfbx(fbxPath: string, glb: Uint8Array): Promise<Agreement> {
  const expected: Expected = JSON.parse(readFileSync(fbxPath.replace(/\.fbx$/, '.expected.json'), 'utf8'));
  const player = await playback(glb);
  const result: Agreement = { position: 0, bounds: 0, axes: 0, triangles: 0, expected };
  const rest: Sample & { take?: string } = { time: 0, positions: expected.rest, bounds: expected.restBounds };
  const poses = [
    rest,
    ...expected.takes.flatMap(({ name, samples }) => samples.map((sample) => ({ ...sample, take: name }))),
  ];
  const size = Math.max(
    0,
    ...poses.flatMap((pose) => [...pose.positions.flat(), ...(pose.bounds ?? [])].map(Math.abs)),
  );
  const tolerance = Math.max(2e-4, 2e-4 * size);

  for (const { take, time, positions, bounds, axes } of poses) {
    const clip = player.json.animations?.findIndex((animation) => (animation.name ?? '') === take) ?? -1;
    // An empty placeholder take has no clip, and must then equal the rest pose.
    player.seek(clip < 0 ? undefined : clip, time);
    for (const [at, { name }] of expected.nodes.entries()) {
      const namesakes = [...player.names.keys()].filter((node) => player.names[node] === name);
      const miss = (node: number): number =>
        player.position(node).distanceTo(new Vector3(...positions[at])) / tolerance;
      const turn = (node: number): number =>
        Math.max(
          ...[0, 1, 2].map((k) =>
            new Vector3()
              .setFromMatrixColumn(player.nodes[node].matrixWorld, k)
              .normalize()
              .distanceTo(new Vector3().fromArray(axes?.[at] ?? [], k * 3)),
          ),
        );
      result.position = Math.max(result.position, Math.min(...namesakes.map(miss)));
      if (axes) result.axes = Math.max(result.axes, Math.min(...namesakes.map(turn)));
    }
    const { min, max } = player.bounds();
    if (bounds)
      result.bounds = Math.max(
        result.bounds,
        ...[...min, ...max].map((value, k) => Math.abs(value - bounds[k]) / tolerance),
      );
  }
  player.scene.traverse((object) => {
    if (object instanceof Mesh) result.triangles += (object.geometry.index?.count ?? 0) / 3;
  });
  return result;
}
