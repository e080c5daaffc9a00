import { subtle } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { sha256 } from '../core/base/hash.js';
import { displayPath } from '../core/base/paths.js';
import type { Config } from '../core/config/config.js';
import { layersFor, mergeLayers, modelsNamedBy } from '../core/config/settings.js';
import { isBlendName } from '../core/formats/blend.js';
import { readBytes } from '../core/formats/read.js';
import { decodeUri } from '../core/formats/resources.js';
import type { StateSet } from '../core/states/state-set.js';
import { hashFile } from './cache.js';
import { forwardSlashes, nodePlatform } from './platform.js';
import { whileUnchanged } from './while-unchanged.js';

/** What a file's verdict depends on, by absolute path. `--changed`, the cache and `merge` all go by this one list. */
export interface Dependencies {
  /** The model, the models and rig map that its settings name, the buffers and images of each, and the plugins' code. */
  content: string[];
  /** The config files and the baseline. They count by what they resolve to, wherever that is at hand. */
  settings: string[];
  /** The files that pin motionqc's own version, and the packages that plugins import. */
  packages: string[];
  /** Whether textures count that only reading the model would name, as with an FBX that has a budget. */
  needsTextures: boolean;
}

const LOCK_FILES = ['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock'];
const MODULE_ENDINGS = ['', '.js', '.cjs', '.mjs', '.json', '/index.js'];

/** A module, and every file that a relative path in its source names: its imports, and any data that it reads. */
function withImports(path: string, found = new Set<string>()): Set<string> {
  if (found.has(path) || !nodePlatform.stat(path)?.isFile) return found;
  found.add(path);
  const source = /\.[cm]?[jt]s$/.test(path) ? readFileSync(path, 'utf8') : '';
  for (const [, name] of source.matchAll(
    /["'`](\.\.?\/[^"'`\n\0]{1,200}|[\w./-]{1,200}\.(?:json|csv|txt|ya?ml))["'`]/g,
  ))
    for (const ending of MODULE_ENDINGS) withImports(resolve(dirname(path), name + ending), found);
  return found;
}

const namesNoFile = (path: string): boolean => /\.(fbx|bvh)$/i.test(path);

/** The paths of the buffers and images that a glTF file names, or of the files that a .blend links. One too broken to say names none. */
export async function resourcePaths(path: string, bytes?: Uint8Array<ArrayBuffer>): Promise<string[]> {
  if (namesNoFile(path)) return [];
  try {
    const content = bytes ?? readBytes(nodePlatform, path);
    if (isBlendName(path)) {
      const { withLinks } = await import('./blend-links.js');
      return [...(await withLinks(path, content, (linked) => readBytes(nodePlatform, linked))).keys()].slice(1);
    }
    // Most GLB files name nothing, and a cached run need not parse them.
    if (!Buffer.from(content.buffer, content.byteOffset, content.length).includes('"uri"')) return [];
    const { json } = (await import('../core/formats/gltf/container.js')).splitContainer(content);
    const uris = [...(json.buffers ?? []), ...(json.images ?? [])].flatMap(({ uri }) =>
      uri && !uri.startsWith('data:') ? [uri] : [],
    );
    return uris.map((uri) => resolve(dirname(path), decodeUri(uri).replaceAll('\\', '/')));
  } catch {
    return [];
  }
}

const hashOf = whileUnchanged(hashFile);

/** One reading of a glTF gives the files that it names and its hash, which is taken off this thread. */
const scanGltf = whileUnchanged(async (path) => {
  const bytes = readBytes(nodePlatform, path);
  const hash = subtle.digest('SHA-256', bytes).then((digest) => Buffer.from(digest).toString('hex'));
  return { hash, resources: await resourcePaths(path, bytes) };
});

/** Null for a file that cannot be read. */
export async function hashOfModel(path: string): Promise<string | null> {
  return (namesNoFile(path) ? hashOf(path) : scanGltf(path).then(({ hash }) => hash)).catch(() => null);
}

function lockFiles(folder: string): string[] {
  const own = LOCK_FILES.map((name) => join(folder, name));
  return folder === dirname(folder) || existsSync(join(folder, '.git')) ? own : [...own, ...lockFiles(dirname(folder))];
}

/** Lists the dependencies of the files of one run, and hashes each file once. */
export class DependencyList {
  readonly #config: Config;
  readonly #shared: Omit<Dependencies, 'needsTextures'>;
  readonly #resources = new Map<string, Promise<string[]>>();
  readonly #hashes = new Map<string, Promise<string | null>>();

  constructor(config: Config, baselines: string[] = []) {
    this.#config = config;
    this.#shared = {
      content: config.plugins.flatMap((plugin) => [...withImports(resolve(plugin))]),
      settings: [...config.sources, ...baselines].map((path) => resolve(path)),
      packages: lockFiles(resolve(config.cwd)),
    };
  }

  async of(path: string): Promise<Dependencies> {
    const { rigMap, rules } = mergeLayers(layersFor(this.#config, path));
    const models = await Promise.all([path, ...this.#named(path)].map((model) => this.#withResources(resolve(model))));
    const content = [
      ...models.flat(),
      ...(rigMap && isAbsolute(rigMap) ? [resolve(rigMap)] : []),
      ...this.#shared.content,
    ];
    return { ...this.#shared, content, needsTextures: /\.fbx$/i.test(path) && rules.budget?.textureSize !== undefined };
  }

  /** A state set's verdict rests on the file that declares it, and on all that its files' verdicts do. */
  async ofSet({ source, files }: StateSet): Promise<Dependencies> {
    const own = await Promise.all(files.map((path) => this.of(path)));
    return {
      ...this.#shared,
      content: [resolve(source), ...own.flatMap(({ content }) => content)],
      needsTextures: false,
    };
  }

  /** Null for a file that is not there. */
  hash(path: string): Promise<string | null> {
    const hash =
      this.#hashes.get(path) ??
      (nodePlatform.stat(path)?.isFile ? hashOf(path).catch(() => null) : Promise.resolve(null));
    this.#hashes.set(path, hash);
    return hash;
  }

  /** A hash of all that decides a file's findings, before any baseline. It is the same on any machine. */
  async fingerprint(path: string): Promise<string> {
    const { content, packages } = await this.of(path);
    // Paths differ between machines, so the files that a layer names count by their content, below.
    // Another model counts by how it is imported too, and not by who else borrows it.
    const ofOthers = this.#named(path).flatMap((model) =>
      layersFor(this.#config, model).filter(({ borrowers }) => !borrowers),
    );
    const portable = [...layersFor(this.#config, path), ...ofOthers].map(
      ({ folder, only, skeleton, mesh, rigMap, ...layer }) => ({
        ...layer,
        named: [Boolean(skeleton), Boolean(mesh), rigMap && (isAbsolute(rigMap) || rigMap)],
      }),
    );
    const files =
      this.#config.plugins.length > 0 ? [...content, ...packages.filter((lock) => existsSync(lock))] : content;
    const root = this.#config.root && displayPath(this.#config.cwd, this.#config.root);
    return sha256(JSON.stringify([portable, root, await Promise.all(files.map((file) => this.hash(file)))]));
  }

  #named(path: string): string[] {
    return modelsNamedBy(mergeLayers(layersFor(this.#config, path)), forwardSlashes(resolve(path)));
  }

  #withResources(model: string): Promise<string[]> {
    const paths = this.#resources.get(model) ?? this.#readModel(model);
    this.#resources.set(model, paths);
    return paths;
  }

  async #readModel(model: string): Promise<string[]> {
    // If it cannot be read, its check says why.
    const scan = namesNoFile(model) ? undefined : await scanGltf(model).catch(() => undefined);
    if (scan) this.#hashes.set(model, scan.hash);
    return [model, ...(scan?.resources ?? [])];
  }
}

/** Every file that a command on these inputs reads, none of which it may write. */
export async function filesRead(config: Config, inputs: string[]): Promise<string[]> {
  const list = new DependencyList(config);
  const named = config.layers.flatMap(({ skeleton, mesh }) => [skeleton ?? [], mesh ?? []].flat());
  const all = await pLimit(4).map([...inputs, ...named], (path) => list.of(path));
  return [...new Set([...all.flatMap(({ content }) => content), ...(all.at(0)?.settings ?? [])])];
}
