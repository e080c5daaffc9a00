import {
  type BufferAttribute,
  Color,
  type InterleavedBufferAttribute,
  Line,
  LineLoop,
  LineSegments,
  type Mesh,
  type MeshBasicMaterial,
  Points,
  SkinnedMesh,
  Vector2,
} from 'three';
import type { RasterKernel } from './raster-kernel.js';

export type Drawable = Mesh | Line | Points;
type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** The order of a mesh's arrays in the kernel. Each has four floats a vertex. */
const PLANES = ['position', 'normal', 'color', 'uv', 'skinIndex', 'skinWeight'] as const;
type Plane = (typeof PLANES)[number];

function copy(attribute: Attribute | undefined, into: Float32Array): void {
  if (!attribute) return;
  const count = Math.min(attribute.count, into.length / 4);
  for (let vertex = 0; vertex < count; vertex++)
    for (let axis = 0; axis < attribute.itemSize; axis++)
      into[vertex * 4 + axis] = attribute.getComponent(vertex, axis);
}

/** Three indices for each triangle, or two for each line. A point is a line from a vertex to itself. */
function indicesOf(object: Drawable, count: number): ArrayLike<number> {
  const order = object.geometry.index?.array ?? Uint32Array.from({ length: count }, (_, at) => at);
  if (object instanceof Points) return Array.from(order).flatMap((vertex) => [vertex, vertex]);
  if (!(object instanceof Line) || object instanceof LineSegments) return order;
  const closed = Array.from(order).flatMap((vertex, at) => [vertex, order[(at + 1) % order.length]]);
  return object instanceof LineLoop ? closed : closed.slice(0, -2);
}

/** One object's geometry in the kernel's memory. */
export class RasterMesh {
  readonly at: number;
  readonly count: number;
  readonly indices: number;
  readonly indexCount: number;
  readonly #kernel: RasterKernel;
  readonly #object: Drawable;
  /** The morph weights that the positions and normals now hold. */
  #weights = '';

  /** `material` is the object's own, which says how its colours and texture coordinates are read. */
  constructor(kernel: RasterKernel, object: Drawable, { map, vertexColors }: MeshBasicMaterial) {
    const { attributes } = object.geometry;
    this.#kernel = kernel;
    this.#object = object;
    this.count = attributes.position?.count ?? 0;
    const indices = indicesOf(object, this.count);
    this.indexCount = indices.length;
    this.indices = kernel.allocate(indices.length * 4);
    this.at = kernel.allocate(this.count * 16 * PLANES.length);
    // WebGL reads nothing outside a buffer, and nor may the kernel.
    kernel
      .integers(this.indices, indices.length)
      .set(Uint32Array.from(indices, (index) => Math.min(index, this.count - 1)));

    for (const name of PLANES) copy(attributes[name], this.#plane(name).fill(name === 'color' ? 1 : 0));
    if (vertexColors) this.#showColours();
    else this.#plane('color').fill(1);
    if (map) this.#placeTexture(map);
    if (object instanceof SkinnedMesh) {
      const bones = this.#plane('skinIndex');
      bones.set(bones.map((bone) => Math.min(bone, object.skeleton.bones.length - 1)));
    }
  }

  /** Brings the positions and normals to the object's morph weights. A glTF's targets are offsets. */
  morph(): void {
    const { geometry, morphTargetInfluences: weights = [] } = this.#object;
    if (String(weights) === this.#weights) return;
    this.#weights = String(weights);
    for (const name of ['position', 'normal'] as const) {
      const plane = this.#plane(name);
      copy(geometry.attributes[name], plane);
      for (const [at, target] of (geometry.morphAttributes[name] ?? []).entries()) {
        if (!weights[at]) continue;
        for (let vertex = 0; vertex < Math.min(target.count, this.count); vertex++)
          for (let axis = 0; axis < 3; axis++)
            plane[vertex * 4 + axis] += weights[at] * target.getComponent(vertex, axis);
      }
    }
  }

  #plane(name: Plane): Float32Array {
    return this.#kernel.floats(this.at + PLANES.indexOf(name) * this.count * 16, this.count * 4);
  }

  #showColours(): void {
    const [plane, colour] = [this.#plane('color'), new Color()];
    for (let at = 0; at < plane.length; at += 4) {
      colour.fromArray(plane, at).convertLinearToSRGB().toArray(plane, at);
      plane[at + 3] = 1;
    }
  }

  #placeTexture(map: NonNullable<MeshBasicMaterial['map']>): void {
    const [plane, uv] = [this.#plane('uv'), new Vector2()];
    if (map.channel > 0) copy(this.#object.geometry.attributes[`uv${map.channel}`], plane);
    map.updateMatrix();
    for (let at = 0; at < plane.length; at += 4) uv.fromArray(plane, at).applyMatrix3(map.matrix).toArray(plane, at);
  }
}
