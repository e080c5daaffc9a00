import { dirname, join, resolve } from 'pathe';
import { contains } from '../../core/base/paths.js';
import type { StudioOptions } from '../../core/commands/studio/options.js';
import type { Config } from '../../core/config/config.js';
import { CONFIG_NAME, configFileOf, configPlaces } from '../../core/config/places.js';
import { findBaseline } from '../baseline-file.js';
import { nodePlatform } from '../platform.js';

/**
 * The config that declarations go into. A new one goes where every later check of these files will find it: at the top
 * of the repository, or else in the working folder, or in the watched folder if that lies elsewhere.
 */
export function configToWrite(options: StudioOptions, config: Config, paths: string[]): string {
  const { cwd, sources } = config;
  const known = options.config ? resolve(cwd, options.config) : configFileOf(nodePlatform, config);
  if (known) return known;
  const top = configPlaces(nodePlatform, cwd).filter((place) => nodePlatform.stat(join(dirname(place), '.git')));
  const own = join(cwd, CONFIG_NAME);
  const above = new Set(configPlaces(nodePlatform, cwd));
  const watched = sources.filter((place) => place.endsWith(CONFIG_NAME) && !above.has(place));
  const holdsAll = (place: string): boolean => paths.every((path) => contains(dirname(place), resolve(cwd, path)));
  return [...top, own, ...watched.toReversed()].find(holdsAll) ?? own;
}

/** The run's baseline, or where a new one would be found: beside the config, if there is one. */
export function baselineToWrite(options: StudioOptions, config: Config): string | undefined {
  const { path, places } = findBaseline(options, config);
  return path ?? places.at(-1);
}
