import { readFileSync } from 'node:fs';
import type { Document, Node } from '@gltf-transform/core';
import { Quaternion, Vector3 } from '../src/core/base/algebra.js';
import { createDocument } from '../src/core/formats/gltf/build.js';
import { corpusPath } from './corpus.js';

export const TABLE_RIGS = ['mixamo', 'unreal-4', 'unreal-5', 'character-creator', 'kevin-iglesias'];

/** A vendor's skeleton from its table of rest positions, with each joint's axes turned at random. */
export function tableRig(name: string, random: () => number, rename = (joint: string): string => joint): Document {
  const document = createDocument();
  const skin = document.createSkin();
  const built = new Map<string, { node: Node; position: Vector3; rotation: Quaternion }>();
  for (const line of readFileSync(corpusPath('skeletons', `${name}.tsv`), 'utf8')
    .trim()
    .split('\n')
    .slice(1)) {
    const [joint, parentName, ...numbers] = line.split('\t');
    const position = new Vector3().fromArray(numbers.map(Number));
    const rotation = new Quaternion(random() - 0.5, random() - 0.5, random() - 0.5, random() - 0.5).normalize();
    const parent = built.get(parentName);
    const toParent = parent?.rotation.clone().invert() ?? new Quaternion();
    const node = document.createNode(rename(joint));
    node.setTranslation(
      position
        .clone()
        .sub(parent?.position ?? new Vector3())
        .applyQuaternion(toParent)
        .toArray(),
    );
    node.setRotation(toParent.multiply(rotation).toArray());
    (parent?.node ?? document.getRoot().listScenes()[0]).addChild(node);
    skin.addJoint(node);
    built.set(joint, { node, position, rotation });
  }
  return document;
}
