import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { join, relative } from 'pathe';
import { contains, displayPath } from '../../core/base/paths.js';
import type { EngineProject } from '../../core/engines/engine-project.js';
import type { ProjectScan } from '../../core/engines/read-project.js';
import { isModelName } from '../../core/formats/read.js';
import type { StateSet } from '../../core/states/state-set.js';
import { type Changes, mayDiffer } from '../git.js';
import type { Past } from '../past-platform.js';
import { forwardSlashes, nodePlatform } from '../platform.js';
import type { Pool } from '../pool.js';
import type { ProjectJob } from '../tasks/engine.js';

// A change to a scene or an import file counts by what it does: the project is read again as it was, and compared.

/** No reader looks into these, and a game has thousands. */
const MEDIA = /\.(png|jpe?g|tga|tiff?|psd|exr|hdr|webp|wav|mp3|ogg|mp4|blend)$/i;

/** All that a project says of each file, as text. */
function factsByFile({ layers, playedOn, unused }: EngineProject): Map<string | undefined, string> {
  const facts = new Map<string | undefined, string>();
  const add = (file: string | undefined, fact: unknown): unknown =>
    facts.set(file, `${facts.get(file) ?? ''}${JSON.stringify(fact)}`);
  for (const layer of layers) add(layer.only?.file, layer);
  for (const own of playedOn) add(own.clips, own);
  for (const file of unused) add(file, 'unused');
  return facts;
}

/** The models, as reports show them, and the sets, of which the project says otherwise than before the changes. */
export async function changedInProject(
  job: ProjectJob & { scan: ProjectScan },
  now: EngineProject & { consulted: string[] },
  changes: Changes,
  pool: Pool,
): Promise<Set<string | StateSet>> {
  const real = forwardSlashes(realpathSync(job.folder));
  const deleted = [...changes.paths]
    .map(forwardSlashes)
    .filter((path) => contains(real, path) && !existsSync(path) && !MEDIA.test(path))
    .map((path) => join(job.folder, relative(real, path)));
  const edited = now.consulted.filter((path) =>
    mayDiffer({ content: [path], settings: [], packages: [], needsTextures: false }, changes),
  );
  const changed = [...edited, ...deleted].filter((path) => !isModelName(path));
  if (changed.length === 0) return new Set();

  const realPathOf = (path: string): string => resolve(real, relative(job.folder, path));
  const files = new Map(changed.map(realPathOf).map((path) => [path, changes.before.get(path) ?? null]));
  const past = { id: changes.commit, source: { files, timeout: pool.timeout }, today: [] };
  const added = new Set(changed.filter((path) => !files.get(realPathOf(path))));
  const paths = [...job.scan.paths, ...deleted].filter((path) => !added.has(path));
  // If it cannot be read as it was, all of it counts as changed.
  const before = await pool.run('engine', { ...job, scan: { ...job.scan, paths }, past }).catch(() => undefined);
  const [facts, factsBefore] = [factsByFile(now), before && factsByFile(before)];
  const differs = (file: string): boolean => !factsBefore || facts.get(file) !== factsBefore.get(file);
  const setsBefore = new Set(before?.sets.map((set) => JSON.stringify(set)));
  const isNew = (set: StateSet): boolean => !setsBefore.has(JSON.stringify(set)) || set.files.some(differs);
  const models = [...now.models, ...job.inputs].filter(differs);
  return new Set([...models.map((path) => displayPath(nodePlatform.cwd(), path)), ...now.sets.filter(isNew)]);
}

/** The project as it was at a base. `isSame` tells the models that need not be listed again. */
export async function earlierProject(
  job: ProjectJob & { scan: ProjectScan },
  past: Past,
  isSame: (model: string) => Promise<boolean>,
  pool: Pool,
): Promise<EngineProject> {
  const listings: ProjectScan['listings'] = new Map();
  for (const [model, listing] of job.scan.listings ?? []) if (await isSame(model)) listings.set(model, listing);
  const scan = { ...(await pool.run('scanProject', { folder: job.folder, past })), listings };
  return pool.run('engine', { ...job, scan, past });
}
