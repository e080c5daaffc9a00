import { readFileSync } from 'node:fs';
import { Vector3 } from 'three';
import { playback } from './playback.js';

/**
 * Plays a converted GLB in three.js and compares it with what native ufbx evaluated for the FBX file.
 * Position and bounds errors are in tolerances, max(0.2 mm, 2e-4 of the scene's size): 1 or less is a match.
 */
export async function compareWithUfbx(fbxPath: string, glb: Uint8Array) {
  const expected = JSON.parse(readFileSync(fbxPath.replace(/\.fbx$/, '.expected.json'), 'utf8'));
  const player = await playback(glb);
  const result = { position: 0, bounds: 0, axes: 0, triangles: 0, expected, where: '' };
  const poses = [{ take: undefined, time: 0, positions: expected.rest, bounds: expected.restBounds, axes: undefined }];
  for (const take of expected.takes) poses.push(...take.samples.map((sample) => ({ ...sample, take: take.name })));
  const size = Math.max(
    0,
    ...poses.flatMap((pose) => [...pose.positions.flat(), ...(pose.bounds ?? [])].map(Math.abs)),
  );
  const tolerance = Math.max(2e-4, 2e-4 * size);

  for (const { take, time, positions, bounds, axes } of poses) {
    const clip = player.json.animations?.findIndex((animation) => (animation.name ?? '') === take) ?? -1;
    // A take with no curves has no clip, and must then equal the rest pose.
    player.seek(clip < 0 ? undefined : clip, time);
    for (const [at, { name }] of expected.nodes.entries()) {
      const miss = (node) => player.position(node).distanceTo(new Vector3(...positions[at])) / tolerance;
      const namesakes = [...player.names.keys()].filter((node) => player.names[node] === name && miss(node) >= 0);
      const error = Math.min(...namesakes.map(miss));
      if (error > result.position) Object.assign(result, { position: error, where: `${name} in ${take} at ${time}` });
      if (!axes) continue;
      const turn = (node) =>
        Math.max(
          ...[0, 1, 2].map((k) =>
            new Vector3()
              .setFromMatrixColumn(player.nodes[node].matrixWorld, k)
              .normalize()
              .distanceTo(new Vector3().fromArray(axes[at], k * 3)),
          ),
        );
      result.axes = Math.max(result.axes, Math.min(...namesakes.map(turn)));
    }
    if (!bounds) continue;
    const { min, max } = player.bounds();
    result.bounds = Math.max(
      result.bounds,
      ...[...min, ...max].map((value, k) => Math.abs(value - bounds[k]) / tolerance),
    );
  }
  player.scene.traverse((object) => {
    if (object.isMesh) result.triangles += object.geometry.index.count / 3;
  });
  return result;
}
