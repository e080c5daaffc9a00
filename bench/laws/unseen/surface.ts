import { compactPrimitive } from '@gltf-transform/functions';
import type { Kind } from '../kind.js';
import { setTriangles, skinsOf, trianglesOf } from '../tools.js';

const SKINS = {
  law: 'surface',
  on: { humanoid: ['gait'], animal: ['gait'], arms: ['action'] },
  only: /^(?!lumberjack)/,
  wholeFile: true,
} satisfies Partial<Kind>;

export const KINDS: Kind[] = [
  {
    ...SKINS,
    id: 'ghost-copy',
    report: 'https://github.com/KhronosGroup/glTF-Blender-Exporter/issues/32',
    fault: 'Each mesh is written twice, once with no skin, so a copy stands in the bind pose while the other moves.',
    due: 'error',
    seed({ document }) {
      const root = document.getRoot();
      for (const node of root.listNodes().filter((own) => own.getSkin())) {
        // three.js cannot draw one mesh both with a skin and without.
        const copy = document.createMesh();
        for (const primitive of node.getMesh()?.listPrimitives() ?? [])
          copy.addPrimitive(primitive.clone().setAttribute('JOINTS_0', null).setAttribute('WEIGHTS_0', null));
        root.listScenes()[0].addChild(document.createNode(`${node.getName()}.001`).setMesh(copy));
      }
    },
  },
  {
    ...SKINS,
    id: 'stray-triangles',
    report: 'https://github.com/dol-leodagan/niflib.net/issues/1',
    fault: 'An index buffer is read past its end, so stray triangles join distant parts of the body.',
    only: /^(?!lumberjack|knight)/,
    due: 'error',
    seed({ document, random }) {
      for (const primitive of skinsOf(document)) {
        const triangles = trianglesOf(primitive);
        const anyCorner = () => triangles[Math.floor(random() * triangles.length)][0];
        const strays = Array.from({ length: 40 }, () => [anyCorner(), anyCorner(), anyCorner()]);
        setTriangles(document, primitive, [...triangles, ...strays]);
      }
    },
  },
  {
    ...SKINS,
    id: 'weights-missorted',
    report: 'https://github.com/donmccurdy/glTF-Transform/issues/1404',
    fault: 'One vertex in four has its weights sorted and its joints not, so the skin is jagged wherever it bends.',
    on: { humanoid: ['action'], animal: ['action'] },
    only: /^(?!quaternius|bevy)/,
    due: 'warning',
    seed({ document, random }) {
      for (const primitive of skinsOf(document)) {
        const weights = primitive.getAttribute('WEIGHTS_0');
        for (let vertex = 0; weights && vertex < weights.getCount(); vertex++) {
          const own: number[] = weights.getElement(vertex, []);
          const used = own.filter((weight) => weight > 0);
          if (random() < 0.25)
            weights.setElement(
              vertex,
              own.map((weight) => (weight > 0 && used.pop()) || 0),
            );
        }
      }
    },
  },
  {
    ...SKINS,
    id: 'limb-missing',
    report: 'https://github.com/twhl-community/halflife-unified-sdk-assets/issues/19',
    fault: 'The left arm or foreleg is left out of the mesh, though its joints are there and the clips move them.',
    due: 'warning',
    seed({ document, rest, arms: [[top]] }) {
      const nodes = document.getRoot().listNodes();
      const limb = rest.branch(top).map((node) => nodes[node]);
      for (const node of nodes) {
        const [joints, mesh] = [node.getSkin()?.listJoints(), node.getMesh()];
        if (!joints || !mesh) continue;
        for (const primitive of mesh.listPrimitives()) {
          const of = (semantic: string, vertex: number): number[] =>
            primitive.getAttribute(semantic)?.getElement(vertex, []) ?? [];
          const isOnLimb = (vertex: number): boolean => {
            const weights = of('WEIGHTS_0', vertex);
            return limb.includes(joints[of('JOINTS_0', vertex)[weights.indexOf(Math.max(...weights))]]);
          };
          const kept = trianglesOf(primitive).filter((corners) => !corners.some(isOnLimb));
          if (kept.length === 0) primitive.dispose();
          else {
            setTriangles(document, primitive, kept);
            compactPrimitive(primitive);
          }
        }
        if (mesh.listPrimitives().length === 0) {
          node.setSkin(null);
          mesh.dispose();
        }
      }
    },
  },
];
