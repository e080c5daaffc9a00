import { dirname, join, relative, resolve } from 'pathe';
import { matchesGlob } from '../base/globs.js';
import { contains, SKIPPED } from '../base/paths.js';
import type { Platform } from '../base/platform.js';
import type { Config } from '../config/config.js';
import { isIgnored } from '../config/settings.js';
import { isModelName } from '../formats/read.js';
import { toStateSet } from '../states/declaration.js';
import type { StateSet } from '../states/state-set.js';

/** The models at or under a path, to `depth` levels. */
function modelsAt(platform: Platform, path: string, depth: number, above: string[] = []): string[] {
  const stats = platform.stat(path);
  if (!stats || stats.isFile) return stats && isModelName(path) ? [path] : [];
  if (depth < 1 || above.includes(stats.realPath)) return [];
  return platform
    .list(path)
    .filter((name) => !SKIPPED.test(name))
    .flatMap((name) => modelsAt(platform, join(path, name), depth - 1, [...above, stats.realPath]));
}

/** The models that an absolute file, folder or glob stands for, among those on disk and those about to be `written`. */
function expand(platform: Platform, config: Config, glob: string, written: string[]): string[] {
  if (platform.stat(glob)?.isFile) return [glob];
  let folder = glob;
  while (!platform.stat(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const rest = relative(folder, glob);
  const depth = rest === '' || rest.includes('**') ? Infinity : rest.split('/').length;
  const matches = (path: string): boolean =>
    contains(glob, path) || (contains(folder, path) && rest !== '' && matchesGlob(rest, relative(folder, path)));
  const onDisk = modelsAt(platform, folder, depth).filter((path) => !isIgnored(config, path));
  return [...new Set([...onDisk, ...written])].filter(matches).sort();
}

/** The config's state sets, each with the models that its `files` stand for. `written` are absolute paths. */
export function declaredSets(platform: Platform, config: Config, written: string[] = []): StateSet[] {
  return config.stateSets.map(({ name, source, declaration }) => {
    const locate = (path: string): string => resolve(dirname(source), path);
    const files = new Set<string>();
    const unmatched: string[] = [];
    for (const entry of [declaration.files ?? '.'].flat()) {
      const excludes = entry.startsWith('!');
      const found = expand(platform, config, locate(entry.slice(Number(excludes))), written);
      for (const path of found) excludes ? files.delete(path) : files.add(path);
      if (found.length === 0 && !excludes) unmatched.push(entry);
    }
    const set = toStateSet(declaration, { name, source, files: [], unmatched }, locate);
    const named = set.states.flatMap(({ members }) => members.flatMap(({ file }) => file ?? []));
    return { ...set, files: [...new Set([...files, ...named])] };
  });
}
