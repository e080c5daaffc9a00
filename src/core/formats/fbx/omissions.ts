import { listed } from '../../base/text.js';
import type { FBXNode } from './babylon/index.js';
import { kindOf, nameOf } from './records.js';
import { type FbxScene, warn } from './scene.js';

const CARRIED_DEFORMERS = ['Skin', 'Cluster', 'BlendShape', 'BlendShapeChannel'];

const OMISSIONS: { code: string; what: string; remedy: string; matches: (object: FBXNode) => boolean }[] = [
  {
    code: 'CONSTRAINT_DROPPED',
    what: 'Constraints',
    remedy: 'Bake the animation on export if they drive anything.',
    matches: (object) => object.name === 'Constraint' && kindOf(object) !== 'Character',
  },
  {
    code: 'NURBS_DROPPED',
    what: 'NURBS, patches and curves',
    remedy: 'Convert them to polygons if they should be seen.',
    matches: (object) => object.name === 'Model' && /nurb|patch|^line$/i.test(kindOf(object)),
  },
  {
    code: 'DEFORMER_DROPPED',
    what: 'Deformers other than skins and blend shapes',
    remedy: 'Bake them to joints or blend shapes.',
    matches: (object) => object.name === 'Deformer' && !CARRIED_DEFORMERS.includes(kindOf(object)),
  },
  {
    code: 'CAMERA_OR_LIGHT_DROPPED',
    what: 'Lenses of cameras and lights',
    remedy: 'Their nodes and motion are kept.',
    // "Producer" cameras are the viewports, which some exporters always write.
    matches: (object) =>
      object.name === 'Model' &&
      ['Camera', 'Light'].includes(kindOf(object)) &&
      !nameOf(object).startsWith('Producer '),
  },
];

/** Names whatever the file holds and the GLB will not. */
export function warnOfOmissions(scene: FbxScene): void {
  const objects = [...scene.graph.objects.values()];
  for (const { code, what, remedy, matches } of OMISSIONS) {
    const names = objects.filter(matches).map((object) => `"${nameOf(object)}"`);

    if (names.length > 0) warn(scene, code, `${what} are not carried over: ${listed(names, 3)}. ${remedy}`);
  }
}
