import { resolve } from 'pathe';
import { matchesName, matchesPath } from '../base/globs.js';
import type { ReadOptions } from '../formats/asset.js';
import type { Config, Layer } from './config.js';

export type Settings = Omit<Layer, 'folder' | 'files' | 'clips' | 'tierLimits'>;

const METRES = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };

/** The layers that can apply to a file or to any clip in it. */
export function layersFor(config: Config, path: string): Layer[] {
  return config.layers.filter(({ files, folder }) => !files || matchesPath(files, folder, resolve(config.cwd, path)));
}

/** Merges a file's layers: for the file itself, or for the clip that goes by one of `clipNames`. */
export function mergeLayers(layers: Layer[], clipNames: string[] = []): Settings {
  const settings: Settings = { rules: {} };
  // A file is in one tier. What its tier leaves open is not limited by a tier that an earlier layer named.
  const tiered = layers.findLast(({ tierLimits }) => tierLimits);
  for (const layer of layers) {
    const { folder: _, files: __, clips, rules, tierLimits, ...facts } = layer;
    // Globs that only exclude match whatever they do not name, but a layer for clips is never the file's.
    if (clips && (clipNames.length === 0 || !matchesName(clips, ...clipNames))) continue;
    Object.assign(settings, facts);
    if (layer === tiered) settings.rules.budget = { ...settings.rules.budget, ...tierLimits };
    for (const [id, setting] of Object.entries(rules)) settings.rules[id] = { ...settings.rules[id], ...setting };
  }
  return settings;
}

export function readOptionsFor(config: Config, path: string): ReadOptions {
  const { unit, scale, encoding, fbxReader, importedFrames } = mergeLayers(layersFor(config, path));
  return {
    root: config.root,
    fbxReader,
    unit: typeof unit === 'string' ? METRES[unit] : unit,
    scale,
    encoding,
    importedFrames,
  };
}

export function isIgnored({ ignore, cwd }: Config, path: string): boolean {
  return ignore.reduce((ignored, { folder, globs }) => matchesPath(globs, folder, resolve(cwd, path), ignored), false);
}
