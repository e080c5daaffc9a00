import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'pathe';
import { MotionQcError } from '../core/base/errors.js';
import { contains, displayPath } from '../core/base/paths.js';
import { type Config, loadConfig, reachesOut } from '../core/config/config.js';
import type { ConfigOptions } from '../core/config/config-options.js';
import { CONFIG_NAME, configFileOf } from '../core/config/places.js';
import { isIgnored } from '../core/config/settings.js';
import { expand, vetPaths } from './discover.js';
import { repositoryOf } from './git.js';
import { nodePlatform } from './platform.js';

/** A file that a command is given, and the places where a config of its own may be, nearest first. */
interface Given {
  path: string;
  places: string[];
}

/** The places for a config from `folder` up to `top`. */
function placesUpTo(top: string, folder: string): string[] {
  return [
    join(folder, CONFIG_NAME),
    ...(folder === top || folder === dirname(folder) ? [] : placesUpTo(top, dirname(folder))),
  ];
}

/** Configs are looked for as far up as the working folder; outside it, only within a folder that was named. */
function filesOf(input: string, cwd: string): Given[] {
  const { folder, paths } = expand(input);
  const named = folder && resolve(cwd, folder);
  // A folder that holds no model yet stands for what will be in it.
  return (paths.length === 0 && named ? [`${named}/*`] : paths).map((own) => {
    const path = resolve(cwd, own);
    const top = contains(cwd, path) ? cwd : named;
    return { path, places: top ? placesUpTo(top, dirname(path)) : [] };
  });
}

const realOf = (path: string): string | undefined => nodePlatform.stat(path)?.realPath;

function conflict(cwd: string, path: string, own: string | undefined, other: string): MotionQcError {
  const [file, second] = [displayPath(cwd, path), displayPath(cwd, other)];
  return new MotionQcError(
    'CONFIG_INVALID',
    `A run has one config. ${file} ${own ? `lies under ${displayPath(cwd, own)}` : 'has none'}, and the run is also under ${second}.`,
    'Choose one with --config, or run motionqc in each config’s folder.',
  );
}

/** A stranger's pack may hold a config, and checking the pack must not run their code. */
function requireTrusted(path: string, cwd: string): void {
  const repository = repositoryOf(cwd);
  if ((repository && repository === repositoryOf(dirname(path))) || !reachesOut(nodePlatform, path)) return;
  const shown = displayPath(cwd, path);
  throw new MotionQcError(
    'CONFIG_INVALID',
    `${shown} sets "plugins" or "root", and is not in the working folder’s repository.`,
    `If you trust it, add --config ${shown}.`,
  );
}

/**
 * The config for a command on `inputs`: the one that is named, or the working folder's, or else the one that the inputs
 * lie under. A config over an input is never passed over in silence. Of several lists of inputs, the first that lies
 * under a config decides.
 */
export async function configFor(options: ConfigOptions, ...inputs: (readonly string[])[]): Promise<Config> {
  vetPaths(inputs.flat());
  const cwd = nodePlatform.cwd();
  const lists = options.config ? [] : inputs.map((list) => list.flatMap((input) => filesOf(input, cwd)));
  return configOver(lists, options, requireTrusted);
}

/** The same for a recipe, which is trusted as a config is, wherever it lies. */
export function configForRecipe(options: ConfigOptions, recipe: string): Promise<Config> {
  const [cwd, path] = [nodePlatform.cwd(), resolve(recipe)];
  const places = placesUpTo(contains(cwd, path) ? cwd : dirname(path), dirname(path));
  return configOver([[{ path, places }]], options);
}

async function configOver(given: Given[][], options: ConfigOptions, vet?: typeof requireTrusted): Promise<Config> {
  const working = await loadConfig(nodePlatform, options);
  if (options.config) return working;
  const { cwd } = working;
  const known = new Map<string, boolean>();
  const exists = (path: string): boolean => {
    if (!known.has(path)) known.set(path, existsSync(path));
    return known.get(path) === true;
  };
  const ownOf = ({ places }: Given): string | undefined => places.find(exists);
  const isUnread = (own: string | undefined, { sources }: Config): boolean =>
    own !== undefined && !sources.includes(own) && !sources.some((source) => realOf(source) === realOf(own));

  const lists = given.map((list) => list.filter(({ path }) => !isIgnored(working, path)));
  const files = lists.find((list) => list.some((file) => isUnread(ownOf(file), working))) ?? lists[0] ?? [];
  const [outermost] = files
    .flatMap((file) => (isUnread(ownOf(file), working) ? { path: file.path, own: ownOf(file) as string } : []))
    .sort((a, b) => a.own.length - b.own.length);
  let config = working;
  if (outermost) {
    const found = configFileOf(nodePlatform, working);
    if (found) throw conflict(cwd, outermost.path, outermost.own, found);
    vet?.(outermost.own, cwd);
    config = await loadConfig(nodePlatform, { ...options, config: outermost.own });
    const stray = files.find(
      (file) => (!ownOf(file) || isUnread(ownOf(file), config)) && !isIgnored(config, file.path),
    );
    if (stray) throw conflict(cwd, stray.path, ownOf(stray), outermost.own);
  }
  // So that --changed and the studio notice a config that is deleted or added.
  const shared = (files[0]?.places ?? []).filter(
    (place) => !exists(place) && files.every(({ places }) => places.includes(place)),
  );
  return { ...config, sources: [...new Set([...config.sources, ...shared])] };
}
