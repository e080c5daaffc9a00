import { DEGREES, Vector3 } from '../../../src/core/base/algebra.js';
import { accessorOf } from '../face.js';
import type { Kind } from '../kind.js';
import type { Stage } from '../stage.js';
import { about, UP } from '../take.js';
import { each, pelvisOf, setTriangles } from '../tools.js';

// Kinds that earlier rules were written for, and that some rigs still hide. They count in neither figure.

/** An open cone of twelve sides about the vertical, as a node with a mesh. Lengths are in metres. */
function cone({ document }: Stage, name: string, base: Vector3, height: number, radii: [number, number]) {
  const outwards = (at: number) => new Vector3(1, 0, 0).applyQuaternion(about(UP, 30 * at));
  const corners = [...Array(24).keys()];
  const points = corners.map((at) => {
    const ring = Math.floor(at / 12);
    return outwards(at)
      .multiplyScalar(radii[ring])
      .addScaledVector(UP, ring * height)
      .add(base);
  });
  const primitive = document.createPrimitive().setAttribute('POSITION', accessorOf(document, points));
  const quads = corners.slice(0, 12).map((at) => [at, (at + 1) % 12]);
  setTriangles(
    document,
    primitive,
    quads.flatMap(([a, b]) => [
      [a, b, b + 12],
      [a, b + 12, a + 12],
    ]),
  );
  return document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
}

const GAITS = { humanoid: ['gait'] } satisfies Kind['on'];

export const KINDS: Kind[] = [
  {
    id: 'loop-short',
    law: 'continuity',
    fault: 'A loop lacks its closing key, so it skips a frame at each wrap.',
    on: { ...GAITS, animal: ['gait'] },
    only: /^(?!mannequiny)/,
    due: 'warning',
    seed: ({ take }) => take.poses.pop(),
  },
  {
    id: 'times-rounded',
    law: 'continuity',
    fault: 'Key times are rounded to tenths of a second, so that several coincide.',
    on: { ...GAITS, animal: ['gait'] },
    due: 'warning',
    seed({ take }) {
      take.times = take.poses.map((_, frame) => Math.round((10 * frame) / take.fps) / 10);
    },
  },
  {
    id: 'faces-backwards',
    law: 'use',
    fault: 'One clip faces the other way from the rest pose and the other clips.',
    on: { ...GAITS, animal: ['gait'] },
    due: 'warning',
    seed: ({ take, hips }) => each(take, (pose) => pose.turn(hips, about(UP, 180), new Vector3())),
  },
  {
    id: 'forearm-wrung',
    law: 'range',
    fault: 'A forearm is rolled half a turn, and the hand is not.',
    on: { ...GAITS, arms: ['idle'] },
    due: 'error',
    seed({ take, arms: [[, elbow, hand]] }) {
      each(take, (pose) => {
        const held = pose.rotation(hand);
        pose.turn(elbow, about(pose.towards(elbow, hand), 180));
        pose.orient(hand, held);
      });
    },
  },
  {
    id: 'limbs-stuck',
    law: 'use',
    fault: 'All four limbs stay in the rest pose while the trunk walks.',
    on: { ...GAITS, animal: ['gait'] },
    due: 'error',
    seed({ take, rest, arms, legs }) {
      each(take, (pose) =>
        pose.adopt(
          rest,
          [...arms, ...legs].flatMap(([top]) => rest.branch(top)),
        ),
      );
    },
  },
  {
    id: 'garment-unweighted',
    law: 'surface',
    fault: 'A skirt has no skin, so it hangs where it was modelled while the body moves through it.',
    on: { humanoid: ['gait', 'death'] },
    due: 'error',
    wholeFile: true,
    seed(stage) {
      const { document, rest, legs } = stage;
      const waist = pelvisOf(stage, rest);
      const width = rest.position(legs[0][0]).distanceTo(rest.position(legs[1][0]));
      const skirt = cone(stage, 'Skirt', waist.clone().setY(waist.y / 2), 0.65 * waist.y, [1.7 * width, width]);
      document.getRoot().listScenes()[0].addChild(skirt);
    },
  },
  {
    id: 'legs-crossed',
    law: 'range',
    fault: 'Both thighs are turned inwards, so the legs pass through each other.',
    on: GAITS,
    due: 'warning',
    seed({ take, legs, ahead, rest }) {
      // Each foot goes to where the other should be.
      const [[thigh, , foot], [other]] = legs;
      const ratio =
        rest.position(thigh).distanceTo(rest.position(other)) / rest.position(thigh).distanceTo(rest.position(foot));
      const degrees = Math.atan(ratio) * DEGREES;
      each(take, (pose) => {
        for (const [side, [top]] of legs.entries()) pose.turn(top, about(ahead, side ? degrees : -degrees));
      });
    },
  },
  {
    id: 'hat-at-feet',
    law: 'surface',
    fault: 'A hat follows the head, but from the origin, so it swings about at the feet.',
    on: GAITS,
    only: /^(?!lumberjack)/,
    due: 'error',
    wholeFile: true,
    seed(stage) {
      const { document, rest, head, size } = stage;
      const hat = cone(stage, 'Hat', new Vector3(), 0.12 * size, [0.12 * size, 0.02 * size]);
      document
        .getRoot()
        .listNodes()
        [head].addChild(hat.setMatrix(rest.matrix(head).invert().toArray()));
    },
  },
];
