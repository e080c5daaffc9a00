import { compactPrimitive } from '@gltf-transform/functions';
import { Vector3 } from '../../../src/core/base/algebra.js';
import { accessorOf, slotOf, vectorsOf } from '../face.js';
import type { Kind } from '../kind.js';
import { each, setTriangles, skinsOf, trianglesOf } from '../tools.js';

const EVERY_SKIN = {
  on: { humanoid: ['idle'], animal: ['idle'], arms: ['idle'] },
  wholeFile: true,
} satisfies Partial<Kind>;

export const KINDS: Kind[] = [
  {
    ...EVERY_SKIN,
    id: 'half-normals',
    law: 'surface',
    report: 'https://github.com/WolvenKit/WolvenKit/issues/1272',
    fault: 'The mirrored half of a mesh keeps the other half’s normals, so it is lit from the wrong side.',
    only: /^(?!arms)/,
    due: 'warning',
    seed({ document }) {
      for (const primitive of skinsOf(document)) {
        const points = vectorsOf(primitive, 'POSITION');
        const normals = vectorsOf(primitive, 'NORMAL').map((own, at) => (points[at].x < 0 ? own.setX(-own.x) : own));
        primitive.setAttribute('NORMAL', accessorOf(document, normals));
      }
    },
  },
  {
    id: 'morph-seam',
    law: 'surface',
    report: 'https://github.com/FlaxEngine/FlaxEngine/pull/681',
    fault: 'A face is split by material and one piece loses its morph offsets, so the face parts as the jaw opens.',
    on: { face: ['talk'] },
    due: 'warning',
    wholeFile: true,
    seed({ document, face }) {
      const mesh = document.getRoot().listNodes()[face].getMesh();
      for (const primitive of mesh?.listPrimitives() ?? []) {
        const points = vectorsOf(primitive, 'POSITION');
        const isLeft = (corners: number[]) => corners.reduce((sum, at) => sum + points[at].x, 0) > 0;
        const triangles = trianglesOf(primitive);
        const piece = primitive.clone();
        const none = accessorOf(
          document,
          points.map(() => new Vector3()),
        );
        for (const target of piece.listTargets()) {
          const empty = target.clone();
          for (const semantic of empty.listSemantics()) empty.setAttribute(semantic, none);
          piece.removeTarget(target).addTarget(empty);
        }
        setTriangles(document, piece, triangles.filter(isLeft));
        setTriangles(
          document,
          primitive,
          triangles.filter((corners) => !isLeft(corners)),
        );
        mesh?.addPrimitive(compactPrimitive(piece));
        compactPrimitive(primitive);
      }
    },
  },
  {
    id: 'blink-sticks',
    law: 'surface',
    report: 'https://github.com/hai-vr/combo-gesture-expressions-av3/issues/16',
    fault: 'One eye’s blink stays at full weight, while the other eye opens and blinks on.',
    on: { face: ['talk'] },
    due: 'warning',
    seed({ take, face }) {
      each(take, ({ locals }) => {
        const { weights } = locals[face];
        weights[slotOf('eyeBlinkLeft', weights)] = 1;
      });
    },
  },
  {
    ...EVERY_SKIN,
    id: 'faces-missing',
    law: 'surface',
    report: 'https://github.com/wjakob/instant-meshes/issues/70',
    fault: 'Half of the triangles are lost on export, and the skin is full of holes.',
    due: 'error',
    seed({ document, random }) {
      for (const primitive of skinsOf(document))
        setTriangles(
          document,
          primitive,
          trianglesOf(primitive).filter(() => random() < 0.5),
        );
    },
  },
  {
    ...EVERY_SKIN,
    id: 'faces-reversed',
    law: 'surface',
    report: 'https://github.com/zeux/meshoptimizer/issues/86',
    fault: 'A simplifier reverses one triangle in ten, and each shows as a hole or a dark fleck.',
    due: 'warning',
    seed({ document, random }) {
      for (const primitive of skinsOf(document))
        setTriangles(
          document,
          primitive,
          trianglesOf(primitive).map((own) => (random() < 0.1 ? own.reverse() : own)),
        );
    },
  },
  {
    id: 'prop-doubled',
    law: 'surface',
    report: 'https://github.com/Aeva/m.grl/issues/87',
    fault:
      'A mesh that is parented to a bone is also keyed with its world motion, so it moves twice and leaves the hand.',
    on: { humanoid: ['gait', 'action'], arms: ['gait', 'action'] },
    only: /knight|arms/,
    due: 'error',
    seed({ take, prop }) {
      each(take, (pose) => {
        Object.assign(pose.locals[prop], {
          translation: pose.position(prop),
          rotation: pose.rotation(prop).normalize(),
        });
      });
    },
  },
];
