import { basename, dirname, join } from 'pathe';
import type { Platform } from '../base/platform.js';

// Apart from config.ts, so that a thread which only looks for files need not load the rules.

export const CONFIG_NAME = 'motionqc.config.json';

/** The places where a config may be, nearest first, up to the first that holds one or the top of the repository. */
export function configPlaces(platform: Platform, folder: string): string[] {
  const isLast = folder === dirname(folder) || [CONFIG_NAME, '.git'].some((name) => platform.stat(join(folder, name)));
  return [join(folder, CONFIG_NAME), ...(isLast ? [] : configPlaces(platform, dirname(folder)))];
}

/** The config file that was found or named, if there is one. */
export function configFileOf(platform: Platform, { sources }: { sources: string[] }): string | undefined {
  return sources.find((path) => basename(path) === CONFIG_NAME && platform.stat(path));
}

/** The folder of the engine's project that a command reads, if any: as it was given, or the config's. */
export function projectFolder(config: { project?: string }, given?: string | false): string | undefined {
  return given === false ? undefined : (given ?? config.project);
}
