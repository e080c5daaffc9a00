import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { MotionQcError } from '../../core/base/errors.js';
import { sha256 } from '../../core/base/hash.js';
import { displayPath } from '../../core/base/paths.js';
import type { Report } from '../../core/gate/report.js';
import type { StateSet } from '../../core/states/state-set.js';
import { hashFile } from '../cache.js';
import type { DependencyList } from '../dependencies.js';
import { packagePath } from '../package.js';
import { forwardSlashes, nodePlatform } from '../platform.js';

type Shard = NonNullable<Report['shard']>;

interface Shares {
  all: string[];
  own: string[];
  allSets: StateSet[];
  ownSets: StateSet[];
  dependencies: DependencyList;
  maxWarnings?: number;
}

/** What `merge` needs to tell that shards belong together. `all` are the files of the whole run, and `own` this shard's. */
export async function identifyShard(
  { index, count }: Shard,
  { all, own, allSets, ownSets, dependencies, maxWarnings }: Shares,
): Promise<Shard> {
  const hashed = async (paths: string[]): Promise<[string, string | null][]> =>
    pLimit(4).map(
      [...new Set(paths)],
      async (path): Promise<[string, string | null]> => [
        displayPath(nodePlatform.cwd(), forwardSlashes(path)),
        await dependencies.hash(path),
      ],
    );
  const lists = [
    ...(await pLimit(4).map(own, (path) => dependencies.of(path))),
    ...(await pLimit(4).map(ownSets, (set) => dependencies.ofSet(set))),
  ];
  const settings = all.length > 0 ? (await dependencies.of(all[0])).settings : [];
  const run = [
    await readFile(packagePath('dist/build-id'), 'utf8'),
    maxWarnings,
    all,
    await pLimit(4).map(allSets, async (set) => [set.name, await hashed((await dependencies.ofSet(set)).content)]),
    await pLimit(4).map(all, (path) => dependencies.fingerprint(path)),
    (await hashed(settings)).flatMap(([, hash]) => hash ?? []),
  ];
  const read = await hashed([...settings, ...lists.flatMap(({ content }) => content)]);
  return { index, count, run: sha256(JSON.stringify(run)), read: Object.fromEntries(read) };
}

/** Refuses shards of different runs. Those of release 0.1.0 say only their tool, rule set and rules. */
export function requireOneRun(parts: { folder: string; report: Report }[]): void {
  const shards = parts.filter(({ report }) => report.shard);
  const identity = ({ shard, tool, ruleSet, rules, maxWarnings, against }: Report): string =>
    JSON.stringify([
      shard?.count,
      shard?.run,
      tool,
      ruleSet,
      rules.map(({ id }) => id),
      maxWarnings,
      against && [against.commit],
    ]);
  const odd = shards.find(({ report }) => identity(report) !== identity(shards[0].report));
  if (odd)
    throw new MotionQcError(
      'USAGE',
      `${shards[0].folder} and ${odd.folder} are shards of different runs: their files, settings or versions of motionqc differ.`,
      'Run every shard again on one commit, with the same inputs and flags.',
    );
}

/** Git LFS pointers are about 130 bytes. */
const LARGEST_POINTER = 1024;

/** Refuses a shard whose files have changed since. A job that merges need not have them, so one that is absent is let be. */
export async function requireCurrent({ folder, report }: { folder: string; report: Report }): Promise<void> {
  for (const [path, hash] of Object.entries(report.shard?.read ?? {})) {
    const stats = nodePlatform.stat(resolve(path));
    if (!stats?.isFile) continue;
    const pointer =
      stats.size < LARGEST_POINTER
        ? /^version https:\/\/git-lfs.*\s+oid sha256:(\w+)/.exec(await readFile(path, 'utf8'))
        : null;
    if (pointer?.[1] !== hash && (await hashFile(path)) !== hash)
      throw new MotionQcError(
        'USAGE',
        `${folder} is stale: ${path} has changed since it was checked.`,
        'Run that shard again.',
      );
  }
}
