import type { Document, Node, Primitive } from '@gltf-transform/core';
import { Box3, Matrix3, Matrix4, Vector3 } from '../../src/core/base/algebra.js';
import type { Subject } from './subjects.js';
import type { Take } from './take.js';

/** The targets that a face is given, after any of its own. */
const SHAPES = ['eyeBlinkLeft', 'eyeBlinkRight', 'jawOpen'] as const;

/** A shape's place among a face's weights. */
export const slotOf = (shape: (typeof SHAPES)[number], weights: number[]): number =>
  weights.length - SHAPES.length + SHAPES.indexOf(shape);

/** One of a primitive's attributes, as vectors. */
export function vectorsOf(primitive: Primitive, semantic: 'POSITION' | 'NORMAL'): Vector3[] {
  const accessor = primitive.getAttribute(semantic);
  return Array.from({ length: accessor?.getCount() ?? 0 }, (_, at) =>
    new Vector3().fromArray(accessor?.getElement(at, []) ?? []),
  );
}

export const accessorOf = (document: Document, vectors: Vector3[]) =>
  document
    .createAccessor()
    .setType('VEC3')
    .setArray(Float32Array.from(vectors.flatMap((vector) => vector.toArray())));

/** Adds two blinks and a jaw, as smooth fields over a head that faces +Z. No file of the corpus has a pair of targets. */
export function addShapes(document: Document, head: Node, [eyeX, eyeY]: NonNullable<Subject['face']>['eye']): void {
  const mesh = head.getMesh();
  if (!mesh) throw new Error(`${head.getName()} has no mesh.`);
  const toWorld = new Matrix4().fromArray(head.getWorldMatrix());
  const toLocal = new Matrix3().setFromMatrix4(toWorld).invert();
  const points = mesh.listPrimitives().map((own) => vectorsOf(own, 'POSITION').map((at) => at.applyMatrix4(toWorld)));
  const box = new Box3().setFromPoints(points.flat());
  const [middle, half] = [box.getCenter(new Vector3()), (box.max.x - box.min.x) / 2];
  const near = (distance: number, radius: number): number => Math.exp(-((distance / radius) ** 4));
  const inFront = ({ z }: Vector3): number => near(Math.max(0, 0.5 - z), 0.4);
  const blink = (side: number) => (at: Vector3) =>
    0.9 * (eyeY - at.y) * near(at.x - side * eyeX, 0.35) * near(at.y - eyeY, 0.35) * inFront(at);
  const jaw = (at: Vector3) => -0.25 * near(Math.max(0, at.y - eyeY + 0.7), 0.4) * inFront(at);
  // Each gives how far a point rises, in half widths of the head.
  const fields = [blink(1), blink(-1), jaw];
  for (const [at, primitive] of mesh.listPrimitives().entries())
    for (const [shape, rise] of fields.entries()) {
      const offsets = points[at].map((point) =>
        new Vector3(0, half * rise(point.clone().sub(middle).divideScalar(half)), 0).applyMatrix3(toLocal),
      );
      primitive.addTarget(
        document.createPrimitiveTarget(SHAPES[shape]).setAttribute('POSITION', accessorOf(document, offsets)),
      );
    }
  mesh.setWeights(
    mesh
      .listPrimitives()[0]
      .listTargets()
      .map(() => 0),
  );
}

/** From 0 to 1 and back, smoothly, between two moments. */
export const swell = (at: number, from: number, to: number): number =>
  at <= from || at >= to ? 0 : Math.sin((Math.PI * (at - from)) / (to - from)) ** 2;

/** Keys two blinks, and the jaw between them, in the first three seconds. */
export function addTalk({ poses, fps }: Take, head: number): void {
  for (const [frame, { locals }] of poses.entries()) {
    const [{ weights }, time] = [locals[head], frame / fps];
    const blink = swell(time, 0.3, 0.7) + swell(time, 2.3, 2.7);
    weights[slotOf('eyeBlinkLeft', weights)] = blink;
    weights[slotOf('eyeBlinkRight', weights)] = blink;
    weights[slotOf('jawOpen', weights)] = swell(time, 0.8, 1.5) + 0.6 * swell(time, 1.5, 2.2);
  }
}
