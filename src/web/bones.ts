import {
  Color,
  InstancedMesh,
  type Material,
  Matrix4,
  type Object3D,
  OctahedronGeometry,
  Quaternion,
  Vector3,
} from 'three';
import type { SkeletonView } from '../core/pictures/plan.js';
import { LitMaterial } from './materials.js';

const SIDE_COLOURS = [0x8a93a3, 0x2f7de1, 0xf08a24];
const UP = new Vector3(0, 1, 0);

/** From 0 to 1 along Y and widest near its base, so that a bone shows which way it points. */
function boneGeometry(): OctahedronGeometry {
  const geometry = new OctahedronGeometry(1);
  const { position } = geometry.attributes;
  for (let at = 0; at < position.count; at++)
    position.setY(at, position.getY(at) > 0.5 ? 1 : position.getY(at) < -0.5 ? 0 : 0.2);
  geometry.computeVertexNormals();
  return geometry;
}

/** A skeleton drawn as solid bones: blue on the left, orange on the right. */
export class Bones {
  readonly mesh: InstancedMesh;
  readonly skeleton: SkeletonView;
  readonly #nodes: Object3D[];

  constructor(skeleton: SkeletonView, nodes: Object3D[], material?: Material) {
    this.skeleton = skeleton;
    this.#nodes = nodes;
    this.mesh = new InstancedMesh(boneGeometry(), material ?? new LitMaterial(), skeleton.bones.length);
    this.mesh.frustumCulled = false;
    if (!material)
      for (const [at, [, , side]] of skeleton.bones.entries()) this.mesh.setColorAt(at, new Color(SIDE_COLOURS[side]));
  }

  update(): void {
    const [from, along, matrix, turn] = [new Vector3(), new Vector3(), new Matrix4(), new Quaternion()];
    for (const [at, [parent, child]] of this.skeleton.bones.entries()) {
      from.setFromMatrixPosition(this.#nodes[parent].matrixWorld);
      const length = along.setFromMatrixPosition(this.#nodes[child].matrixWorld).sub(from).length();
      const width = Math.min(length * 0.25, this.skeleton.size * 0.026);
      turn.setFromUnitVectors(UP, along.normalize());
      this.mesh.setMatrixAt(at, matrix.compose(from, turn, along.set(width, length, width)));
    }
    this.mesh.instanceMatrix.needsUpdate = true;
  }
}
