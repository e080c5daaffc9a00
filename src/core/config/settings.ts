import { dirname, resolve } from 'pathe';
import { matchesName, matchesPath } from '../base/globs.js';
import { lazy } from '../base/lazy.js';
import { looseKey } from '../base/paths.js';
import type { ReadOptions } from '../formats/asset.js';
import type { Config, Layer } from './config.js';

export type Settings = Omit<Layer, 'folder' | 'files' | 'clips' | 'tierLimits' | 'only'>;

const METRES = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };

/** An engine gives each of thousands of files layers of its own. These are their places in the list, by path. */
const indexOf = lazy((layers: Layer[]) => {
  const general: number[] = [];
  const byFile = new Map<string, number[]>();
  for (const [at, { only }] of layers.entries()) {
    if (!only) general.push(at);
    else byFile.set(looseKey(only.file), [...(byFile.get(looseKey(only.file)) ?? []), at]);
  }
  return { general, byFile };
});

/** The general layers, and those of these files alone, in their order. */
function layersAmong({ layers, cwd }: Config, paths: string[]): Layer[] {
  const { general, byFile } = indexOf(layers);
  const own = paths.flatMap((path) => {
    const file = resolve(cwd, path);
    const alike = byFile.get(looseKey(file)) ?? [];
    const exact = alike.filter((at) => layers[at].only?.file === file);
    return exact.length > 0 ? exact : alike;
  });
  return [...new Set([...general, ...own])].sort((a, b) => a - b).map((at) => layers[at]);
}

/** The layers that can apply to a file or to any clip in it. */
export function layersFor(config: Config, path: string): Layer[] {
  const file = resolve(config.cwd, path);
  return layersAmong(config, [file]).filter(
    ({ only, files, folder }) => only || !files || matchesPath(files, folder, file),
  );
}

/** As much of a config as it takes to read these files, so that what is sent to a worker does not grow with the project. */
export function narrowedTo(config: Config, paths: string[]): Config {
  return { ...config, layers: layersAmong(config, paths), sources: [] };
}

/** Merges a file's layers: for the file itself, or for the clip that goes by one of `clipNames`, its own first. */
export function mergeLayers(layers: Layer[], clipNames: string[] = []): Settings {
  const settings: Settings = { rules: {} };
  // A file is in one tier. What its tier leaves open is not limited by a tier that an earlier layer named.
  const tiered = layers.findLast(({ tierLimits }) => tierLimits);
  for (const layer of layers) {
    const { folder: _, files: __, clips, only, rules, tierLimits, ...facts } = layer;
    // Globs that only exclude match whatever they do not name, but a layer for clips is never the file's.
    if (clips && (clipNames.length === 0 || !(only ? only.clip === clipNames[0] : matchesName(clips, ...clipNames))))
      continue;
    Object.assign(settings, facts);
    if (layer === tiered) settings.rules.budget = { ...settings.rules.budget, ...tierLimits };
    for (const [id, setting] of Object.entries(rules)) settings.rules[id] = { ...settings.rules[id], ...setting };
  }
  return settings;
}

/** The absolute paths of the other models that are read to judge a file under these settings. */
export function modelsNamedBy(
  { skeleton, mesh, stored = [], character, borrowers = [] }: Partial<Settings>,
  file: string,
): string[] {
  const beside = [...stored.map(({ model }) => model), character?.path, ...borrowers];
  return [skeleton, mesh, ...beside.map((way) => way && resolve(dirname(file), way))].flatMap((path) => path ?? []);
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
