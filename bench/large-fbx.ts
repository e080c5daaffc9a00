import { FbxScene, layerElement } from '../fixtures/fbx.js';
import { asciiFbx, properties, record } from '../fixtures/fbx-records.js';

// ASCII files of about 180 MB, as a scan and a long capture are.

const rounded = (value: number): number => Number(value.toPrecision(15));

function addChain(scene: FbxScene, count: number): bigint[] {
  const joints = Array.from({ length: count }, (_, at) =>
    scene.add('Model', `Model::Bone${at}`, 'LimbNode', [
      properties({ 'Lcl Translation': ['Lcl Translation', 0, 3, 0] }),
    ]),
  );
  for (const [at, joint] of joints.entries()) scene.connect(joint, joints[at - 1] ?? 0n);
  return joints;
}

function addTake(scene: FbxScene, joints: bigint[], frames: number): void {
  const layer = scene.addTake('Sway', frames);
  for (const [at, joint] of joints.entries()) {
    const anglesAt = (frame: number): number[] => [7, 11, 13].map((period) => Math.sin(at + frame / period));
    scene.animate(
      layer,
      joint,
      'Lcl Rotation',
      Array.from({ length: frames }, (_, frame) => anglesAt(frame)),
    );
  }
}

/** A skinned, rippled sheet of `side` by `side` points, with a normal on each corner of each quad. */
export function largeMesh(side = 670): Uint8Array {
  const scene = new FbxScene();
  const joints = addChain(scene, 2);
  addTake(scene, joints, 30);
  const perPoint = (size: number, value: (x: number, y: number, k: number) => number): Float64Array =>
    new Float64Array(side * side * size).map((_, at) => {
      const point = Math.floor(at / size);
      return rounded(value((point % side) / side, Math.floor(point / side) / side, at % size));
    });
  const corners = new Int32Array((side - 1) ** 2 * 4).map((_, at) => {
    const quad = at >> 2;
    return quad + Math.floor(quad / (side - 1)) + [0, 1, side + 1, side][at % 4];
  });
  const normals = perPoint(3, (x, y, k) => [0.1 * Math.cos(9 * x), 0.1 * Math.sin(7 * y), 0.99 + x / 99][k]);
  const geometry = scene.add('Geometry', 'Geometry::Sheet', 'Mesh', [
    record('Vertices', [perPoint(3, (x, y, k) => [100 * x, 175 * y, Math.sin(9 * x) + Math.cos(7 * y)][k])]),
    record('PolygonVertexIndex', [corners.map((point, at) => (at % 4 === 3 ? ~point : point))]),
    layerElement('LayerElementNormal', 'ByPolygonVertex', 'Direct', [
      record('Normals', [
        new Float64Array(corners.length * 3).map((_, at) => normals[corners[Math.floor(at / 3)] * 3 + (at % 3)]),
      ]),
    ]),
    layerElement('LayerElementUV', 'ByPolygonVertex', 'IndexToDirect', [
      record('UV', [perPoint(2, (x, y, k) => [x, y][k])]),
      record('UVIndex', [corners]),
    ]),
  ]);
  scene.connect(geometry, scene.connect(scene.add('Model', 'Model::Sheet', 'Mesh'), 0n));
  const skin = scene.connect(scene.add('Deformer', 'Deformer::Skin', 'Skin'), geometry);
  const identity = Float64Array.from({ length: 16 }, (_, at) => Number(at % 5 === 0));
  for (const [at, joint] of joints.entries()) {
    const cluster = scene.add('Deformer', 'SubDeformer::', 'Cluster', [
      record('Indexes', [new Int32Array(side * side).map((_, point) => point)]),
      record('Weights', [perPoint(1, (_, y) => (at === 0 ? 1 - y : y))]),
      record('Transform', [identity]),
      record('TransformLink', [identity]),
    ]);
    scene.connect(joint, scene.connect(cluster, skin));
  }
  return asciiFbx(scene.records());
}

/** Sixty joints, each turning about three axes on every frame. */
export function longCapture(frames = 30_000): Uint8Array {
  const scene = new FbxScene();
  addTake(scene, addChain(scene, 60), frames);
  return asciiFbx(scene.records());
}
