import type { Asset } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Model } from '../motion/model.js';
import type { Character } from '../rig/character.js';

/** One export of a file. */
export interface Version {
  asset: Asset;
  /** The file's own content. */
  model: Model;
  /** With the lent mesh, if there is one. Its clips are in the order of the file's own. */
  character: Character;
  sample(clip: Clip): SampledClip;
}

/** What the clips move: all the characters of the file, or the body that it borrows. */
export function playedBy({ model, character }: Version): Model {
  return model.parts.length > 0 ? model : character.model;
}

/** Whether the two are in formats whose tools spell one name differently. */
export function areOtherFormats(before: Version, after: Version): boolean {
  const [old, now] = [before, after].map(({ asset }) => (asset.format === 'gltf' ? 'glb' : asset.format));
  return old !== now;
}
