import type { Asset } from '../../formats/asset.js';
import type { Clip } from '../../formats/clip.js';
import type { ValidatorIssue } from '../../formats/gltf/validate.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Model } from '../../motion/model.js';
import type { Character } from '../../rig/character.js';

/** A file as the built-in rules see it. */
export interface FileSubject {
  /** With the lent mesh, if there is one. */
  character: Character;
  /** The file's own content. */
  model: Model;
  asset: Asset;
  reference?: { path: string; model: Model };
  /** One of the character's clips, with its settings. */
  sample(clip: Clip): SampledClip;
  validate(): Promise<ValidatorIssue[]>;
}
