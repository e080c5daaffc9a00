import { randomUUID } from 'node:crypto';
import { resolve } from 'pathe';
import { displayPath } from '../../core/base/paths.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import type { Config } from '../../core/config/config.js';
import { narrowedTo } from '../../core/config/settings.js';
import { isModelName } from '../../core/formats/read.js';
import type { TakeList } from '../../core/formats/take-list.js';
import { castClips, type ModelReader, tieNotices, withKin } from '../../core/gate/characters/cast.js';
import { DependencyList } from '../dependencies.js';
import type { Changes } from '../git.js';
import type { Pool } from '../pool.js';
import type { Scope } from './run.js';
import { listModels, survey } from './survey.js';

/** The deleted models that had a mesh and joints, as they were. */
async function deletedCharacters({ commit, deleted, before }: Changes, pool: Pool): Promise<[string, TakeList][]> {
  const characters: [string, TakeList][] = [];
  for (const model of deleted.filter(isModelName)) {
    const source = { files: new Map([[model, before.get(model) ?? null]]), timeout: pool.timeout };
    const listing = await pool.run('list', { model, past: { id: commit, source, today: [] } }).catch(() => undefined);
    if (typeof listing === 'object' && listing.hasSkin) characters.push([model, listing]);
  }
  return characters;
}

/** Gives each file of clips its character: among the inputs and a project's models, whatever share of them is reported on. */
export async function withCharacters(scope: Scope, options: CheckOptions, pool: Pool): Promise<Scope> {
  const { cwd } = scope.config;
  const paths = scope.paths.map((path) => resolve(cwd, path));
  const { listings = new Map(), models = [] } = scope.inGame ?? {};
  const all = [...new Set([...paths, ...models])];
  if (all.length < 2) return scope;
  const more = await listModels(
    all.filter((path) => isModelName(path) && !listings.has(path)),
    options,
    pool,
  );

  const run = randomUUID();
  const asking =
    <Answer>(name: string, perform: (job: { path: string; config: Config; run: string }) => Promise<Answer>) =>
    (config: Config, files: string[]): Promise<Map<string, Answer>> => {
      const dependencies = new DependencyList(config);
      const ask = async (path: string): Promise<Answer> =>
        perform({
          path: displayPath(cwd, path),
          config: narrowedTo(config, (await dependencies.of(path)).content),
          run,
        });
      return survey({ name, keyOf: (path) => dependencies.fingerprint(path), ask }, files, options, pool);
    };
  const reader: ModelReader = {
    summarise: asking('skeletons', (job) => pool.run('summarise', job)),
    trySkins: asking('skins', (job) => pool.run('trySkin', job)),
  };
  const listed = new Map(all.map((path) => [path, listings.get(path) ?? more.get(path)]));
  const cast = await castClips(scope.config, listed, reader, scope.inGame);
  return {
    ...scope,
    config: { ...scope.config, layers: [...cast.layers, ...scope.config.layers] },
    cast: cast.layers,
    async recastBy(changes) {
      const guessed = cast.layers.flatMap(
        ({ character, only }) => (character?.source === 'motion' && only?.file) || [],
      );
      const lost = guessed.length > 0 ? await deletedCharacters(changes, pool) : [];
      const isKin = (path: string): boolean => withKin([listed.get(path)?.nodes ?? []], lost).length > 0;
      return new Set(guessed.filter(isKin).map((path) => displayPath(cwd, path)));
    },
    notices: [...scope.notices, ...tieNotices(cast, paths, cwd)],
  };
}
