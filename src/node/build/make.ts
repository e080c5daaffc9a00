import type { ErrorRecord } from '../../core/base/errors.js';
import type { Remarks } from '../../core/build/results.js';
import type { MadeTier } from '../../core/build/tier.js';
import type { ResourceLists } from '../../core/commands/build/assemble.js';
import type { Master } from '../../core/commands/build/build.js';
import type { Config } from '../../core/config/config.js';
import { type Cache, resourcesUnchanged } from '../cache.js';
import { nodePlatform } from '../platform.js';
import type { Pool } from '../pool.js';
import { type Fingerprints, hashOf } from './fingerprints.js';
import type { Output } from './outputs.js';
import type { Plan } from './plan.js';

/** What the stages of one build share. */
export interface BuildRun {
  plan: Plan;
  config: Config;
  pool: Pick<Pool, 'run'>;
  fingerprints: Fingerprints;
  cache?: Cache;
  /** With `force`, the cache is written and not read. */
  force?: boolean;
  /** Called as each stage is finished. */
  advance(what: string): void;
}

export interface Made {
  inputs: Remarks[];
  resources: ResourceLists;
  outputs: (Output & { made?: MadeTier; error?: ErrorRecord })[];
}

/** A stage's result from the cache, if its key and the files that it read are as they were. */
async function cached<Value extends object>(
  { plan, config, cache, force, advance }: BuildRun,
  stage: string,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const slot = JSON.stringify(['build', plan.path, stage]);
  const stored = force ? undefined : await cache?.get<Value & { resources?: ResourceLists }>(slot, key);
  const isFresh =
    stored &&
    Object.entries(stored.resources ?? {}).every(([path, used]) => resourcesUnchanged(path, config.root, used));
  const value = isFresh ? stored : await compute();
  if (!isFresh) await cache?.set(slot, key, value);
  advance(stage);
  return value;
}

/** How many times `makeOutputs` advances. */
export function stagesOf({ clips, outputs }: Plan): number {
  return 2 + clips.flatMap(({ sources }) => sources).length + outputs.filter(({ isTier }) => isTier).length;
}

/** Like `Promise.all`, but the fault reported is the first in the recipe's order, whichever thread meets one first. */
async function inOrder<Value>(work: Promise<Value>[]): Promise<Value[]> {
  for (const own of work) own.catch(() => {});
  const values: Value[] = [];
  for (const own of work) values.push(await own);
  return values;
}

/** Makes every output in memory. Each stage is keyed by what goes into it, so a change redoes only what follows from it. */
export async function makeOutputs(run: BuildRun): Promise<Made> {
  const { plan, config, pool, fingerprints } = run;
  const { body, parts } = plan;
  const { morphs, extras, clipsOut } = plan.recipe;

  const job = {
    body,
    parts,
    morphs,
    needsRoot: plan.clips.some(({ entry }) => entry.rootMotion === 'extract'),
    clipSources: [body, ...parts]
      .map(({ path }) => path)
      .filter((own) => plan.clips.some(({ sources }) => sources.some(({ path }) => path === own))),
  };
  const models = await Promise.all([body, ...parts].map((input) => fingerprints.ofInput(input)));
  const assembly = await cached(run, 'assembly', hashOf(job, models), () =>
    pool.run('assemble', { ...job, config }, [], models.length),
  );
  const character = { path: body.path, glb: assembly.glb };
  const characterKey = hashOf(nodePlatform.sha256(assembly.glb), models[0]);

  const clipKeys: string[] = [];
  const entries = await inOrder(
    plan.clips.map(async ({ key, entry, sources }) => {
      const files = sources.map(async (source) => {
        const own = hashOf(characterKey, entry, source, await fingerprints.ofInput(source));
        clipKeys.push(own);
        return cached(run, `${key} ${source.shown}`, own, () =>
          pool.run('takeClips', { character, source, entry, config }),
        );
      });
      return { key, entry, files: await inOrder(files) };
    }),
  );
  const masterKey = hashOf(characterKey, clipKeys.sort(), morphs, extras, clipsOut);
  const master = await cached<Master>(run, 'character', masterKey, () =>
    pool.run('makeMaster', { character, bodyNodes: assembly.bodyNodes, entries, morphs, extras, clipsOut, config }),
  );

  const outputs = plan.outputs.map(async (output) => {
    const { name, tier, isTier } = output;
    if (!isTier) return { ...output, made: master.clipFile };
    return {
      ...output,
      ...(await cached(run, `tier ${name}`, hashOf(masterKey, tier), () =>
        pool.run('buildTier', { master, tier, config }),
      )),
    };
  });
  return {
    inputs: [...assembly.inputs, ...master.inputs],
    resources: Object.assign(
      {},
      ...entries.flatMap(({ files }) => files.map(({ resources }) => resources)),
      assembly.resources,
    ),
    outputs: await inOrder(outputs),
  };
}
