import type { Document, Node, vec3, vec4 } from '@gltf-transform/core';
import { MotionQcError } from '../../base/errors.js';
import { addNotes } from '../notes.js';
import { getChildren } from './babylon/index.js';
import { kindOf, numericProperties } from './records.js';
import type { FbxScene } from './scene.js';
import type { BakedTransform } from './transforms.js';

/** The glTF nodes that stand for one FBX model. */
export interface ModelNodes {
  node: Node;
  /** Above `node`, where the parent's uneven scale must be undone before the model turns. */
  helper?: Node;
}

type TransformTrack = [Node, 'translation' | 'rotation' | 'scale', Float32Array<ArrayBuffer>];

/** Shares a model's transform between its nodes. */
export function transformTracks({ node, helper }: ModelNodes, baked: BakedTransform): TransformTrack[] {
  const { translation, rotation, scale, undoScale } = baked;
  const tracks: TransformTrack[] = [
    [helper ?? node, 'translation', translation],
    [node, 'rotation', rotation],
    [node, 'scale', undoScale && !helper ? scale.map((value, at) => value * undoScale[at]) : scale],
  ];
  return helper && undoScale ? [...tracks, [helper, 'scale', undoScale]] : tracks;
}

function isUneven(scale: Float32Array | undefined): boolean {
  return scale?.some((value, at) => Math.abs(value / scale[at - (at % 3)] - 1) > 5e-5) ?? false;
}

/** `rest` poses the nodes; it and `takes` together decide which models need a helper. */
export function buildHierarchy(
  document: Document,
  scene: FbxScene,
  rest: BakedTransform[],
  takes: BakedTransform[][],
): ModelNodes[] {
  const built: ModelNodes[] = [];
  for (const [at, { name, parent }] of scene.models.entries()) {
    const node = document.createNode(name);
    const needsHelper = [rest, ...takes].some((baked) => isUneven(baked[at].undoScale));
    const helper = needsHelper ? createHelper(document, `${name}_inheritScale`).addChild(node) : undefined;
    built.push({ node, helper });
    (built[parent]?.node ?? document.getRoot().listScenes()[0]).addChild(helper ?? node);
    for (const [target, path, values] of transformTracks(built[at], rest[at])) {
      if (!values.every(Number.isFinite)) throw new Error(`node "${name}" has a transform that is not finite`);
      if (path === 'translation') target.setTranslation([...values] as vec3);
      else if (path === 'rotation') target.setRotation([...values] as vec4);
      else target.setScale([...values] as vec3);
    }
  }
  noteLodLevels(scene, built);
  return built;
}

export function createHelper(document: Document, name: string): Node {
  return addNotes(document.createNode(name), { helper: true });
}

const DISPLAY_MODES = ['by distance', 'show', 'hide'];

function noteLodLevels(scene: FbxScene, built: ModelNodes[]): void {
  for (const [group, { id, name, record }] of scene.models.entries()) {
    if (kindOf(record) !== 'LodGroup') continue;
    const attributes = getChildren(scene.graph, id, 'NodeAttribute').map(({ node }) => node);
    const settings = new Map([record, ...attributes].flatMap((holder) => [...numericProperties(holder)]));
    for (const [level, { node }] of built.filter((_, at) => scene.models[at].parent === group).entries()) {
      const mode = settings.get(`DisplayLevels|Level${level}`) ?? 0;
      if (mode !== 0) {
        throw new MotionQcError(
          'FBX_FORCED_LOD',
          `LOD group "${name}" forces level ${level} ("${node.getName()}") to ${DISPLAY_MODES[mode] ?? `mode ${mode}`}, which glTF cannot express.`,
          'Set the display level of every level to "use LOD" and export again.',
        );
      }
      addNotes(node, { lod: level });
    }
  }
}
