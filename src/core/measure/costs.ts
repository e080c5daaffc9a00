import type { Document } from '@gltf-transform/core';
import type { Model, Part } from '../motion/model.js';

/** What a character costs an engine. */
export interface Costs {
  /** Summed over all parts at full detail. */
  triangles: number;
  joints: number;
  /** The most joints that one vertex follows. */
  influences: number;
  /** Summed over meshes. */
  morphTargets: number;
  /** The longest side of any texture, in pixels. */
  textureSize: number;
  /** The file's size on disk. */
  bytes: number;
}

function influencesOf({ skinning }: Part): number {
  let most = 0;
  for (let from = 0; skinning && from < skinning.weights.length; from += skinning.width) {
    let used = 0;
    for (let k = 0; k < skinning.width; k++) if (skinning.weights[from + k] > 0) used++;
    most = Math.max(most, used);
  }
  return most;
}

export function costsOf({ parts, rig }: Model, document: Document, bytes: number): Costs {
  const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);
  const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);
  return {
    triangles: sum(parts.map(({ triangles }) => triangles)),
    joints: rig.joints.length,
    influences: most(parts.map(influencesOf)),
    morphTargets: sum(new Map(parts.map(({ node, morphs }) => [node, morphs.length])).values()),
    textureSize: most(document.getRoot().listTextures().flatMap(textureSize)),
    bytes,
  };
}

/** Width and height, or nothing if the image's header cannot be read; the validator reports that. */
export function textureSize(texture: ReturnType<Document['createTexture']>): number[] {
  try {
    return texture.getSize() ?? [];
  } catch {
    return [];
  }
}
