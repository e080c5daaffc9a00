import { resolve } from 'pathe';
import { layersFor, mergeLayers } from '../config/settings.js';
import type { Asset } from '../formats/asset.js';
import { modelOfStore } from '../formats/clip-store.js';
import type { Model } from '../motion/model.js';
import type { StateSet } from '../states/state-set.js';
import { type Project, readShared } from './project.js';

export type PlayedBy = Pick<StateSet, 'files' | 'store'>;

export interface OpenStore {
  asset: Asset;
  /** The model that plays its clips. Its nodes are the asset's, in their order. */
  body?: { asset: Asset; model: Model };
}

/** Reads an engine's own file of clips, as a set plays them, or else as the first store has them. Undefined for any other file. */
export async function openStore(project: Project, path: string, set?: PlayedBy): Promise<OpenStore | undefined> {
  const file = resolve(project.config.cwd, path);
  const { stored } = mergeLayers(layersFor(project.config, path));
  if (!stored) return undefined;
  const onModels = (set?.files ?? []).flatMap((model) => stored.find((own) => modelOfStore(file, own) === model) ?? []);
  const store = stored.find(({ id }) => id && id === set?.store) ?? onModels[0] ?? stored[0];
  const model = modelOfStore(file, store);
  const body = model === undefined ? undefined : await readShared(project, model);
  const { readStore } = await import('../engines/stored-clips.js');
  return { asset: await readStore(project.platform, file, store, body?.model), body };
}
