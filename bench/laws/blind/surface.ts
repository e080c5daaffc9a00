import { Box3, Quaternion, Vector3 } from '../../../src/core/base/algebra.js';
import { accessorOf, slotOf, vectorsOf } from '../face.js';
import type { Kind } from '../kind.js';
import { reach } from '../reach.js';
import { along, each, setTriangles, skinsOf, trianglesOf } from '../tools.js';

const SKINS = { humanoid: ['idle'], animal: ['idle'], arms: ['idle'] } satisfies Kind['on'];

export const KINDS: Kind[] = [
  {
    id: 'inside-out',
    law: 'surface',
    report: 'https://github.com/zeux/meshoptimizer/issues/135',
    fault: 'A mirroring scale is baked into the vertices and the winding is not reversed, so the skin is inside out.',
    on: SKINS,
    due: 'error',
    wholeFile: true,
    seed({ document }) {
      for (const own of skinsOf(document))
        setTriangles(
          document,
          own,
          trianglesOf(own).map((corners) => corners.reverse()),
        );
    },
  },
  {
    id: 'morph-normals',
    law: 'surface',
    report: 'https://github.com/godotengine/godot/issues/60080',
    fault: 'Every shape adds the same offset to every normal, so the whole face changes shade as it moves.',
    on: { face: ['talk'] },
    due: 'warning',
    wholeFile: true,
    seed({ document, face }) {
      for (const primitive of document.getRoot().listNodes()[face].getMesh()?.listPrimitives() ?? []) {
        const offsets = accessorOf(
          document,
          vectorsOf(primitive, 'NORMAL').map((normal) => normal.set(-1, -1, -1)),
        );
        for (const target of primitive.listTargets()) target.setAttribute('NORMAL', offsets);
      }
    },
  },
  {
    id: 'blink-doubled',
    law: 'surface',
    report: 'https://github.com/hai-vr/combo-gesture-expressions-av3/issues/64',
    fault: 'Two sources drive the blinks and are added, so the lids close to 200% and go through the face.',
    on: { face: ['talk'] },
    due: 'warning',
    seed({ take, face }) {
      each(take, ({ locals }) => {
        const { weights } = locals[face];
        for (const eye of ['eyeBlinkLeft', 'eyeBlinkRight'] as const) weights[slotOf(eye, weights)] *= 2;
      });
    },
  },
  {
    id: 'prop-through-arm',
    law: 'surface',
    report: 'https://github.com/Kupoman/blendergltf/issues/136',
    fault: 'A mesh that is parented to a bone is exported turned, so the weapon runs back through the forearm.',
    on: { humanoid: ['idle'], arms: ['idle'] },
    only: /knight|arms/,
    due: 'warning',
    wholeFile: true,
    seed({ document, take, prop, arms: [, [, elbow]] }) {
      const node = document.getRoot().listNodes()[prop];
      const pose = take.poses[0].clone();
      const points =
        node
          .getMesh()
          ?.listPrimitives()
          .flatMap((own) => vectorsOf(own, 'POSITION')) ?? [];
      const middle = new Box3().setFromPoints(points).getCenter(new Vector3()).applyMatrix4(pose.matrix(prop));
      const length = middle.sub(pose.position(prop)).normalize();
      pose.turn(prop, new Quaternion().setFromUnitVectors(length, pose.towards(prop, elbow)));
      node.setRotation(pose.locals[prop].rotation.toArray());
    },
  },
  {
    id: 'normals-shifted',
    law: 'surface',
    report: 'https://github.com/dreamingmoths/silent-hill-museum/issues/45',
    fault: 'Normals are read from the wrong place in their list, so the shading is blotched.',
    on: SKINS,
    due: 'error',
    wholeFile: true,
    seed({ document }) {
      for (const primitive of skinsOf(document)) {
        const normals = vectorsOf(primitive, 'NORMAL');
        normals.push(...normals.splice(0, normals.length / 3));
        primitive.setAttribute('NORMAL', accessorOf(document, normals));
      }
    },
  },
  {
    id: 'grip-slides',
    law: 'surface',
    report: 'https://github.com/RHSMODS/statusquo/issues/1298',
    fault: 'In one clip the front hand does not keep its grip, and moves back and forth along the gun.',
    on: { arms: ['gait', 'idle'] },
    due: 'warning',
    seed({ take, arms: [arm], ahead, size }) {
      each(take, (pose, share) => {
        const back = along(ahead, -0.07 * size * Math.sin(2 * Math.PI * share) ** 2);
        reach(pose, arm, pose.position(arm[2]).add(back));
      });
    },
  },
];
