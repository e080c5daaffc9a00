import { type ErrorRecord, toErrorRecord } from '../../core/base/errors.js';
import { overBudget } from '../../core/build/budget.js';
import type { Remarks } from '../../core/build/results.js';
import type { MadeTier } from '../../core/build/tier.js';
import type { ResourceLists } from '../../core/commands/build/assemble.js';
import type { Master } from '../../core/commands/build/build.js';
import type { Config } from '../../core/config/config.js';
import type { ExportedModel } from '../../core/export/export.js';
import { type Cache, resourcesUnchanged } from '../cache.js';
import { nodePlatform } from '../platform.js';
import type { Pool } from '../pool.js';
import { exportJob } from '../save-model.js';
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
  outputs: MadeOutput[];
}

/** `made` holds the GLB that is judged. `written` is the same in the output's own format, if that is another. */
type MadeOutput = Output & { made?: MadeTier; written?: ExportedModel; error?: ErrorRecord };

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

/** Gives an output the format that its path names. Its budget of bytes is for that. */
async function inOwnFormat({ plan, config, pool }: BuildRun, output: MadeOutput): Promise<MadeOutput> {
  const job = output.made && exportJob(output.path, { glb: output.made.glb, path: plan.body.path }, config);
  if (!job || !output.made) return output;
  const written = await pool.run('export', job);
  const made = { ...output.made, costs: { ...output.made.costs, bytes: written.bytes.length } };
  const error = overBudget(output.tier, made);
  return { ...output, made, written, error: error && toErrorRecord(error) };
}

function remarksOn({ key, tier, written }: MadeOutput): Remarks[] {
  if (!written) return [];
  const { errorMillimetres, notes, warnings } = written.exported;
  return [{ key, path: tier.out, notes: [`read back within ${errorMillimetres.toFixed(3)} mm`, ...notes], warnings }];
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

  const outputs = await inOrder(
    plan.outputs.map(async (output) => {
      const { name, tier, isTier } = output;
      const built = isTier
        ? await cached(run, `tier ${name}`, hashOf(masterKey, tier), () =>
            pool.run('buildTier', { master, tier, config }),
          )
        : { made: master.clipFile };
      return inOwnFormat(run, { ...output, ...built });
    }),
  );
  return {
    inputs: [...assembly.inputs, ...master.inputs, ...outputs.flatMap(remarksOn)],
    resources: Object.assign(
      {},
      ...entries.flatMap(({ files }) => files.map(({ resources }) => resources)),
      assembly.resources,
    ),
    outputs,
  };
}
