import { Matrix4, Vector3 } from '../../base/algebra.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { screenedFrames } from '../../measure/skin-strain.js';
import { matrixAt } from '../../motion/kinematics.js';
import type { LoosePart } from './loose-parts.js';

export interface Separation {
  loose: LoosePart;
  frame: number;
  /** World units from where the skin under it would have carried it, or from its own bone if it is remote. */
  distance: number;
  position: Vector3;
}

/** The furthest that a clip parts a loose piece from the nearest of its hosts. */
export function separationOf(clip: SampledClip, loose: LoosePart): Separation | undefined {
  const nodes = [loose.node, ...loose.hosts.map(({ node }) => node)];
  const inverses = nodes.map((node) => matrixAt(loose.world, node).invert());
  const [own, host] = [new Matrix4(), new Matrix4()];
  const [carried, wanted] = [new Vector3(), new Vector3()];
  let worst: Separation | undefined;
  for (const frame of screenedFrames(clip)) {
    const world = clip.motion.worldAt(frame);
    matrixAt(world, loose.node, own).multiply(inverses[0]);
    const distances = loose.hosts.map(({ node, point }, at) => {
      matrixAt(world, node, host).multiply(inverses[at + 1]);
      return carried.copy(point).applyMatrix4(own).distanceTo(wanted.copy(point).applyMatrix4(host));
    });
    const distance = loose.remote ?? Math.min(...distances);
    if (!(distance > (worst?.distance ?? 0))) continue;
    const position = loose.box.getCenter(new Vector3()).applyMatrix4(own);
    worst = { loose, frame, distance, position };
  }
  return worst;
}
