import { MotionQcError, toErrorRecord } from '../base/errors.js';
import { displayPath } from '../base/paths.js';
import type { Platform } from '../base/platform.js';
import type { Config } from '../config/config.js';
import { loadRules } from '../config/plugins.js';
import type { Rule } from '../config/rules.js';
import { readOptionsFor } from '../config/settings.js';
import type { Asset } from '../formats/asset.js';
import { readAsset } from '../formats/read.js';
import type { BodiesSeen } from '../motion/bodies-seen.js';
import { extractModel } from '../motion/extract.js';
import type { Model } from '../motion/model.js';
import { skeletonsOf } from '../rig/skeleton.js';

/** What every operation of one run works with. */
export interface Project {
  platform: Platform;
  config: Config;
  rules: Rule[];
  /** The models that were last read for other files. */
  references: Map<string, Promise<{ asset: Asset; model: Model }>>;
  /** Where files are only judged, those with one body share it. */
  bodies?: BodiesSeen;
}

/** `given` are rules in hand, as for `loadConfig`. */
export async function openProject(platform: Platform, config: Config, given?: readonly unknown[]): Promise<Project> {
  return { platform, config, rules: await loadRules(platform, config.plugins, given), references: new Map() };
}

/** The same project, with some settings taken out of every layer. */
export function withoutSettings(project: Project, ...names: ('mesh' | 'skeleton')[]): Project {
  const unset = Object.fromEntries(names.map((name) => [name, undefined]));
  return {
    ...project,
    config: { ...project.config, layers: project.config.layers.map((layer) => ({ ...layer, ...unset })) },
  };
}

/** Files are judged in the order of their paths, so those of one character mostly come together. */
const MOST_KEPT = 6;

/** A model that other files are played on or held to. */
export function readShared(
  { platform, config, references }: Project,
  path: string,
): Promise<{ asset: Asset; model: Model }> {
  const options = readOptionsFor(config, path);
  const key = JSON.stringify([path, options]);
  const read =
    references.get(key) ??
    readAsset(platform, displayPath(config.cwd, path), options).then((asset) => ({
      asset,
      model: extractModel(asset),
    }));
  references.delete(key);
  references.set(key, read);
  for (const oldest of [...references.keys()].slice(0, -MOST_KEPT)) references.delete(oldest);
  return read;
}

/** A model that a setting names. A fault in it is a fault of the run. */
export async function readReference(
  project: Project,
  setting: 'skeleton' | 'mesh',
  path: string,
): Promise<{ asset: Asset; model: Model }> {
  try {
    const { asset, model } = await readShared(project, path);
    if (skeletonsOf(model).length === 0)
      throw new MotionQcError('CONFIG_INVALID', 'It has no skeleton.', 'Name a rigged model.');
    if (setting === 'mesh' && model.parts.length === 0)
      throw new MotionQcError('CONFIG_INVALID', 'It has no mesh.', 'Name the character’s own model.');
    return { asset, model };
  } catch (error) {
    const { message, hint } = toErrorRecord(error);
    throw new MotionQcError(
      'CONFIG_INVALID',
      `The ${setting} file ${displayPath(project.config.cwd, path)} cannot be used. ${message}`,
      hint,
    );
  }
}

/** Reads the models that settings name, so that a bad one stops the run before any file is blamed for it. */
export async function vetReferences(project: Project): Promise<void> {
  for (const layer of project.config.layers) {
    for (const setting of ['skeleton', 'mesh'] as const)
      if (layer[setting]) await readReference(project, setting, layer[setting]);
  }
}
