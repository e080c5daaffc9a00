import { relative, resolve } from 'pathe';
import picomatch from 'picomatch/posix.js';
import type { ReadOptions } from '../formats/asset.js';
import type { Config, Layer } from './config.js';

export type Settings = Omit<Layer, 'folder' | 'files' | 'clips'>;

const METRES = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };

/** Names hold brackets and slashes, so a pattern also matches its own text, and `*` matches anything. */
export function matchesName(globs: string | string[], ...names: string[]): boolean {
  const flat = (text: string): string => text.replaceAll('/', '\u2215');
  return [globs]
    .flat()
    .some((glob) =>
      names.some(
        (name) =>
          name === glob ||
          (glob !== '' &&
            picomatch.isMatch(flat(name), flat(glob).replace(/[|()]/g, '\\$&'), { nocase: true, dot: true })),
      ),
    );
}

/** As in .gitignore, a pattern without a slash matches at any depth, and a folder's name matches what is in it. Both paths are absolute. */
export function matchesPath(globs: string | string[], folder: string, path: string): boolean {
  const way = relative(folder, path);
  return [globs].flat().some((written) => {
    const glob = written.replaceAll('\\', '/').replace(/\/$/, '') || '**';
    const anywhere = !glob.includes('/') || glob.startsWith('**/');
    const patterns = [glob, `${glob}/**`].map((pattern) => (anywhere ? `**/${pattern}` : pattern));
    return (
      way === glob ||
      picomatch.isMatch(anywhere ? way.replace(/^(\.\.\/)+/, '') : way, patterns, { nocase: true, dot: true })
    );
  });
}

/** The layers that can apply to a file or to any clip in it. */
export function layersFor(config: Config, path: string): Layer[] {
  return config.layers.filter(({ files, folder }) => !files || matchesPath(files, folder, resolve(config.cwd, path)));
}

/** Merges a file's layers: for the file itself, or for the clip that goes by one of `clipNames`. */
export function mergeLayers(layers: Layer[], clipNames: string[] = []): Settings {
  const settings: Settings = { rules: {} };
  for (const { folder: _, files: __, clips, rules, ...facts } of layers) {
    if (clips && !matchesName(clips, ...clipNames)) continue;
    Object.assign(settings, facts);
    for (const [id, setting] of Object.entries(rules)) settings.rules[id] = { ...settings.rules[id], ...setting };
  }
  return settings;
}

export function readOptionsFor(config: Config, path: string): ReadOptions {
  const { unit, encoding, fbxReader } = mergeLayers(layersFor(config, path));
  return { root: config.root, fbxReader, unit: typeof unit === 'string' ? METRES[unit] : unit, encoding };
}

export function isIgnored({ ignore, cwd }: Config, path: string): boolean {
  return ignore.some(({ folder, globs }) => matchesPath(globs, folder, resolve(cwd, path)));
}
