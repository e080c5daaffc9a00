import type { Layer } from '../../config/config.js';
import { layerOf } from '../project-files.js';
import type { Assets } from './assets.js';
import type { Usage } from './usage.js';

// What the game takes from a model that it uses.

/** The chance is kept under a half, so that a large fault still warns: the clip may be waiting for its state. */
const UNREFERRED = { evidence: 'no controller, timeline or component of the game refers to it', confidence: 0.4 };

/** The clips of a model in use to which no controller, timeline or component refers. */
export async function unreferredLayers(assets: Assets, clipIds: Map<string, Set<string>>): Promise<Layer[]> {
  const layers = [];
  for (const [file, ids] of clipIds) {
    const model = assets.models.get(file);
    // A legacy model brings a component that plays any of its clips by name.
    if (!model?.hasKnownIds || model.isLegacy) continue;
    const clips = await model.listClips();
    const referred = new Set([...ids].map((id) => model.clipWith(id).clip));
    for (const clip of clips) if (!referred.has(clip)) layers.push(layerOf(file, { unplayed: UNREFERRED }, clip));
  }
  return layers;
}

/** Whether all that the game takes of a model is its clips and its avatar, as of one that was exported with its skin. */
export async function givesOnlyClips(assets: Assets, { clipIds, placed }: Usage, file: string): Promise<boolean> {
  const [model, ids] = [assets.models.get(file), clipIds.get(file)];
  if (!model || placed.has(file)) return false;
  // Where a scene cannot be read, the rest of the project is the best evidence. Otherwise a script can load this model.
  if (!ids) return clipIds.size === 0;
  const clips = await model.listClips();
  return [...ids].every((id) => clips.includes(model.clipWith(id).clip));
}
